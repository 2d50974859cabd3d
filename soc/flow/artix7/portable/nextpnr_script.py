"""What nextpnr runs in place of its own flow. It is not imported, and finds the design in the global `ctx`."""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    package = Path(__file__).resolve().parent
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(package.parent))
    importlib.import_module(f"{package.name}.steps").place_and_route(globals()["ctx"])
