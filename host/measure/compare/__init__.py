"""Runs the same coins on every target, and sets the results beside published ones."""
