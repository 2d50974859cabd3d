"""The transfer engine: it moves bytes, and codes between bytes and coefficients."""
