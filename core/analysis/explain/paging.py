"""The rows of a table, sorted and cut into pages."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.wording import counted
from mapperlab.core.data.ordering import MOST_ORDERED, level_order
from mapperlab.core.data.table import Column, Table
from mapperlab.core.topology.graph import DROPPED_BECAUSE, Graph

COLUMNS_A_PAGE = 50
_DIGITS = re.compile(r"\d+")


def sorted_rows(table: Table, name: str, descending: bool = False) -> Indices:
    """All rows. "s2" goes before "S10", equal values keep the table's order, blanks come last."""
    keys = _sort_keys(table, name)
    return np.argsort(-keys if descending else keys, kind="stable").astype(np.int32)


def columns_like(table: Table, search: str, last: Mask) -> list[Column]:
    """All but the column that labels the rows, which is always on show. Some are put `last`."""
    wanted, label = search.strip().casefold(), table.label_column
    ordered = (table.columns[at] for at in np.argsort(last, kind="stable").tolist())
    return [c for c in ordered if c is not label and wanted in c.name.casefold()]


def row_records(
    table: Table,
    graph: Graph,
    rows: Indices,
    names: Sequence[str],
    groups: Mapping[str, Mask],
    selected: Mask,
) -> list[dict[str, Any]]:
    """For each row: its label, line in the file, place in the graph, groups, and `cells`."""
    columns = [table.cells(name, rows) for name in names]
    nodes = np.bincount(graph.memberships.members, minlength=graph.row_count)
    return [
        {
            "row": row,
            "label": label,
            "line": None if table.lines is None else int(table.lines[row]),
            "selected": bool(selected[row]),
            "place": DROPPED_BECAUSE.get(graph.fates[row]) or counted(int(nodes[row]), "node"),
            "groups": ", ".join(name for name, members in groups.items() if members[row]),
            "cells": cells,
        }
        for row, label, *cells in zip(rows.tolist(), table.row_labels(rows), *columns, strict=True)
    ]


def _sort_keys(table: Table, name: str) -> Floats:
    levels, values = table.column(name).levels, table.column_values(name)
    if levels is None:
        return values
    if table.column(name).kind == "category" and len(levels) <= MOST_ORDERED:
        ranks = np.asarray(level_order(table.column(name)).ranks)
    else:
        words = [_DIGITS.sub(lambda run: run[0].zfill(20), level.casefold()) for level in levels]
        ranks = np.argsort(sorted(range(len(words)), key=words.__getitem__)).astype(np.int32)
    return np.append(ranks, np.nan)[np.nan_to_num(values, nan=len(levels)).astype(np.intp)]
