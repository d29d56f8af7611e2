"""How a table was read, for `mapperlab inspect` and the Columns panel."""

from typing import Any

import numpy as np

from mapperlab.core.errors import ChoiceNeededError, MapperLabError
from mapperlab.core.points.build import build_points
from mapperlab.core.points.columns import default_columns
from mapperlab.core.settings import Settings
from mapperlab.core.table.matrix import matrix_positions
from mapperlab.core.table.model import Table
from mapperlab.core.table.names import compact_names, listed


def column_means(table: Table) -> list[float | None]:
    """The mean of each column that holds numbers, over the cells that are not blank."""
    counts = table.row_count - table.profile.missing
    with np.errstate(all="ignore"):
        means = table.values.sum(axis=0, where=~np.isnan(table.values)) / counts
    return [
        mean if np.isfinite(mean) and column.levels is None and column.kind != "date" else None
        for column, mean in zip(table.columns, means.tolist(), strict=True)
    ]


def inspect_table(table: Table) -> dict[str, Any]:
    """Plain values, ready for JSON. `defaults` is what a graph would use if nothing were set."""
    notes = list(table.notes)
    defaults: dict[str, object] = {}
    used: set[str] = set()
    try:
        if matrix_positions(table) is None:
            choice = default_columns(table)
            used = {table.names[position] for position in choice.positions}
            notes += [
                f"Left out of the distance as {reason}: {listed(names)}."
                for reason, names in choice.left_out.items()
            ]
        points = build_points(table, Settings())
        used = set(points.columns)
        columns = list(compact_names(table, points.columns))
        defaults = {"columns": columns, "scale": points.scale, "metric": points.metric}
        notes += points.notes
    except ChoiceNeededError as question:
        notes.append(f"{question} A graph will ask you to choose: {'; '.join(question.choices)}.")
    except MapperLabError as refusal:
        notes.append(str(refusal))
    facts = zip(table.columns, table.profile.missing.tolist(), column_means(table), strict=True)
    return {
        "rows": table.row_count,
        "columns": [
            {"name": c.name, "kind": c.kind, "missing": blank, "mean": mean, "used": c.name in used}
            for c, blank, mean in facts
        ],
        "notes": notes,
        "reading": dict(table.reading),
        "defaults": defaults,
    }
