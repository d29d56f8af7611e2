"""The test against noise: which of a graph's features are stronger than chance makes them."""
