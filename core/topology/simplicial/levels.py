"""The components of a function's level sets on a triangle complex, followed from low to high.

A level crosses some edges, and a triangle links two of them until the level passes a corner.
That moment is known in advance, so the links form a union-find whose pointers expire: each
element points to one of higher priority for as long as the two stay connected. Random priorities
keep the trees shallow, and nothing is ever deleted.
"""

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.kernel import bare_kernel, inlined
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.simplicial.overlaps import edge_keys, keyed_edges, labelled_groups

_PARENT, _EXPIRY, _PRIORITY, _SOURCE = range(4)
_VERTICES_BETWEEN_CHECKPOINTS = 4096


def level_steps(vertex_count: int, triangles: Indices, edges: Indices) -> Indices:
    """Pairs (low, high) of vertices that a component of the level set meets one after the other.

    Vertex `v` has height `v`. The rows of `triangles` and `edges` ascend strictly; the sides of
    triangles need not be among `edges`. A pair that two components meet is listed twice.
    """
    sides = triangles[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    keys, numbers = np.unique(edge_keys(np.vstack([sides, edges])), return_inverse=True)
    low, high = keyed_edges(keys).T.copy()
    sides = numbers[: len(sides)].astype(np.int32).reshape(-1, 3)
    # A triangle links its long side to its lower short side, and then to its upper one.
    short, long = sides[:, :2].ravel(), sides[:, 2].copy()
    links = labelled_groups(short, len(keys))
    rising = low.searchsorted(np.arange(vertex_count + 1))
    falling = labelled_groups(high, vertex_count)
    state = np.full((len(keys), 4), -1, np.int32)
    state[:, _PRIORITY] = np.random.default_rng(0).integers(2**31, size=len(keys), dtype=np.int32)
    steps = np.empty((len(keys), 2), np.int32)
    count = 0
    for start in range(0, vertex_count, _VERTICES_BETWEEN_CHECKPOINTS):
        checkpoint()
        stop = min(start + _VERTICES_BETWEEN_CHECKPOINTS, vertex_count)
        count = _sweep(rising, *falling, *links, long, high, start, stop, state, steps, count)
    return steps[:count]


@inlined
def _root(state: Indices, edge: int, until: int) -> int:
    """The highest in priority of the edges that stay connected to this one up to `until`."""
    while state[edge, _EXPIRY] >= until:
        parent = state[edge, _PARENT]
        if state[parent, _EXPIRY] >= state[edge, _EXPIRY]:
            state[edge, _PARENT] = state[parent, _PARENT]
        else:
            edge = parent
    return edge


@bare_kernel
def _sweep(
    rising: Counts,
    falling_offsets: Counts,
    falling: Indices,
    link_offsets: Counts,
    links: Indices,
    long: Indices,
    high: Indices,
    start: int,
    stop: int,
    state: Indices,
    steps: Indices,
    count: int,
) -> int:
    for vertex in range(start, stop):
        for at in range(falling_offsets[vertex], falling_offsets[vertex + 1]):
            root = _root(state, falling[at], vertex)
            if state[root, _SOURCE] >= 0:
                steps[count, 0], steps[count, 1] = state[root, _SOURCE], vertex
                count += 1
                state[root, _SOURCE] = -1
        for edge in range(rising[vertex], rising[vertex + 1]):
            for at in range(link_offsets[edge], link_offsets[edge + 1]):
                one, other, until = edge, long[links[at] >> 1], high[edge]
                # The link displaces a pointer that expires sooner, which then becomes the link.
                while until > vertex:
                    one, other = _root(state, one, until), _root(state, other, until)
                    if one == other:
                        break
                    ahead = state[one, _PRIORITY] - state[other, _PRIORITY]
                    if ahead > 0 or (ahead == 0 and one > other):
                        one, other = other, one
                    displaced, expiry = state[one, _PARENT], state[one, _EXPIRY]
                    state[one, _PARENT], state[one, _EXPIRY] = other, until
                    one, until = displaced, expiry
        for edge in range(rising[vertex], rising[vertex + 1]):
            state[_root(state, edge, vertex + 1), _SOURCE] = vertex
    return count
