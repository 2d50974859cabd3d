#!/bin/sh
# install-conda.sh NAME PACKAGE... installs conda-forge's packages into .venv/NAME, unless they are there already.
set -eu
cd "$(dirname "$0")/.."

folder=$PWD/.venv/${1:?must name a folder in .venv}
shift
record=$folder/.packages # written last, so an interrupted installation is done again
if [ -e "$record" ] && [ "$(cat "$record")" = "$*" ]; then exit 0; fi

for installer in micromamba mamba conda; do
    if command -v $installer >/dev/null; then
        echo "Installing from conda-forge into $folder: $*"
        rm -rf "$folder"
        $installer create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
        echo "$*" >"$record"
        exit 0
    fi
done
echo "Install micromamba, mamba or conda, and try again. It is needed for conda-forge's $*" >&2
exit 1
