"""What a folder's `build.sh` runs."""

import argparse
import sys

from . import FlowError, report
from .build import Build
from .parts import PARTS

parser = argparse.ArgumentParser(description="Builds TOP.bit with the open tools, and checks it.")
parser.add_argument("--top", required=True)
parser.add_argument("--variant", required=True, choices=PARTS)
parser.add_argument("--clock-hz", required=True, type=int)
parser.add_argument("synthesis", nargs="+", help="the command that writes TOP.json")
arguments = parser.parse_args()
try:
    print(report.text(Build(arguments.top, PARTS[arguments.variant], arguments.clock_hz).run(arguments.synthesis)))
except FlowError as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    sys.exit(130)
