"""The cycle model of the Cortex-M0 and the Cortex-M4."""
