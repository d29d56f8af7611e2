"""From a table to points in a metric space, and the distances and neighbours among them."""
