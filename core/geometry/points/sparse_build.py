"""From the columns of a large sparse table to points, without their zeros."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.overflow import can_square
from mapperlab.core.base.settings import Scale, SpaceSettings
from mapperlab.core.data.limits import check_dense
from mapperlab.core.data.sparse_values import SparseValues
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.metrics import metric_of
from mapperlab.core.geometry.points.missing import dropping_note
from mapperlab.core.geometry.points.model import Fitted, Points
from mapperlab.core.geometry.points.prepare import (
    check_transformable,
    most_variable,
    transform_note,
    variable_note,
)
from mapperlab.core.geometry.points.sparse_rows import SparseRows
from mapperlab.core.geometry.points.transforms import transform_of

# So few cells of a sparse table are sooner prepared as a dense array.
_FEW_CELLS = 10_000_000


def stays_sparse(
    table: Table, settings: SpaceSettings, positions: list[int], scale: Scale, changed: Mask
) -> bool:
    """Whether the columns are many and sparse, and no step needs their zeros.

    If one does, and they are too many to be made dense, that is refused here.
    """
    shape = table.row_count, len(positions)
    if not isinstance(table.values, SparseValues) or shape[0] * shape[1] <= _FEW_CELLS:
        return False
    profile = table.profile
    largest = np.fmax.reduce(np.abs([profile.low[positions], profile.high[positions]]), axis=None)
    obstacles = {
        (f"The {settings.transform} transform", "Choose counts or log"): (
            changed.any() and not transform_of(settings.transform).keeps_zeros
        ),
        ("Transforming only some columns", "Transform all of them"): (
            changed.any() and not changed.all()
        ),
        ("The robust scale", "Choose standard or none"): scale == "robust",
        ("Measuring annotations too", "Leave them out"): table.values.slots[positions].min() < 0,
        ("Dropping or filling blanks", "Leave out the columns that have them"): (
            profile.missing[positions].any()
        ),
        ("Measuring such extreme values", "Rescale them"): (
            largest and not can_square(float(largest) * float(largest))
        ),
    }
    for (step, remedy), is_in_the_way in obstacles.items():
        if is_in_the_way:
            check_dense(*shape, step, f"{remedy}, or name fewer columns.")
            return False
    return True


def sparse_points(
    table: Table, settings: SpaceSettings, positions: list[int], scale: Scale, is_changed: bool
) -> Points:
    """Transform, choose and scale the columns as `build.py` does those of a dense table."""
    assert isinstance(table.values, SparseValues)
    rows, columns = np.arange(table.row_count, dtype=np.int32), table.values.slots[positions]
    sparse = SparseRows(table.values.matrix, rows, columns, np.ones(len(rows)))
    names, lowest = tuple(table.names[n] for n in positions), table.profile.low[positions]
    fitted, notes, dropped = Fitted(), [], {}
    if is_changed:
        check_transformable(table, settings, names, lowest)
        # Both transforms that keep zeros end in logarithms.
        if transform_of(settings.transform).compares_shares:
            totals = sparse.totals()
            if (lost := totals == 0).any():
                notes.append(dropping_note(lost, rows, "no counts"))
                dropped["NO_COUNTS"] = rows[lost]
            fitted = Fitted(float(np.median(totals[~lost])))
            sparse = replace(sparse, divisors=totals / fitted.transform).in_rows(~lost)
            sparse = replace(sparse, has_zeros=np.ones(len(names), np.bool_))
        else:
            fitted = Fitted(lowest == 0)
            sparse = replace(sparse, has_zeros=fitted.transform)
        notes.append(transform_note(settings, names, True))

    encoded: tuple[str, ...] = ()
    if 0 < (count := settings.variable_columns or 0) < len(names):
        kept = most_variable(sparse.moments()[1], np.zeros(len(names), np.bool_), count)
        sparse, encoded = sparse.in_columns(kept), tuple(compress(names, kept))
        fitted = fitted._replace(kept=kept)
        notes.append(variable_note(count, len(names)))

    if scale != "none":
        centres, variances = sparse.moments()
        spreads = np.where(variances > 0, np.sqrt(variances), np.inf)
        sparse = replace(sparse, scaling=(centres, spreads))
        fitted = fitted._replace(centres=centres, spreads=spreads)
    metric, none, rows = metric_of(settings.metric), np.empty((len(sparse), 0)), sparse.rows
    points = Points(none, rows, table.row_count, metric, None, names, scale, (*notes,), encoded)
    transformed = names if is_changed else ()
    return replace(points, dropped=dropped, transformed=transformed, fitted=fitted, sparse=sparse)
