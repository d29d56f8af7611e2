"""Metrics, and the one spatial index behind every neighbour search."""
