"""Where nodes and points are drawn."""
