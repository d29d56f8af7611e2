"""Wiring between the page and the core, one file a feature."""
