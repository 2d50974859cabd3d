"""Direct memory access: bytes at any address, through a bus master."""
