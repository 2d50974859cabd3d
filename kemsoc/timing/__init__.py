"""The cycle models of the ARM cores."""
