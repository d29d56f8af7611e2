"""Outlines and labels on the graph, for the screen and for figures."""
