"""The size of the hole that each loop of a graph goes round, measured on the loop's rows.

Every point takes the colour of the nearest of three on the loop. A way goes round if it passes
between the first and the last colour an odd number of times. Where there is no hole the three
colours meet (Sperner's lemma).
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapperlab.core.analysis.noise.links import STEP_SIZES, Links
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import checkpoint

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TRIES = 6
# The share of the way round that may lie off a loop: a graph often joins two arms before they meet.
_MOST_ASTRAY = 0.2
# SciPy would drop a link of no length.
_FREE = 1e-9


class _Hole(NamedTuple):
    links: "csr_array"
    colours: Indices
    way: float
    size: float

    def is_circled_by(self, is_inside: Mask, astray: float = 1) -> bool:
        """Whether some way round stays among these points, but for `astray` steps."""
        lengths = self.links.copy()
        starts_inside = is_inside.repeat(np.diff(lengths.indptr))
        lengths.data[starts_inside & is_inside[lengths.indices]] = _FREE
        return _way_round(lengths, self.colours, astray) <= astray


def hole_sizes(links: Links, grown: Links, loops: Sequence[Mask]) -> Floats:
    """Half the shortest way round each loop's hole, less the step that closes it.

    A hole counts once, for the first loop round it. A lens can split one ring into several.
    """
    sizes, counted = np.zeros(len(loops)), list[Mask]()
    for at, is_inside in enumerate(loops):
        checkpoint()
        holes = (
            hole
            for scale in zip(links, grown, STEP_SIZES, strict=True)
            for hole in _holes_near(*scale, is_inside)
        )
        for hole in sorted(holes, key=lambda each: -each.size):
            near = is_inside | (hole.links @ is_inside > 0)
            if hole.is_circled_by(near, _MOST_ASTRAY * hole.way):
                shared = (both for earlier in counted if (both := near & earlier).any())
                if not any(map(hole.is_circled_by, shared)):
                    sizes[at] = hole.size
                    counted.append(near)
                break
    return sizes


def _holes_near(
    links: "csr_array", grown: "csr_array", step: float, is_inside: Mask
) -> Iterator[_Hole]:
    """Those that the `grown` links leave open too. They close a slit, however long it is."""
    from scipy.sparse.csgraph import dijkstra

    own = np.flatnonzero(is_inside)
    for first in np.random.default_rng(0).permutation(own)[:_TRIES]:
        steps = [dijkstra(links, indices=first)]
        reached = own[np.isfinite(steps[0][own])]
        by_steps = reached[steps[0][reached].argsort()]
        steps.append(dijkstra(links, indices=by_steps[2 * len(by_steps) // 3]))
        steps.append(dijkstra(links, indices=reached[np.minimum(*steps)[reached].argmax()]))
        colours, is_reached = np.argmin(steps, axis=0), np.isfinite(steps[0])
        touches = [grown @ (is_reached & (colours == each)) > 0 for each in range(3)]
        if not np.all(touches, axis=0).any() and np.isfinite(way := _way_round(links, colours)):
            yield _Hole(links, colours, way, step * (way / 2 - 1))


def _way_round(links: "csr_array", colours: Indices, limit: float = np.inf) -> float:
    """On two sheets that swap where the first colour meets the last, it leads to the other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    count, pairs = len(colours), links.tocoo()
    swaps = np.abs(colours[pairs.row] - colours[pairs.col]) == 2
    sources = np.unique(pairs.row[swaps & (colours[pairs.row] == 0)])
    if not len(sources):
        return np.inf
    starts = np.concatenate([pairs.row, pairs.row + count])
    ends = np.concatenate([pairs.col + count * swaps, pairs.col + count * ~swaps])
    places = starts.astype(np.int32), ends.astype(np.int32)
    sheets = coo_array((np.tile(pairs.data, 2), places), (2 * count,) * 2).tocsr()
    ways = dijkstra(sheets, indices=sources, limit=limit)
    return float(ways[np.arange(len(sources)), sources + count].min())
