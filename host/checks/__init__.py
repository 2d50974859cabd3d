"""Checks of tools and devices, and known-answer tests."""
