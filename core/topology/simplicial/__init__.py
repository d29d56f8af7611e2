"""Algorithms on graphs and simplicial complexes: overlaps, cliques, homology."""
