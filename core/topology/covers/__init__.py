"""Covers: overlapping cells of points, as slices of a lens or as patches."""
