"""One module a board. Each gives clocking and pins, and nothing else."""

CLOCK_TOLERANCE = 1e-3  # of a PLL's output
