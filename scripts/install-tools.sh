#!/bin/sh
# Installs the compilers and tools that are missing. Where it cannot, it is content with those of the simulated SoC.
# $1 is a Python that has kemsoc.
set -eu

python=$1
install=$(dirname "$0")/install-packages.sh

# Runs to its end: Python would answer Ctrl-C with a traceback.
doctor() (
    trap '' INT
    "$python" -c "from kemsoc.host.cli import doctor; $1"
)

missing=$(doctor 'print(*doctor.missing_packages())')
[ -n "$missing" ] || exit 0
# shellcheck disable=SC2086  # one argument for each package
if ! "$install" $missing; then
    # apt installs nothing if one name is unknown to it, so the SoC's own get a second try.
    needed=$(doctor 'print(*doctor.missing_packages(doctor.SOC_TOOLS))')
    "$install" $needed
    echo "Going on with what the simulated SoC needs. \`kemsoc doctor\` shows what the rest is for." >&2
fi
