"""The accelerator on a bus: in a LiteX SoC, or on its own."""
