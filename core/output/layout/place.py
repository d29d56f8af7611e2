"""The picture of a graph: where each node is, and how large."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.aggregates import aggregate_groups
from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import counted
from mapperlab.core.output.layout import pack
from mapperlab.core.output.layout.components import ComponentRuns, component_runs
from mapperlab.core.output.layout.separate import separated
from mapperlab.core.output.layout.stress import Places, along_axis, by_distance, lying_flat
from mapperlab.core.topology.graph import Graph

FRAME = (800.0, 700.0)
_ASPECT = FRAME[0] / FRAME[1]
_SMALLEST, _LARGEST = 14.0, 42.0  # diameters before the picture is fitted to the frame
_NODE_GAP = 1.5
_LARGE_GAP, _SPECK_GAP = 44.0, 22.0
_MOST_STRETCH, _MOST_SWELLING = 3.0, 1.5
_MOST_GATHERED = 12
_RESTACKINGS = 3


class Layout(NamedTuple):
    """In pixels, y down, inside `FRAME` centred on the origin, so the camera need never move.

    `scale` is how much a crowded graph was shrunk; lines should thin with it.
    Along a lens, `axis` is its value at x = 0 and its change for each pixel.
    """

    positions: Floats
    diameters: Floats
    scale: float = 1.0
    axis: tuple[float, float] | None = None


def lay_out(graph: Graph, plane: Floats, lens: Floats | None = None) -> Layout:
    """Start each node at the mean of its rows in `plane`, then arrange them by graph distance.

    With a `lens`, each node is held across the picture at the mean of its rows' values.
    Both have an entry for each row of the table. Nodes never overlap, nor do components.
    """
    if not graph.node_count:
        return Layout(np.zeros((0, 2)), np.zeros(0))
    sizes = graph.memberships.sizes
    diameters = _SMALLEST + (_LARGEST - _SMALLEST) * np.sqrt(sizes / max(sizes.max(), 8))
    runs = component_runs(graph, diameters / 2)
    across, up = (aggregate_groups(plane[:, axis], graph.memberships) for axis in range(2))
    start = np.nan_to_num(across) - 1j * np.nan_to_num(up)
    if lens is None:
        places = _free(runs, start[runs.order], sizes[runs.order])
        return _framed(places[runs.ranks], diameters)
    values = aggregate_groups(lens, graph.memberships)
    if blank := int(np.isnan(values).sum()):
        raise SettingError(
            f"The lens is blank in every row of {counted(blank, 'node')}, which can have no place "
            "along it. Choose another lens, or the layout by distance."
        )
    places = _along(runs, start[runs.order], values[runs.order])
    layout = _framed(places[runs.ranks], diameters, widen=True)
    across = layout.positions[:, 0]
    slope = float(np.ptp(values) / (np.ptp(across) or 1))
    return layout._replace(axis=(float(values[0] - slope * across[0]), slope))


def edge_widths(graph: Graph, scale: float) -> Floats:
    """In pixels, by the rows that the two nodes share."""
    widths: Floats = scale * (1 + 2.5 * np.sqrt(graph.weights / graph.weights.max(initial=1)))
    return widths


def edge_opacity(graph: Graph) -> float:
    """Many edges to a node would run together. In steps, as a change restyles the whole graph."""
    per_node = len(graph.edges) / max(graph.node_count, 1)
    return 0.7 if per_node <= 5 else 0.4 if per_node <= 12 else 0.2


def _free(runs: ComponentRuns, start: Places, rows: Counts) -> Places:
    """The large components lie as they do in the projection; the rest go in rows below them."""
    counts, weights = runs.counts, np.add.reduceat(rows, runs.firsts)
    large = (counts >= 3) & ((counts >= counts.max() / 8) | (weights >= weights.sum() / 20))
    large &= large.cumsum() <= _MOST_GATHERED
    places = runs.pairs_side_by_side()
    # Specks come in few shapes, each of them many times over.
    specks: dict[bytes, Places] = {}
    for number, nodes in runs.spans(least=3):
        checkpoint()
        adjacency, radii = runs.adjacency(number), runs.radii[nodes] + _NODE_GAP
        if large[number]:
            places[nodes] = separated(by_distance(adjacency, start[nodes]), radii)
            continue
        shape = b"".join(array.tobytes() for array in (*adjacency, radii))
        if shape not in specks:
            specks[shape] = separated(lying_flat(by_distance(adjacency, start[nodes])), radii)
        places[nodes] = specks[shape]
    gaps = np.where(large, _LARGE_GAP, np.where(counts > 1, _SPECK_GAP, _SPECK_GAP / 2))
    centres, boxes = runs.boxes(places, gaps)
    middles = (np.add.reduceat(start - start.mean(), runs.firsts) / counts).astype(complex)
    middles /= np.abs(start - start.mean()).mean() or 1
    return places + np.repeat(pack.packed(boxes, large, middles, _ASPECT) - centres, counts)


def _along(runs: ComponentRuns, start: Places, values: Floats) -> Places:
    across = (values - values.min()) / (np.ptp(values) or 1)
    steps = np.abs(across[runs.sources] - across[runs.targets])
    # Wide enough that a typical edge, which joins neighbouring intervals, has room to spare.
    typical = np.quantile(steps / runs.lengths, 0.6) if len(steps) else 0
    width = np.clip(1.2 / (typical or np.inf), FRAME[0], FRAME[0] + 2 * _LARGEST * len(across))
    # A chain with slack in its edges would buckle into a zigzag.
    degrees = np.diff(runs.offsets)
    is_chain = np.minimum(degrees[runs.sources], degrees[runs.targets]) <= 2
    lengths = np.maximum(steps * width, runs.lengths * np.where(is_chain, 0.3, 1))
    runs = replace(runs, lengths=lengths)
    places: Places = (across * width).astype(complex)
    for number, nodes in runs.spans(least=2):
        checkpoint()
        relaxed = along_axis(runs.adjacency(number), start[nodes], places[nodes].real)
        places[nodes] = separated(relaxed, runs.radii[nodes] + _NODE_GAP, pinned=True)
    # A tall stack leaves room to widen, and then more components fit side by side.
    for _ in range(_RESTACKINGS):
        places = (
            places.real * max(np.ptp(places.imag) * _ASPECT / width, 1) ** 0.5 + 1j * places.imag
        )
        centres, boxes = runs.boxes(places, _SPECK_GAP / 4)
        places += 1j * np.repeat(pack.stacked(centres, boxes) - centres.imag, runs.counts)
        width = max(width, np.ptp(places.real))
    return places


def _framed(places: Places, diameters: Floats, widen: bool = False) -> Layout:
    """Shrink the whole picture into the frame. A small one spreads, and its nodes swell less."""
    positions = np.column_stack([places.real, places.imag])
    low, high = positions.min(axis=0), positions.max(axis=0)
    largest = diameters.max()
    scale = float((FRAME / (high - low + largest)).min())
    scale = min(scale, scale**0.5, _MOST_SWELLING)
    most = (np.array(FRAME) - largest * scale) / np.maximum(high - low, 1e-9)
    stretch = np.full(2, min(most.min(), _MOST_STRETCH))
    if widen:
        stretch[0] = most[0]
    return Layout((positions - (low + high) / 2) * stretch, diameters * scale, min(scale, 1.0))
