"""The outlines and labels of a drawn graph. The screen and every figure draw these."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.labels.outlines import outline
from mapperlab.core.output.labels.place import Placer, Target
from mapperlab.core.output.labels.raster import Raster
from mapperlab.core.output.labels.regions import Region
from mapperlab.core.output.labels.text import text_width, wrapped
from mapperlab.core.topology.graph import Graph

LINE_HEIGHT = 1.2  # in ems
_PADDING = (0.6, 0.45)
# From the nodes' rims to an outline, which steps outwards for each outline that it would lie on.
_MARGINS = (7.0, 11.0, 15.0)
_AROUND = 70.0
# A separate piece of a region repeats the label if it has this share of the largest one's rows.
_REPEAT_SHARE, _MOST_REPEATS = 0.5, 3
_MOST_TARGETS = 24
# How much longer a leader may be, in pixels, to reach a node that is all its own.
_IMPURITY = 300.0


class Border(NamedTuple):
    colour: str
    rings: list[Floats]


class Label(NamedTuple):
    """Centred lines of text in a box. The `leader` runs from the box to what it names."""

    lines: list[str]
    colour: str
    centre: Floats
    size: Floats
    leader: Floats


class Annotations(NamedTuple):
    borders: list[Border]
    labels: list[Label]

    @property
    def extremes(self) -> Floats:
        """Points whose bounding box holds everything."""
        rings = (ring for border in self.borders for ring in border.rings)
        boxes = (label.centre + np.outer((-0.5, 0.5), label.size) for label in self.labels)
        return np.concatenate([np.empty((0, 2)), *rings, *boxes])


def annotate(
    graph: Graph,
    places: Floats,
    radii: Floats,
    regions: Sequence[Region],
    font_size: float,
    room: Floats | None = None,
) -> Annotations:
    """`room` is the two corners within which labels stay. Without it they take what they need."""
    if not regions:
        return Annotations([], [])
    texts = [wrapped(region.name) for region in regions]
    ems = [(max(map(text_width, lines)), LINE_HEIGHT * len(lines)) for lines in texts]
    sizes = font_size * np.add(ems, _PADDING)
    around = np.outer((-1, 1), (1, 1))
    extent = np.array([places.min(axis=0), places.max(axis=0)]) + around * (radii.max() + _AROUND)
    if room is None:
        room = extent + around * np.maximum(sizes.max(axis=0), sizes.prod(axis=1).sum() ** 0.5 / 2)
    low, high = np.minimum(extent[0], room[0]), np.maximum(extent[1], room[1])
    raster = Raster(places, radii, graph.edges, low, high)

    borders, wanted, outlined = [], [], np.zeros(raster.shape, np.bool_)
    members = np.array([(region.shares > 0) & region.outlined for region in regions])
    for number, margin in enumerate(_margins(members)):
        checkpoint()
        region = regions[number]
        traced = outline(raster, region.shares > 0, margin)
        if region.outlined:
            borders.append(Border(region.colour, traced.rings))
            outlined |= traced.inside
        rows = region.shares * graph.memberships.sizes
        # A label that pointed at a node of two groups could be read as naming the other.
        own = region.shares / (members.sum(axis=0).clip(1) if region.outlined else 1)
        for repeat, nodes in enumerate(_main_pieces(traced.piece_of, rows)):
            target = _target(places[nodes], radii[nodes], rows[nodes], own[nodes])
            wanted.append((repeat, number, target))

    placer, labels = Placer(raster, room, outlined, font_size / 2), []
    # Every region gets its first label before any gets a second.
    for _, number, target in sorted(wanted, key=lambda each: each[:2]):
        checkpoint()
        if place := placer.place(sizes[number], target):
            colour = regions[number].colour
            labels.append(Label(texts[number], colour, place.centre, sizes[number], place.leader))
    return Annotations(borders, labels)


def _margins(members: Mask) -> list[float]:
    """Outlines that share a node get different margins, the smallest region the narrowest."""
    levels = np.full(len(members), -1)
    for number in np.argsort(members.sum(axis=1), kind="stable"):
        taken = levels[members[:, members[number]].any(axis=1)]
        levels[number] = min(set(range(len(members))) - set(taken.tolist()))
    return [_MARGINS[level % len(_MARGINS)] for level in levels]


def _main_pieces(piece_of: Indices, rows: Floats) -> Iterator[Indices]:
    totals = np.bincount(piece_of, rows)
    for piece in np.argsort(-totals, kind="stable")[:_MOST_REPEATS]:
        if totals[piece] >= _REPEAT_SHARE * totals.max():
            yield np.flatnonzero((piece_of == piece) & (rows > 0)).astype(np.int32)


def _target(places: Floats, radii: Floats, rows: Floats, shares: Floats) -> Target:
    """A label had best point near the middle of its piece, and at a node that is all its own."""
    middle = np.average(places, axis=0, weights=rows)
    costs = np.hypot(*(places - middle).T) / 2 + _IMPURITY * (1 - shares)
    spread = np.argsort(costs, kind="stable")[:: len(costs) // _MOST_TARGETS + 1]
    return Target(places[spread], radii[spread], costs[spread])
