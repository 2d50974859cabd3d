"""How much of a long check runs: a sample in `make test`, and all of it under the long targets of the Makefile."""

import os

EXHAUSTIVE = os.environ.get("KEMSOC_EXHAUSTIVE") == "1"
