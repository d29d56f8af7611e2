"""MapperLab: the shape of a table, as a graph."""
