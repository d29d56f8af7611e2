"""How a shared view's file was read, so that a later reader can be held to it."""

import json
import zlib
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.read_options import KEEP_OPTIONS, ReadOptions
from mapperlab.core.data.table import Table

# JSON: `rows`, `columns` as pairs of name and kind, `sums` and `options`.
Reading: TypeAlias = dict[str, Any]
_WORDS_SAMPLED = 500
_MOST_CODES = 6


def reading_of(table: Table) -> Reading:
    """Its `options` spell out what the reader was told, and what it told from the file."""
    found = {name: v for name, v in table.reading.items() if name in ReadOptions.model_fields}
    return {
        "rows": table.row_count,
        "columns": [[column.name, column.kind] for column in table.columns],
        "sums": _weighted_sums(table),
        # The `join_reading` that was found holds the one that was set.
        "options": {**found, **table.overrides, "join_reading": found.get("join_reading")},
    }


def are_alike(first: Reading, second: Reading) -> bool:
    has_same_shape = all(first[part] == second[part] for part in ("rows", "columns"))
    return has_same_shape and bool(_agree(first["sums"], second["sums"]).all())


def options_to_repeat(reading: Reading) -> ReadOptions:
    """Those that leave the reader as little as possible to decide."""
    kinds = [f"{name}={kind}" for name, kind in reading["columns"]]
    keep_all = dict.fromkeys(KEEP_OPTIONS, True)
    return ReadOptions.parse(keep_all | reading["options"] | {"kind": kinds})


def blanks_to_repeat(table: Table, reading: Reading) -> list[str]:
    """The codes such as -99 that `table` keeps and `reading` took for blanks, as COLUMN=CODE."""
    from mapperlab.core.data.columns.placeholders import are_codes  # polars is slow to import.

    if table.row_count != reading["rows"] or len(table.columns) != len(reading["sums"]):
        return []
    blanks = []
    for position in np.flatnonzero(~_agree(_weighted_sums(table), reading["sums"])):
        values = table.values[:, position]
        codes = np.unique(values[are_codes(values)])[:_MOST_CODES]
        for size in range(1, len(codes) + 1):
            for chosen in combinations(codes, size):
                kept = np.where(np.isin(values, chosen), 0, values)
                if _agree(np.nansum(_weights(table) * kept), reading["sums"][position]):
                    blanks += [f"{table.names[position]}={code}" for code in chosen]
    return blanks


def _agree(first: ArrayLike, second: ArrayLike) -> Mask:
    """To within the last digits, in which machines differ."""
    return np.isclose(first, second, rtol=1e-9, atol=1e-6, equal_nan=True)


def _weights(table: Table) -> Floats:
    return np.linspace(1, 2, table.row_count)


def _weighted_sums(table: Table) -> list[float]:
    """Weighted by the row's place, so that rows which have changed places are noticed."""
    sums = table.weighted_sums(_weights(table))
    # Words count by their text, because their codes depend on how the levels are ordered.
    rows = range(0, table.row_count, table.row_count // _WORDS_SAMPLED + 1)
    for place, column in enumerate(table.columns):
        if column.levels is not None:
            sums[place] = zlib.crc32(json.dumps(table.cells(column.name, rows)).encode())
    return list(map(float, sums))
