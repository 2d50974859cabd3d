"""`make test-soc-security` runs all that `make test` only samples."""

import os

WHOLE = os.environ.get("KEMSOC_WHOLE_SOC") == "1"
