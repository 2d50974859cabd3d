"""Counts cycles and memory. Nothing here prints."""
