"""The four ways from points to a graph."""
