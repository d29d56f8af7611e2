"""How the rows of a series move through a graph."""
