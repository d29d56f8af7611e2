"""From a table and its settings to points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.errors import SettingError, TableError
from mapperlab.core.base.settings import Scale, SpaceSettings
from mapperlab.core.base.wording import counted
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import expand_names, listed
from mapperlab.core.data.sparse_values import Values
from mapperlab.core.data.table import LARGEST, Table
from mapperlab.core.geometry.metrics import PRECOMPUTED, metric_of
from mapperlab.core.geometry.points.columns import ColumnChoice, default_columns
from mapperlab.core.geometry.points.encode import levels_in, one_hot
from mapperlab.core.geometry.points.missing import (
    ask_before_dropping_many,
    blank_columns,
    dropping_note,
    fill_blanks,
)
from mapperlab.core.geometry.points.model import Fitted, Points
from mapperlab.core.geometry.points.pairwise import with_all_distances
from mapperlab.core.geometry.points.precomputed import distance_matrix
from mapperlab.core.geometry.points.prepare import (
    OFF,
    check_transformable,
    is_on,
    most_variable,
    relative_variances,
    scale_after,
    transform_note,
    transformed_among,
    variable_note,
)
from mapperlab.core.geometry.points.scale import rescale
from mapperlab.core.geometry.points.series import named_columns, series_columns
from mapperlab.core.geometry.points.sparse_build import sparse_points, stays_sparse
from mapperlab.core.geometry.points.suitability import check_suitability
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.geometry.points.window import windowed


def build_points(table: Table, settings: SpaceSettings, required: Sequence[str] = ()) -> Points:
    """Choose the columns, scale and metric that `settings` leaves open, and apply them.

    Rows that are blank in a `required` column (a lens) are dropped under either policy.
    """
    if table.row_count < 2:
        raise TableError(
            f"The table has only {'one row' if table.row_count else 'a header'};"
            " a graph needs at least two rows to compare."
        )
    if (matrix := _matrix_columns(table, settings, _given(table, settings))) is not None:
        points = _precomputed(table, settings, matrix)
    else:
        choice = chosen_columns(table, settings)
        points = _measured(table, settings, choice.positions)
        points.left_out.update(choice.left_out)
        if settings.window and settings.window > 1:
            points = windowed(
                table, points.dense(), settings.window, *series_columns(table, settings)
            )
    for name in required:
        blank = np.isnan(table.column_values(name))
        if blank.any():
            points = without_rows(points, blank[points.rows], f"a missing value in {name!r}")
    return measurable(points)


def chosen_columns(table: Table, settings: SpaceSettings) -> ColumnChoice:
    """Without the columns that only place a row in its series: those that `window` goes by, or
    else those that are named for it while `columns` is left open."""
    given = _given(table, settings)
    choice = ColumnChoice(given, {}) if given else default_columns(table)
    if is_on(settings, "window"):
        parts: Iterable[Sequence[str]] = series_columns(table, settings)
    elif given or not (settings.order_by or settings.series_by):
        return choice
    else:
        parts = (named_columns(table, each) for each in (settings.order_by, settings.series_by))
    placing = {table.position(name) for part in parts for name in part}
    return replace(
        choice, positions=[n for n in choice.positions if n not in placing] or choice.positions
    )


def _given(table: Table, settings: SpaceSettings) -> list[int] | None:
    return [table.position(name) for name in expand_names(table, settings.columns or ())] or None


def measurable(points: Points) -> Points:
    """Without the rows for which the metric is undefined, and with the distances that it stores."""
    if points.metric.pairwise or not points.metric.suits_components:
        points = points.dense()
    points = _with_defined_distances(points)
    return with_all_distances(points) if points.metric.pairwise else points


def _matrix_columns(
    table: Table, settings: SpaceSettings, given: list[int] | None
) -> list[int] | None:
    if settings.metric and not metric_of(settings.metric).reads_distances:
        return None
    named = given or range(len(table.columns))
    if settings.metric and len(named) == table.row_count:
        return list(named)
    found = matrix_positions(table)
    if found is not None and given in (None, list(found)):
        return list(found)
    if settings.metric is None:
        return None
    return given or [n for n, c in enumerate(table.columns) if c.kind == "number"]


def _precomputed(table: Table, settings: SpaceSettings, positions: list[int]) -> Points:
    for step in OFF:
        if is_on(settings, step):
            raise SettingError(
                f"{step} applies to measurements, and the table holds distances."
                f" Set it to {OFF[step]}, or choose another metric."
            )
    note = "The table is a square matrix of distances, so the metric is precomputed."
    return Points(
        np.empty((table.row_count, 0)),
        np.arange(table.row_count, dtype=np.int32),
        table.row_count,
        PRECOMPUTED,
        distance_matrix(table, positions),
        tuple(table.names[n] for n in positions),
        notes=() if settings.metric else (note,),
    )


def _measured(table: Table, settings: SpaceSettings, positions: list[int]) -> Points:
    if not positions:
        raise TableError("Every cell of the table is blank.")
    metric = metric_of(settings.metric)
    check_suitability(table, positions, metric if settings.metric else None)
    scale = (settings.scale or scale_after(table, settings, positions)) if metric.scaled else "none"
    changed = transformed_among(table, settings, positions)
    is_changed = bool(np.count_nonzero(changed))
    transform = transform_of(settings.transform if is_changed else None)
    columns = [table.columns[n] for n in positions]
    names = tuple(column.name for column in columns)
    if stays_sparse(table, settings, positions, scale, changed):
        return sparse_points(table, settings, positions, scale, is_changed)
    is_category = [column.levels is not None for column in columns]
    values = _gather(table.values, positions, private=scale != "none" or is_changed)
    rows = np.arange(table.row_count, dtype=np.int32)
    notes = []

    is_in_range = table.is_in_range if table.bare else _in_range(values)
    if not is_in_range and (blank := np.isnan(values)).any():
        where = blank_columns(table, positions, blank)
        if settings.missing == "median":
            values = values.copy()
            fill_blanks(values, is_category)
            notes.append(f"Filled {counted(blank.sum(), 'blank')} in {where} with the median.")
        else:
            if settings.missing is None:
                ask_before_dropping_many(table, positions, blank)
            lost = np.asarray(blank.any(axis=1))
            notes.append(dropping_note(lost, rows, f"a missing value in {where}"))
            values, rows = values[~lost], rows[~lost]

    dropped: dict[str, Indices] = {}
    transformed, fitted = tuple(compress(names, changed.tolist())), Fitted()
    if transform.apply:
        part = values if changed.all() else values[:, changed]
        check_transformable(table, settings, transformed, part.min(axis=0))
        if transform.compares_shares and (lost := np.asarray(~part.any(axis=1))).any():
            notes.append(dropping_note(lost, rows, "no counts"))
            dropped["NO_COUNTS"] = rows[lost]
            values, part, rows = values[~lost], part[~lost], rows[~lost]
        fitted = Fitted(transform.fit(part))
        if changed.all():
            values = transform.apply(part, fitted.transform)
        else:
            values[:, changed] = transform.apply(part, fitted.transform)
        notes.append(transform_note(settings, transformed, bool(changed.all())))

    encoded: tuple[str, ...] = ()
    if 0 < (count := settings.variable_columns or 0) < is_category.count(False):
        kept = most_variable(relative_variances(values), np.array(is_category), count)
        fitted = fitted._replace(kept=kept)
        notes.append(variable_note(count, len(names)))
        values, encoded = np.ascontiguousarray(values[:, kept]), tuple(compress(names, kept))
        columns, is_category = [*compress(columns, kept)], [*compress(is_category, kept)]

    if scale != "none" and not all(is_category):
        centres, spreads = _rescale_numbers(values, ~np.array(is_category), scale)
        fitted = fitted._replace(centres=centres, spreads=spreads)
    if not is_in_range and not _in_range(values):
        raise SettingError(
            f"Values beyond {LARGEST:g} are too large to measure distances between."
            " Set scale to standard, or mark them as missing."
        )

    if any(is_category):
        if all(is_category) and all(len(c.levels or ()) == table.row_count for c in columns):
            notes.append("No two rows share a value, so all are equally far apart.")
        if not metric.compares_categories:
            fitted = fitted._replace(levels=(levels := levels_in(values, columns)))
            values, encoded = one_hot(values, columns, levels)
            categories = listed(c.name for c in columns if c.levels is not None)
            notes.append(f"Each value of {categories} is a coordinate of 0 or 1 (one-hot).")
    plain = values, rows, table.row_count, metric, None, names, scale, (*notes,), encoded
    return Points(*plain, dropped, transformed=transformed, fitted=fitted)


def _rescale_numbers(values: Floats, is_number: Mask, scale: Scale) -> tuple[Floats, Floats]:
    if is_number.all():
        return rescale(values, scale)
    centres, spreads = np.zeros(len(is_number)), np.ones(len(is_number))
    numbers = values[:, is_number]
    centres[is_number], spreads[is_number] = rescale(numbers, scale)
    values[:, is_number] = numbers
    return centres, spreads


def _gather(values: Values, positions: list[int], private: bool) -> Floats:
    """These columns in C order: the table's own array, unless a `private` copy is needed."""
    first = positions[0]
    if positions == list(range(first, first + len(positions))):
        run = values[:, first : first + len(positions)]
        # Numba compiles anew for an array that is read-only or unaligned.
        return np.array(run, order="C") if private or not run.flags.carray else run
    return np.ascontiguousarray(values[:, positions])


def _in_range(values: Floats) -> bool:
    """False, too, if there is a blank."""
    return bool(values.min() > -LARGEST and values.max() < LARGEST)


def _with_defined_distances(points: Points) -> Points:
    """An angle needs a direction, for one, and a correlation needs values that vary."""
    metric = points.metric
    if 0 < points.dimension < metric.fewest_columns:
        raise SettingError(
            f"The {metric.name} metric needs at least {metric.fewest_columns} columns."
        )
    if metric.undefined is None:
        return points
    if (rows := points.sparse) is None:
        lost = metric.undefined(points.coordinates)
    else:
        blocks = (block for span in rows.spans() for block in rows[span].dense_blocks())
        lost = np.concatenate([metric.undefined(block) for block in blocks])
    reason = f"{metric.undefined_for}, and so no {metric.name} distance"
    unmeasured = np.union1d(points.dropped.get("NO_DISTANCE", ()), points.rows[lost])
    dropped = points.dropped | {"NO_DISTANCE": unmeasured.astype(np.int32)}
    return replace(without_rows(points, lost, reason), dropped=dropped)


def without_rows(points: Points, lost: Mask, reason: str) -> Points:
    if not lost.any():
        return points
    note = dropping_note(lost, points.rows, reason)
    kept = points.keeping(np.flatnonzero(~lost).astype(np.int32))
    return replace(kept, notes=(*points.notes, note))
