"""How the cover cuts each lens."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals
from mapperlab.core.topology.methods.registry import slices_lens

_BINS = 12, 120
# A grid of more cells than this cannot be read.
MOST_CELLS = 2500


def cover_report(pipeline: GraphPipeline) -> dict[str, Any]:
    """Each lens's histogram and intervals with their rows; for two lenses, each cell's rows."""
    lens, covers = pipeline.lens, _intervals(pipeline)
    lenses = [_lens_report(lens[:, axis], ends) for axis, ends in enumerate(covers)]
    shape = [len(ends) for ends in covers]
    grid = len(shape) == 2 and 0 < shape[0] * shape[1] <= MOST_CELLS
    cells = cover_cells(lens, covers).sizes.reshape(shape).tolist() if grid else None
    return {"lenses": lenses, "cells": cells}


def cell_rows(pipeline: GraphPipeline, cell: Sequence[int | None]) -> Mask:
    """The rows in an interval of each lens; None stands for all of a lens."""
    covers = _intervals(pipeline)
    inside = np.ones(len(pipeline.points), np.bool_)
    for values, ends, number in zip(pipeline.lens.T, covers, cell, strict=False):
        if number is None:
            continue
        if number not in range(len(ends)):
            raise SettingError("The cover has no such interval any more.")
        inside &= (ends[number, 0] <= values) & (values <= ends[number, 1])
    rows = np.zeros(pipeline.table.row_count, np.bool_)
    rows[pipeline.points.rows] = inside
    return rows


def _intervals(pipeline: GraphPipeline) -> list[Floats]:
    if slices_lens(pipeline.settings):
        return cover_intervals(pipeline.lens, pipeline.settings)
    return [np.empty((0, 2))] * min(pipeline.lens.shape[1], 1)


def _lens_report(values: Floats, ends: Floats) -> dict[str, Any]:
    ordered = np.sort(values)
    low, high = float(ends.min(initial=ordered[0])), float(ends.max(initial=ordered[-1]))
    if low == high:
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    edges = np.linspace(low, high, int(np.clip(2 * len(values) ** 0.5, *_BINS)) + 1)
    counts = np.diff([*ordered.searchsorted(edges[:-1]), len(ordered)])
    rows = ordered.searchsorted(ends[:, 1], "right") - ordered.searchsorted(ends[:, 0])
    return {
        "range": [low, high],
        "histogram": counts.tolist(),
        "intervals": ends.tolist(),
        "rows": rows.tolist(),
    }
