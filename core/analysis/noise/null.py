"""The strongest group, hole and fork of a table, and of each of its noise copies.

They are searched for in the points themselves. So they depend on no lens, cover or radius, and the
test stays valid however those were chosen.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from mapperlab.core.analysis.noise.copies import (
    Noise,
    copy_number,
    noise_like,
    normal_scores,
    with_columns_of,
)
from mapperlab.core.analysis.noise.cuts import greatest_isolation
from mapperlab.core.analysis.noise.links import FEWEST_POINTS, STEP_SIZES, Links, local_links
from mapperlab.core.analysis.noise.series import Series
from mapperlab.core.analysis.noise.shells import hole_and_fork
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint, inner_job, map_tasks
from mapperlab.core.base.repeats import distinct_rows
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.reduce import reduced_points

COPIES = 99
_ROUNDS = (9, 19, 39, 59, 79, COPIES)
_COLUMN_COPIES = 9
_ROOTS = 20, 8  # On the fine and on the coarse links.
# Chance leaves wider holes and longer forks in a flat sheet than in noise of more dimensions. About
# one uniform square in twenty passes these at 300 points. They grow with the count's logarithm.
_SHEET_POINTS, _SHEET_HOLE, _SHEET_FORK, _SHEET_GROWTH = 300, 3.5, 2.5, 0.85


def of_a_sheet(count: int) -> Floats:
    """The least that the search counts among so many points, so nothing weaker can beat noise."""
    growth = _SHEET_GROWTH * max(np.log(count / _SHEET_POINTS), 0)
    return np.array([0, _SHEET_HOLE + growth, _SHEET_FORK + growth])


def strongest(links: Links, own: Floats | None = None) -> Floats:
    """The greatest isolation, the widest hole and the longest fork; at least a flat sheet's.

    A copy matches a table whose `own` hole and fork are just a sheet's, and so needs no search.
    """
    count = links.fine.shape[0]
    roots = np.random.default_rng(0).permutation(count).astype(np.int32)
    found = of_a_sheet(count)[1:]
    if own is None or (own[1:] > found).any():
        for each, step, tries in zip(links, STEP_SIZES, _ROOTS, strict=True):
            in_steps = hole_and_fork(each, roots[:tries], *(found / step))
            found = np.where(in_steps > found / step, step * np.array(in_steps), found)
    return np.array([greatest_isolation(links.fine), *found])


def strongest_of_noise(noise: Noise, own: Floats, seed: int) -> Floats:
    """A row for each copy. It stops once the table's `own` have each been matched twice, since
    nothing can then be significant (Besag and Clifford 1991).
    """
    found: list[Floats] = []
    for stop in _ROUNDS:
        checkpoint("Testing against noise", len(found) / COPIES)
        found += map_tasks(_of_copy, (noise, own, seed), range(len(found), stop))
        if ((np.array(found) >= own).sum(axis=0) >= 2).all():
            break
    return np.array(found)


def strongest_of_columns(
    columns: Points, series: Series | None, reduce: int, own: Floats, seed: int
) -> Floats:
    """The same for noise in which each column has the table's own values: a Gaussian copula."""
    if series is None:
        normal = noise_like(replace(columns, coordinates=normal_scores(columns.coordinates)))
    else:
        normal = noise_like(columns, replace(series, values=normal_scores(series.values)))
    shared = partial(_with_own_values, columns, normal, reduce), own, seed
    return np.array(map_tasks(_of_copy, shared, range(_COLUMN_COPIES), "Checking the columns"))


def _with_own_values(
    columns: Points, normal: Noise, reduce: int, rng: np.random.Generator
) -> Points:
    copy = with_columns_of(columns, normal(rng))
    return distinct(reduced_points(copy, reduce) if reduce else copy)


def _of_copy(shared: tuple[Noise, Floats, int], number: int) -> Floats:
    noise, own, seed = shared
    with inner_job():
        copy = copy_number(noise, seed, number)
        return strongest(local_links(copy), own) if len(copy) >= FEWEST_POINTS else np.zeros(3)


def distinct(points: Points) -> Points:
    """Repeated rows would pass for tight groups."""
    return points.subset(distinct_rows(points.coordinates))
