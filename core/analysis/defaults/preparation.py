"""The transform that a table's values call for, and the order and metric of a series.

A transform changes every distance, so it is chosen only if nothing is given that depends on them.
"""

import numpy as np

from mapperlab.core.analysis.defaults.cycles import choose_metric, is_metric_open
from mapperlab.core.analysis.defaults.first_graph import is_unit_free
from mapperlab.core.analysis.defaults.reasons import Found
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import NO_COLUMN, GraphSettings
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import compact_names, listed
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.block import WIDE, dominant_block
from mapperlab.core.geometry.points.build import chosen_columns
from mapperlab.core.geometry.points.prepare import is_on, steps_in_use
from mapperlab.core.geometry.points.scale import default_scale
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.transforms import COUNTS, LOG, columns_with_zeros, logarithms
from mapperlab.core.topology.methods.registry import method_of

VARIABLE_COLUMNS = 2000
_FEWEST_COUNT_COLUMNS = 50
_FEWEST_BULK_COLUMNS = 1000
_FEWEST_ROWS_FOR_SKEW = 100
_JUDGED_CELLS = 2_000_000
_STRONG_SKEW = 2


def choose_preparation(table: Table, settings: GraphSettings) -> Found:
    found = _order_of_series(table, settings) if is_on(settings, "window") else {}
    found |= choose_metric(table, settings)
    if not _is_open(table, settings) or _is_plain_array(table) or matrix_positions(table):
        return found
    positions = chosen_columns(table, settings).positions
    if not positions or any(table.columns[n].kind != "number" for n in positions):
        return found
    if settings.transform is None and settings.transform_columns is None:
        rows = sample(table.row_count, max(_JUDGED_CELLS // len(positions), 200))
        values = table.values[rows[:, None], positions]
        found |= _for_counts(table, positions, values) or _for_skew(table, positions, values)
    are_counts = (settings.transform or found.get("transform", [None])[0]) == COUNTS
    if are_counts and settings.columns is None and len(positions) > VARIABLE_COLUMNS:
        found["variable_columns"] = VARIABLE_COLUMNS, "The other columns would add mostly noise."
    return found


def preparation_key(table: Table, settings: GraphSettings) -> dict[str, object]:
    """All that the choice depends on, beside the table."""
    return steps_in_use(settings) | {
        "given": [
            getattr(settings, name)
            for name in ("columns", "transform", "transform_columns", "variable_columns")
        ],
        "open": [_is_open(table, settings), is_metric_open(settings)],
    }


def _is_open(table: Table, settings: GraphSettings) -> bool:
    if table.mesh is not None or table.row_count < 2:
        return False
    if any(getattr(settings, n) is not None for n in ("scale", "metric", "sigma", "ball_radius")):
        return False
    return is_unit_free(settings) if method_of(settings).has_cells else settings.lens is None


def _is_plain_array(table: Table) -> bool:
    """An array is used as it is unless it holds counts or TPM. Its first row mostly tells."""
    if not table.bare:
        return False
    first = table.unjoined.values[0]
    if len(first) >= _FEWEST_BULK_COLUMNS and (first > 1).any():
        return bool((first < 0).any())
    return len(first) < _FEWEST_COUNT_COLUMNS or bool((first % 1 > 0).any())


def _order_of_series(table: Table, settings: GraphSettings) -> Found:
    times, subjects = series_columns(table, settings)
    of_times = "It says when each row was recorded." if times else "No column gives a time."
    of_subjects = "No window mixes two of them." if subjects else "The rows are one series."
    return {
        "order_by": (tuple(times) or (NO_COLUMN,), of_times),
        "series_by": (tuple(subjects) or (NO_COLUMN,), of_subjects),
    }


def _for_counts(table: Table, positions: list[int], values: Floats) -> Found:
    if len(positions) < _FEWEST_COUNT_COLUMNS or (table.profile.low[positions] < 0).any():
        return {}
    tops = np.fmax.reduce(values, initial=0)
    # Pixels, ratings and flags stop at a ceiling that many columns reach. Counts have a long tail.
    if not tops.any() or np.mean(tops[tops > 0] >= 0.9 * tops.max()) > 0.1:
        return {}
    present = values[values > 0]
    are_whole = not (present % 1).any()
    if not are_whole and len(positions) < _FEWEST_BULK_COLUMNS:
        return {}
    totals = np.nansum(values, axis=1)
    low, high = np.percentile(totals[totals > 0], [5, 95])
    tail = present.mean() / np.median(present)
    is_uneven = len(present) <= 0.75 * values.size and high >= 2 * low
    is_shallow = are_whole and is_uneven and tail > 1
    # Bulk sequencing has few zeros and even totals, but its genes span orders of magnitude, as
    # counts and as TPM alike. Values far below 1 would stay as they are under log(1 + x).
    is_bulk = len(positions) >= _FEWEST_BULK_COLUMNS and tail > 3 and present.mean() > 1
    if not (is_shallow or is_bulk) or not _is_one_block(table, positions):
        return {}
    reason = (
        f"The columns are counts: whole numbers, {1 - len(present) / values.size:.0%} of them 0,"
        f" with row totals that differ {high / low:,.0f}-fold."
    )
    if not is_shallow:
        reason = "The columns are abundances that span orders of magnitude, as counts and TPM do."
    return {"transform": (COUNTS, reason)}


def _is_one_block(table: Table, positions: list[int]) -> bool:
    """Whether the columns are of one kind, so that a row's total means something."""
    chosen = np.zeros(len(table.columns), np.bool_)
    chosen[positions] = True
    varies = table.profile.high > table.profile.low
    return table.bare or dominant_block(table, chosen, varies) is not None


def _for_skew(table: Table, positions: list[int], values: Floats) -> Found:
    """Columns that share a unit are left alone, since they would no longer share it."""
    if table.row_count < _FEWEST_ROWS_FOR_SKEW or default_scale(table, positions) == "none":
        return {}
    profile, columns = table.profile, np.array(positions)
    may_be = (profile.low[columns] >= 0) & (profile.distinct[columns] > 10)
    values = values[:, may_be]
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < _FEWEST_ROWS_FOR_SKEW / 2 or not may_be.any():
        return {}
    names = [table.names[n] for n in columns[may_be][_mended_by_logarithms(values)]]
    reason = f"A few large values of {listed(names)} would decide the distances."
    if 0 < len(names) < min(WIDE, len(positions)):
        skewed = compact_names(table, names), "These are strongly skewed; their logarithms are not."
        return {"transform": (LOG, reason), "transform_columns": skewed}
    if 2 * len(names) > len(positions) and (profile.low[columns] >= 0).all():
        return {"transform": (LOG, reason)}
    return {}


def _mended_by_logarithms(values: Floats) -> Mask:
    logs = logarithms(values.copy(), columns_with_zeros(values))
    before, after = _skewness(values), _skewness(logs)
    low, middle, high = np.percentile(values, [5, 50, 95], axis=0)
    # One stray value gives a large skewness too, but moves no percentile.
    has_tail = high - middle > 2 * (middle - low)
    return np.asarray((before > _STRONG_SKEW) & has_tail & (np.abs(after) < before / 2))


def _skewness(values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        centred = (values - values.mean(axis=0)) / np.ptp(values, axis=0)
        squares = centred * centred
        return np.asarray((squares * centred).mean(axis=0) / squares.mean(axis=0) ** 1.5)
