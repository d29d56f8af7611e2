"""Wiring for the panels, one file a tab."""
