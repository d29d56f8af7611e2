"""Making columns in different units comparable."""

import re

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.settings import Scale
from mapperlab.core.data.stems import COORDINATE_STEM, name_stem
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.block import WIDE

_AXIS = re.compile(r"(pos|position|coord)?[_. ]?[xyzw]([_. ]?(pos|position|coord))?")


def default_scale(table: Table, positions: list[int]) -> Scale:
    """`none` where the columns evidently share a unit, else `standard`."""
    if table.bare:
        return "none"
    measured = [n for n in positions if table.columns[n].levels is None]
    profile = table.profile
    live = [n for n in measured if profile.spread[n] > 0]
    if len(positions) == 1 or not live:
        return "none"
    if len(measured) < len(positions):
        return "standard"
    spreads = profile.spread[live]
    widest, narrowest, usual = spreads.max(), spreads.min(), np.median(spreads)
    stems = {name_stem(table.names[n]) for n in measured}
    low, high = profile.low[live], profile.high[live]
    if all(map(COORDINATE_STEM.fullmatch, stems)):
        shared: bool | np.bool_ = True
    elif all(map(_AXIS.fullmatch, stems)):
        shared = widest <= 30 * narrowest
    elif len(live) > 2 and np.mean((low == low.min()) & (high == high.max())) >= 0.5:
        # Pixels and survey answers fill one range.
        shared = True
    elif len(live) >= WIDE:
        shared = widest <= 10 * usual and np.percentile(spreads, 90) <= 3 * usual
    else:
        shared = len(stems) == 1 and widest <= (10 if len(live) <= 3 else 5) * narrowest
    return "none" if shared else "standard"


def rescale(values: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """Centre and divide each column, in place, and return the centres and the spreads.

    A constant column has an infinite spread, and becomes zeros.
    """
    low, high = values.min(axis=0), values.max(axis=0)
    # A power of two changes no digit, and keeps the squares of huge or tiny values in range.
    exponents = np.frexp(np.maximum(np.abs(low), np.abs(high)))[1]
    if np.abs(exponents).max() > 300:
        np.ldexp(values, -exponents, out=values)
    else:
        exponents[:] = 0
    values -= (centre := values.mean(axis=0))
    spread = np.sqrt(np.einsum("ij,ij->j", values, values) / len(values))
    if scale == "robust":
        first, median, third = np.percentile(values, [25, 50, 75], axis=0)
        values -= median
        centre += median
        # Where most values are equal the quartiles meet, and only the deviation has the unit.
        spread = np.where(third > first, third - first, spread)
    values /= (spread := np.where(low < high, spread, np.inf))
    return np.ldexp(centre, exponents), np.ldexp(spread, exponents)
