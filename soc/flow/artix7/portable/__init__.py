"""All that follows synthesis: place and route, the repairs, and the checks of the bitstream.

Each build folder gets a copy of this package for its `build.sh`, so it imports nothing but the standard library.
"""


class FlowError(Exception):
    """A tool failed, or its result must not be trusted."""
