"""The nerve of overlapping groups of rows, and its Betti numbers."""
