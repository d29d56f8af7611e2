"""Selecting rows, and finding what sets them apart."""
