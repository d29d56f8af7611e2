"""Clustering the cells of a cover."""
