"""Choosing the settings that were left out."""
