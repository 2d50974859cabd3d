"""How a long measurement tells its caller where it is."""

from collections.abc import Callable
from contextlib import AbstractContextManager

Advance = Callable[[], None]  # one more step is done; any thread may call it
Progress = Callable[[str, int], AbstractContextManager[Advance]]  # from a title and the number of steps
