"""How a table was read, for `mapperlab inspect` and the Columns panel."""

from typing import Any

import numpy as np

from mapperlab.core.analysis.defaults.preparation import choose_preparation
from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import compact_names, listed
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.build import build_points
from mapperlab.core.geometry.points.columns import default_columns
from mapperlab.core.service.column_overview import columns_in_use


def _column_means(table: Table) -> list[float | None]:
    """The mean of each column that holds numbers, over the cells that are not blank."""
    counts = table.row_count - table.profile.missing
    with np.errstate(all="ignore"):
        means = table.weighted_sums(np.ones(table.row_count)) / counts
    return [
        mean if np.isfinite(mean) and column.levels is None and column.kind != "date" else None
        for column, mean in zip(table.columns, means.tolist(), strict=True)
    ]


def reading_notes(table: Table) -> list[str]:
    """What the reader assumed, and which numbers stay out of the distance by default."""
    return [
        *table.notes,
        *(
            f"Not used by default ({reason}): {listed(names)}."
            for reason, names in _left_out(table).items()
        ),
    ]


def _left_out(table: Table) -> dict[str, list[str]]:
    return {} if matrix_positions(table) else default_columns(table).left_out


def inspect_table(table: Table) -> dict[str, Any]:
    """Plain values, ready for JSON. `defaults` is what a graph would use if nothing were set."""
    notes = reading_notes(table)
    defaults: dict[str, object] = {}
    try:
        prepared = {name: why[0] for name, why in choose_preparation(table, Settings()).items()}
        points = build_points(table, Settings.parse(prepared))
        columns = list(compact_names(table, points.columns))
        defaults = {"columns": columns, "scale": points.scale, "metric": points.metric.name}
        defaults |= prepared
        notes += points.notes
    except ChoiceNeededError as question:
        notes.append(f"{question} A graph will ask you to choose: {'; '.join(question.choices)}.")
    except MapperLabError as refusal:
        notes.append(str(refusal))
    in_use = columns_in_use(table, None).tolist()
    blanks, means = table.profile.missing.tolist(), _column_means(table)
    reasons = {name: reason for reason, names in _left_out(table).items() for name in names}
    return {
        "rows": table.row_count,
        "columns": [
            {"name": c.name, "kind": c.kind, "missing": blank, "mean": mean, "used": used}
            | {"left_out": reasons.get(c.name)}
            for c, blank, mean, used in zip(table.columns, blanks, means, in_use, strict=True)
        ],
        "notes": notes,
        "reading": dict(table.reading),
        "defaults": defaults,
    }
