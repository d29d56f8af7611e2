"""Covers: the overlapping cells into which a lens cuts the points."""
