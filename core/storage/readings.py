"""How a shared view's file was read, so that a later reader can be held to it."""

import json
import zlib
from typing import Any, TypeAlias

import numpy as np

from mapperlab.core.table.model import Table
from mapperlab.core.table.options import ReadOptions

# JSON: `rows`, `columns` as pairs of name and kind, `sums` and `options`.
Reading: TypeAlias = dict[str, Any]
_BLOCK_CELLS = 2**20
_WORDS_SAMPLED = 500


def reading_of(table: Table) -> Reading:
    """Its `options` spell out what the reader was told, and what it told from the file."""
    found = {name: v for name, v in table.reading.items() if name in ReadOptions.model_fields}
    return {
        "rows": table.row_count,
        "columns": [[column.name, column.kind] for column in table.columns],
        "sums": _weighted_sums(table),
        "options": {**found, **table.overrides},
    }


def are_alike(first: Reading, second: Reading) -> bool:
    """To within the last digits, in which machines differ."""
    return all(first[part] == second[part] for part in ("rows", "columns")) and np.allclose(
        first["sums"], second["sums"], rtol=1e-9, atol=1e-6, equal_nan=True
    )


def options_to_repeat(reading: Reading) -> ReadOptions:
    """Those that leave the reader as little as possible to decide."""
    kinds = [f"{name}={kind}" for name, kind in reading["columns"]]
    return ReadOptions.parse(reading["options"] | {"kind": kinds})


def _weighted_sums(table: Table) -> list[float]:
    """Weighted by the row's place, so that rows which have changed places are noticed."""
    weights, sums = np.linspace(1, 2, table.row_count), np.zeros(len(table.columns))
    step = max(1, _BLOCK_CELLS // len(sums))
    with np.errstate(over="ignore", invalid="ignore"):
        for first in range(0, table.row_count, step):
            block = slice(first, first + step)
            sums += np.nansum(weights[block, np.newaxis] * table.values[block], axis=0)
    # Words count by their text, because their codes depend on how the levels are ordered.
    rows = range(0, table.row_count, table.row_count // _WORDS_SAMPLED + 1)
    for place, column in enumerate(table.columns):
        if column.levels is not None:
            sums[place] = zlib.crc32(json.dumps(table.cells(column.name, rows)).encode())
    return list(map(float, sums))
