import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.topology import nerve as assemble
from mapperlab.core.topology.loops import lasting


def noisy_rings(radii, rows=1200, columns=12, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rows, columns))
    angles, ring = rng.uniform(0, 2 * np.pi, rows), rng.integers(len(radii), size=rows)
    points[:, :2] += np.array(radii)[ring, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    points[:, 2] += 40 * ring
    return points


def stages(points, radius, **settings):
    return ml.pipeline(points, method="ball", ball_radius=radius, **settings)


def test_loops_are_counted_though_the_grown_nerve_is_past_the_limit(monkeypatch):
    rings = stages(noisy_rings([9, 9], rows=4000, columns=20), 4.6)
    # Fully grown, these balls have about 290,000 edges.
    monkeypatch.setattr(assemble, "MAX_EDGES", 200_000)
    assert rings.loops == 2 < rings.graph.loops


@pytest.mark.parametrize("settings", [{}, {"min_weight": 2}, {"landmarks": 400, "merge": True}])
def test_a_proof_never_keeps_a_loop_that_the_grown_balls_close(monkeypatch, settings):
    """The narrower rings close late, after a proof has been tried."""
    clouds = [noisy_rings([9, size], 2400, seed=size) for size in range(4, 10)]
    found = [stages(points, 3.8, **settings).loops for points in clouds]
    monkeypatch.setattr(lasting, "_CHEAP", np.inf)
    assert found == [stages(points, 3.8, **settings).loops for points in clouds]
    assert {1, 2} <= set(found)
