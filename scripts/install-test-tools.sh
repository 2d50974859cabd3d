#!/bin/sh
# Installs what only the tests need, as far as it can: the tests that still lack a tool are skipped, and named.
# $1 is a Python that has kemsoc and pytest.
set -eu
cd "$(dirname "$0")/.."

missing=$("$1" -m tests.tools)
complete=true
# shellcheck disable=SC2086  # one argument for each package
scripts/install-packages.sh $missing || complete=false
scripts/install-openssl.sh || complete=false
$complete || echo "Going on without some tools of the tests. \`make setup test\` tries again." >&2
