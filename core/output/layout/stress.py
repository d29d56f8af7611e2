"""Place one component so that distances in the picture match distances in the graph.

Positions are complex numbers, which makes turning a picture one multiplication.
The model is sparse stress (Ortmann, Klimenta and Brandes 2016): springs tie each node to its
neighbours and to a few pivots, which stand in for the nodes around them. In a small component all
nodes are pivots.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.kernel import bare_kernel

Places: TypeAlias = NDArray[np.complex128]

_ALL_PIVOTS_UP_TO = 128
_PIVOTS = 48
_STEPS = 80
_OVERSHOOT = 1.7
_STRAIGHT = 1e-6  # the stress of a picture that nothing could improve
_UNFOLDING_PIVOTS = 24
_SETTLED = 0.05  # pixels moved in a step
# Starting from the projection is steadier under a slider, so MDS wins only by a clear margin.
_CLEAR_GAIN = 0.85


class Adjacency(NamedTuple):
    """Node `i` has the edges `offsets[i]:offsets[i + 1]`: their other ends, and ideal lengths."""

    offsets: Counts
    targets: Counts
    lengths: Floats


class Springs(NamedTuple):
    """The graph distance from each node to each pivot, and how much it counts: (nodes, pivots)."""

    pivots: Counts
    distances: Floats
    weights: Floats


def by_distance(adjacency: Adjacency, start: Places) -> Places:
    """The picture of least stress, centred, and turned to lie as `start` does."""
    springs = _springs(adjacency)
    start = _normalised(start)
    places, stress = _relaxed(adjacency, springs, start * springs.distances.mean())
    if stress > _STRAIGHT:
        # A loop that the projection sees edge-on relaxes into a figure of eight.
        other, other_stress = _relaxed(adjacency, springs, _unfolded(springs.distances, start))
        if other_stress < _CLEAR_GAIN * stress:
            places = other
    return turned(places - places.mean(), start)


def along_axis(adjacency: Adjacency, start: Places, across: Floats) -> Places:
    """The same with each node held at its place `across` the picture."""
    springs = _springs(adjacency)
    free = by_distance(adjacency, start)
    held = across - across.mean()
    heights = turned(free, held + 1j * (_normalised(start).imag * held.std() * 0.1)).imag
    return _relaxed(adjacency, springs, across + 1j * heights, pinned=True)[0]


def lying_flat(places: Places) -> Places:
    """Turn centred `places` so that they are as wide and low as they can be."""
    flat: Places = places * np.exp(-0.5j * np.angle(np.square(places).sum()))
    return flat


def turned(places: Places, target: Places) -> Places:
    """Rotate or mirror centred `places` to lie closest to `target`."""
    direct, mirrored = complex((places.conj() * target).sum()), complex((places * target).sum())
    if abs(mirrored) > abs(direct) * (1 + 1e-9):
        places, direct = places.conj(), mirrored
    result: Places = places * (direct / abs(direct) if direct else 1)
    return result


def _normalised(start: Places) -> Places:
    """Centred, of unit size, and with no two nodes on one spot or all on one line."""
    start = start - start.mean()
    numbers = np.arange(len(start))
    jitter = 0.02 * np.exp(2.4j * numbers) * np.sqrt((numbers + 1) / len(start))
    normalised: Places = start / (np.abs(start).mean() or 1) + jitter
    return normalised


def _springs(adjacency: Adjacency) -> Springs:
    count = len(adjacency.offsets) - 1
    pivots = np.zeros(count if count <= _ALL_PIVOTS_UP_TO else _PIVOTS, np.int64)
    distances = np.full((len(pivots), count), np.inf)
    queue, queued = np.zeros(count, np.int64), np.zeros(count, np.int64)
    _walk_from_pivots(*adjacency, pivots, distances, np.full(count, np.inf), queue, queued)
    weights = 1 / np.square(np.where(distances > 0, distances, np.inf))
    if len(pivots) < count:
        # A pivot stands for those of its region that lie in the nearer half of the way.
        regions = distances.argmin(axis=0)
        for number, row in enumerate(distances):
            weights[number] *= np.sort(row[regions == number]).searchsorted(row / 2, "right")
    return Springs(pivots, distances.T.copy(), weights.T.copy())


def _unfolded(distances: Floats, start: Places) -> Places:
    """Pivot MDS (Brandes and Pich 2007), with `start` deciding between equally good views."""
    products = np.square(distances[:, :_UNFOLDING_PIVOTS])
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(np.einsum("ij,ik->jk", products, products))
    strengths = np.maximum(values / values[-1], 0)[:, np.newaxis]
    # How much of each eigenvector the start holds; those weaker than the second then fade.
    held = vectors.T @ np.einsum("ij,ik->jk", products, start.view(float).reshape(-1, 2))
    plane = np.linalg.qr(held * np.minimum(strengths / (strengths[-2] + 1e-9), 1) ** 3)[0]
    # Scores grow as the square root of an eigenvalue, and lengths should as its fourth root.
    axes = vectors @ (plane / (strengths + 1e-6) ** 0.25)
    places = np.einsum("ij,jk->ik", products, axes, order="C").view(complex)[:, 0]
    places = turned(places / np.abs(places).mean(), start)
    # A trace of the start parts the nodes that all pivots see alike.
    return (places + 0.05 * start) * (0.75 * float(distances.mean()))


def _relaxed(
    adjacency: Adjacency, springs: Springs, start: Places, pinned: bool = False
) -> tuple[Places, float]:
    """The local minimum near `start`, and its mean squared relative error."""
    x, y = start.real.copy(), start.imag.copy()
    for _ in range(_STEPS):
        if _majorise(*adjacency, *springs, x, y, 0.0 if pinned else 1.0) < _SETTLED:
            break
    places = x + 1j * y
    pivots, distances, weights = springs
    errors = np.abs(places[:, None] - places[pivots]) - distances
    return places, float((weights * errors**2).sum() / (weights * distances**2).sum())


@bare_kernel
def _walk_from_pivots(
    offsets: Counts,
    targets: Counts,
    lengths: Floats,
    pivots: Counts,
    distances: Floats,
    nearest: Floats,
    queue: Counts,
    queued: Counts,
) -> None:
    """Take each pivot farthest from the earlier ones, and fill in its shortest paths.

    Lengths differ little, so a plain queue that revisits a few nodes beats a heap.
    """
    count = len(nearest)
    for number in range(len(pivots)):
        for node in range(count):
            if nearest[node] > nearest[pivots[number]]:
                pivots[number] = node
        queue[0] = pivots[number]
        distances[number, pivots[number]] = 0.0
        head, tail = 0, 1
        while head < tail:
            node = queue[head % count]
            head += 1
            queued[node] = 0
            reached = distances[number, node]
            if reached < nearest[node]:
                nearest[node] = reached
            for edge in range(offsets[node], offsets[node + 1]):
                other = targets[edge]
                if reached + lengths[edge] < distances[number, other]:
                    distances[number, other] = reached + lengths[edge]
                    if not queued[other]:
                        queued[other] = 1
                        queue[tail % count] = other
                        tail += 1


@bare_kernel
def _majorise(
    offsets: Counts,
    targets: Counts,
    lengths: Floats,
    pivots: Counts,
    distances: Floats,
    weights: Floats,
    x: Floats,
    y: Floats,
    sideways: float,
) -> float:
    """One step of stress majorisation, with over-relaxation. Returns the longest move."""
    longest = 0.0
    for node in range(len(x)):
        push_x = push_y = total = 0.0
        for spring in range(len(pivots) + offsets[node + 1] - offsets[node]):
            if spring < len(pivots):
                other, ideal = pivots[spring], distances[node, spring]
                weight = weights[node, spring]
            else:
                edge = offsets[node] + spring - len(pivots)
                other, ideal = targets[edge], lengths[edge]
                weight = 1 / (ideal * ideal)
            dx, dy = x[node] - x[other], y[node] - y[other]
            push = weight * (ideal / np.sqrt(dx * dx + dy * dy + 1e-9) - 1)
            push_x += push * dx
            push_y += push * dy
            total += weight
        dx, dy = _OVERSHOOT * sideways * push_x / total, _OVERSHOOT * push_y / total
        x[node] += dx
        y[node] += dy
        if abs(dx) + abs(dy) > longest:
            longest = abs(dx) + abs(dy)
    return longest
