"""How much of a long check runs: a sample in `make test`, and all of it under the long targets of the Makefile."""

import os

from kemsoc.spec.sizes import DEFAULT_BUTTERFLIES

EXHAUSTIVE = os.environ.get("KEMSOC_EXHAUSTIVE") == "1"

# The size of the simulated accelerator in the tests of schemes and of security. `make test-sizes` takes each in turn.
BUTTERFLIES = int(os.environ.get("KEMSOC_TEST_BUTTERFLIES", DEFAULT_BUTTERFLIES))
