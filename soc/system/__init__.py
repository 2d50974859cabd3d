"""The SoC, and the parts that only it has."""
