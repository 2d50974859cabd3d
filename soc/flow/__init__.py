"""From the SoC to a bitstream on a board, and what synthesis says of its area and timing."""
