"""New rows on an existing graph."""
