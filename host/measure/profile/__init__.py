"""Where the cycles of the simulated accelerator go: the recording, its stalls, and two ways to view them."""
