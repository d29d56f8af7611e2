"""One column's distribution in two groups, on common bins."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.analysis.explain.columns import level_text, pair_text
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.data.ordering import in_order
from mapperlab.core.data.table import Table

_MOST_BINS = 24
_FEWEST_BINS = 8
_MOST_CATEGORIES = 8
_QUANTILE_SAMPLE = 20_000


@dataclass(frozen=True)
class Distributions:
    """`shares` is (2, bins): the share of each group's present values in each bin.

    `labels` names each category or, where `binned`, the two ends of the axis.
    """

    shares: Floats
    labels: tuple[str, ...]
    binned: bool


def paired_distributions(
    table: Table, name: str, groups: tuple[Mask, Mask], as_categories: bool = False
) -> Distributions:
    """`as_categories` gives each value of a column of numbers a bar of its own."""
    column = table.column(name)
    values = np.ascontiguousarray(table.column_values(name))
    samples = [values.compress(group & np.isfinite(values)) for group in groups]
    pooled = np.concatenate(samples)
    if not pooled.size:
        return Distributions(np.empty((2, 0)), (), binned=False)
    sizes = np.maximum(1, [[len(sample)] for sample in samples])
    low, high = pooled.min(), pooled.max()
    if as_categories or column.kind == "category" or ((pooled == low) | (pooled == high)).all():
        levels = np.unique(pooled)
        counts = [np.bincount(levels.searchsorted(s), minlength=len(levels)) for s in samples]
        order = levels.searchsorted(in_order(column, levels))
        levels, shares = levels[order], np.array(counts)[:, order] / sizes
        shown = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:_MOST_CATEGORIES])
        labels = tuple(level_text(column, level) for level in levels[shown])
        if len(shown) == len(levels):
            return Distributions(shares, labels, binned=False)
        others = np.delete(shares, shown, axis=1).sum(axis=1)
        return Distributions(np.c_[shares[:, shown], others], (*labels, "others"), binned=False)
    start, stop = _body(samples, low, high)
    bins = int(np.clip(np.sqrt(len(pooled)) * 1.5, _FEWEST_BINS, _MOST_BINS))
    width = (stop - start) / bins
    if (pooled == np.rint(pooled)).all():
        # Equal numbers of whole values in each bin, or the bars would form a false comb.
        width = np.ceil((stop - start + 1) / bins)
        bins = int((stop - start) // width) + 1
    places = [np.clip((sample - start) / width, 0, bins - 1).astype(int) for sample in samples]
    shares = np.array([np.bincount(place, minlength=bins) for place in places]) / sizes
    first, last = pair_text(column, start, stop)
    return Distributions(
        shares, ("≤ " * int(start > low) + first, "≥ " * int(stop < high) + last), True
    )


def _body(samples: list[Floats], low: float, high: float) -> tuple[float, float]:
    """The range, without the extreme 1% of each group if that would squeeze the rest aside."""
    thinned = [sample[:: len(sample) // _QUANTILE_SAMPLE + 1] for sample in samples if sample.size]
    ends = [np.quantile(sample, [0.01, 0.99], method="nearest") for sample in thinned]
    start, stop = float(np.min(ends)), float(np.max(ends))
    reach = stop - start or np.inf
    return start if start - low > reach else low, stop if high - stop > reach else high
