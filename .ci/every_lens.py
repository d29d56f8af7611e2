"""Builds a graph under every lens and by every method, with an installed MapperLab."""

import numpy as np

import mapperlab as ml
from mapperlab.core.topology.lenses.registry import LENSES

# More than 500 rows and columns, where the lenses change from dense solvers to iterative ones.
SIZE = 520

if __name__ == "__main__":
    random = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, SIZE, endpoint=False)
    ring = np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.02, (SIZE, 2))
    narrow = np.c_[ring, random.normal(0, 0.02, SIZE)]
    for table in (narrow, narrow @ random.normal(size=(3, SIZE))):
        for lens in LENSES:
            values = ml.pipeline(table, scale="none").lens_values(lens)
            assert np.ptp(values) > 0, f"{lens} should be finite and vary"
            assert ml.mapper(table, values, scale="none").nodes, f"{lens} should give a graph"
    for method in ("mapper", "ball", "rips", "reeb"):
        assert ml.pipeline(ring, method=method).graph.loops == 1, f"{method} should find the loop"
    print("Every lens and method works")
