"""Simulates the SoC cell by cell, as synthesis or a bitstream has it."""
