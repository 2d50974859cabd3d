"""How much of a long sweep runs: a sample in `make test`, and all of it in `make test-exhaustive`."""

import os

EXHAUSTIVE = os.environ.get("KEMSOC_EXHAUSTIVE") == "1"
