from time import thread_time

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.topology.simplicial import rank


def noise_complex(rows, radius):
    return ml.rips(np.random.default_rng(0).normal(size=(rows, 768)), radius, metric="cosine")


def loops_by_definition(graph):
    bit = {tuple(edge): 1 << number for number, edge in enumerate(graph.edges.tolist())}
    pivots = {}
    for a, b, c in graph.simplices[2].tolist():
        boundary = bit[a, b] | bit[a, c] | bit[b, c]
        while boundary.bit_length() in pivots:
            boundary ^= pivots[boundary.bit_length()]
        if boundary:
            pivots[boundary.bit_length()] = boundary
    return len(graph.edges) - graph.node_count + graph.components - len(pivots)


@pytest.mark.parametrize("radius", [0.935, 0.945, 0.947, 0.949, 0.951])
def test_tangled_triangles_are_counted_exactly(radius, monkeypatch):
    monkeypatch.setattr(rank, "_SPARSE_STEPS", -(10**12))
    graph = noise_complex(500, radius)
    assert graph.loops == loops_by_definition(graph)


def test_noise_at_its_most_tangled_is_printed_with_its_loops():
    assert "2,231 loops" in repr(noise_complex(2000, 0.935))


def test_past_the_limit_the_count_is_refused_and_the_graph_still_prints(monkeypatch):
    monkeypatch.setattr("mapperlab.core.topology.graph.MOST_WORK", 1000)
    graph = noise_complex(2000, 0.935)
    assert "71,605 edges · 1 component · loops not counted" in repr(graph)
    with pytest.raises(ml.MapperLabError, match="too tangled"):
        _ = graph.loops


def test_a_cancel_is_heard_throughout_the_count():
    def count(check):
        graph = noise_complex(2000, 0.935)
        with running(Job(check=check)):
            check()
            return graph.loops

    def cancel_halfway():
        if next(checks) > len(moments) / 2:
            raise StoppedError("Cancelled.")

    count(lambda: None)  # Compiling does not count.
    moments = []
    count(lambda: moments.append(thread_time()))
    assert np.diff([*moments, thread_time()]).max() < 1

    checks = iter(range(len(moments)))
    with pytest.raises(StoppedError):
        count(cancel_halfway)
