"""Writes a comparison as a web page, as data and as tables."""
