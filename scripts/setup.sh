#!/bin/sh
# Makes .venv and installs the system packages that are missing. The file named by $1 marks success.
# PYTHON chooses the interpreter of a new .venv.
set -eu
cd "$(dirname "$0")/.."

ready=$1
unfinished=.venv/.unfinished
python=${PYTHON:-python3}
pip=".venv/bin/python -m pip --quiet --disable-pip-version-check"

# With a trap, the shell waits for the step that is running, so none outlives it.
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Runs a short step to its end: Python would answer Ctrl-C with a traceback.
whole() (
    trap '' INT
    "$@"
)

# Two runs at once take turns, or the second would mistake the first for an interrupted one.
exec 9<requirements.txt
if command -v flock >/dev/null; then flock 9; fi
rm -f "$ready"

# An interrupted pip can leave half a package that still counts as installed, so that case starts afresh.
if [ -e $unfinished ] || ! $pip --version >/dev/null 2>&1; then
    "$python" -c 'import ensurepip' 2>/dev/null || scripts/install-packages.sh python3 python3-venv ca-certificates
    whole "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' || {
        echo "kemsoc needs Python 3.10 or later. Name one with: make PYTHON=python3.12" >&2
        exit 1
    }
    echo "Making .venv with $("$python" --version)"
    rm -rf .venv
    mkdir .venv
    touch $unfinished
    whole "$python" -m venv .venv
fi

echo "Installing the Python packages of requirements.txt"
touch $unfinished
$pip install --no-deps --use-pep517 --requirement requirements.txt
$pip install --no-deps --no-build-isolation --editable .
rm $unfinished

scripts/install-tools.sh .venv/bin/python

touch "$ready"
