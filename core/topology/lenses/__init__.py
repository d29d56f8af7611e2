"""Lenses: one number for each point."""
