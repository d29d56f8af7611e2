"""From points to a `Graph`: lenses, covers, clusterers, the nerve and the four methods."""
