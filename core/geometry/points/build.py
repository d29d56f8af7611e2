"""From a table and its settings to points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.errors import SettingError, TableError
from mapperlab.core.base.overflow import can_square
from mapperlab.core.base.settings import Scale, SpaceSettings
from mapperlab.core.base.wording import counted
from mapperlab.core.data.limits import check_dense
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import expand_names, listed
from mapperlab.core.data.sparse_values import SparseValues, Values
from mapperlab.core.data.table import LARGEST, Table
from mapperlab.core.geometry.metrics import PRECOMPUTED, metric_of
from mapperlab.core.geometry.points.columns import ColumnChoice, default_columns
from mapperlab.core.geometry.points.encode import levels_in, one_hot
from mapperlab.core.geometry.points.missing import (
    ask_before_dropping_many,
    blank_columns,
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
from mapperlab.core.geometry.points.suitability import check_suitability
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.geometry.points.window import windowed

# So few cells of a sparse table are sooner prepared as a dense array.
_FEW_CELLS = 10_000_000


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
            points = _without(points, blank[points.rows], f"a missing value in {name!r}")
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
    transform = transform_of(settings.transform if changed.any() else None)
    columns = [table.columns[n] for n in positions]
    names = tuple(column.name for column in columns)
    if _stays_sparse(table, settings, positions, scale, changed):
        return _of_entries(table, settings, positions, scale, bool(changed.any()))
    is_category = [column.levels is not None for column in columns]
    values = _gather(table.values, positions, private=scale != "none" or bool(changed.any()))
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
            notes.append(_dropping(lost, rows, f"a missing value in {where}"))
            values, rows = values[~lost], rows[~lost]

    dropped: dict[str, Indices] = {}
    transformed, fitted = tuple(compress(names, changed)), Fitted()
    if transform.apply:
        part = values if changed.all() else values[:, changed]
        check_transformable(table, settings, transformed, part.min(axis=0))
        if transform.compares_shares and (lost := np.asarray(~part.any(axis=1))).any():
            notes.append(_dropping(lost, rows, "no counts"))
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
    points = Points(values, rows, table.row_count, metric, None, names, scale, (*notes,), encoded)
    return replace(points, dropped=dropped, transformed=transformed, fitted=fitted)


def _rescale_numbers(values: Floats, is_number: Mask, scale: Scale) -> tuple[Floats, Floats]:
    if is_number.all():
        return rescale(values, scale)
    numbers, centres, spreads = (
        values[:, is_number],
        np.zeros(len(is_number)),
        np.ones(len(is_number)),
    )
    centres[is_number], spreads[is_number] = rescale(numbers, scale)
    values[:, is_number] = numbers
    return centres, spreads


def _stays_sparse(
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
        ("Measuring annotations too", "Leave them out"): not table.values.stores(positions),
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


def _of_entries(
    table: Table, settings: SpaceSettings, positions: list[int], scale: Scale, is_changed: bool
) -> Points:
    """The steps of `_measured`, for columns that stay sparse."""
    from mapperlab.core.geometry.points.sparse_steps import Entries, rescaled

    assert isinstance(table.values, SparseValues)
    entries, fitted = Entries.of(table.values.stored(positions)), Fitted()
    names, lowest = tuple(table.names[n] for n in positions), table.profile.low[positions]
    rows, notes, dropped = np.arange(table.row_count, dtype=np.int32), [], {}
    if is_changed:
        check_transformable(table, settings, names, lowest)
        if transform_of(settings.transform).compares_shares:
            totals = entries.totals()
            if (lost := totals == 0).any():
                notes.append(_dropping(lost, rows, "no counts"))
                dropped["NO_COUNTS"], rows, totals = rows[lost], rows[~lost], totals[~lost]
                entries = Entries.of(entries.matrix[rows])
            fitted = Fitted(float(np.median(totals)))
            entries = Entries(entries.matrix, totals / fitted.transform, np.ones(len(names), bool))
        else:
            fitted = Fitted(lowest == 0)
            entries = replace(entries, has_zeros=fitted.transform)
        notes.append(transform_note(settings, names, True))

    encoded: tuple[str, ...] = ()
    if 0 < (count := settings.variable_columns or 0) < len(names):
        kept = most_variable(entries.variances(), np.zeros(len(names), bool), count)
        entries, encoded = entries.in_columns(kept), tuple(compress(names, kept))
        fitted = fitted._replace(kept=kept)
        notes.append(variable_note(count, len(names)))

    sparse, centres, spreads = rescaled(entries.transformed(), scale)
    if scale != "none":
        fitted = fitted._replace(centres=centres, spreads=spreads)
    metric, none = metric_of(settings.metric), np.empty((len(rows), 0))
    points = Points(none, rows, table.row_count, metric, None, names, scale, (*notes,), encoded)
    transformed = names if is_changed else ()
    return replace(points, dropped=dropped, transformed=transformed, fitted=fitted, sparse=sparse)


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
        lost = np.concatenate([metric.undefined(rows[span].dense()) for span in rows.spans()])
    reason = f"{metric.undefined_for}, and so no {metric.name} distance"
    unmeasured = np.union1d(points.dropped.get("NO_DISTANCE", ()), points.rows[lost])
    dropped = points.dropped | {"NO_DISTANCE": unmeasured.astype(np.int32)}
    return replace(_without(points, lost, reason), dropped=dropped)


def _without(points: Points, lost: Mask, reason: str) -> Points:
    if not lost.any():
        return points
    note = _dropping(lost, points.rows, reason)
    kept = points.keeping(np.flatnonzero(~lost).astype(np.int32))
    return replace(kept, notes=(*points.notes, note))


def _dropping(lost: Mask, rows: np.ndarray, reason: str) -> str:
    """The note on rows that are about to be dropped, unless that would leave none."""
    if lost.all():
        raise SettingError(f"Every row has {reason}. Choose other columns or settings.")
    numbers = rows[lost]
    shown = ", ".join(map(str, numbers[:5])) + (", …" if len(numbers) > 5 else "")
    return f"Dropped {counted(len(numbers), 'row')} with {reason} (from 0: {shown})."
