"""The Cortex-A53's pipeline. Kernels are scheduled for it when they are built, and the emulator counts with it."""
