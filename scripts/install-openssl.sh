#!/bin/sh
# Gives the tests an OpenSSL that has ML-KEM, 3.5 or later: the system's, or else conda-forge's in .venv/openssl.
set -eu

openssl list -kem-algorithms 2>/dev/null | grep -q ML-KEM || "$(dirname "$0")/install-conda.sh" openssl 'openssl>=3.5'
