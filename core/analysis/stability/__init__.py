"""Which parts of a graph are real: features, sweeps, confidence and diagnosis."""
