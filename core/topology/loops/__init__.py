"""The loops of a `Graph`: their shortest cycles, and which of them last."""
