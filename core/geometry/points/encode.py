"""Categories as coordinates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.data.table import Column

MAX_ENCODED_CELLS = 100_000_000


def levels_in(values: Floats, columns: Sequence[Column]) -> tuple[Indices, ...]:
    """For each column, the codes that get a coordinate: those that occur, or a switch's "yes"."""

    def codes(column: Column, cells: Floats) -> ArrayLike:
        if column.levels is None:
            return []
        return [1] if _is_switch(column.levels) else np.unique(cells)

    return tuple(np.asarray(each, np.int32) for each in map(codes, columns, values.T))


def one_hot(
    values: Floats, columns: Sequence[Column], levels: Sequence[Indices]
) -> tuple[Floats, tuple[str, ...]]:
    """Each column of codes becomes a 0 or 1 for each of its `levels`. Returns their names too."""
    names: list[str] = []
    placed: list[tuple[int | np.ndarray, np.ndarray]] = []
    for column, cells, codes in zip(columns, values.T, levels, strict=True):
        if column.levels is None:
            placed.append((len(names), cells))
            names.append(column.name)
            continue
        if len(codes) > 1 and len(values) * (len(names) + len(codes)) > MAX_ENCODED_CELLS:
            raise LimitError(
                f"{column.name!r} has {len(codes):,} different values; a coordinate for each would"
                f" pass the limit of {MAX_ENCODED_CELLS:,} cells. Choose other columns, or the"
                " hamming metric, which compares categories as they are."
            )
        numbers = codes.searchsorted(cells).clip(max=len(codes) - 1)
        placed.append((len(names) + numbers, codes[numbers] == cells))
        names.extend(f"{column.name} = {column.levels[code]}" for code in codes)
    encoded, rows = np.zeros((len(values), len(names))), np.arange(len(values))
    for targets, content in placed:
        encoded[rows, targets] = content
    return encoded, tuple(names)


def _is_switch(levels: Sequence[str]) -> bool:
    """Its codes are 0 and 1 already, and under jaccard a shared "no" must not count."""
    switches = (["false", "true"], ["no", "yes"], ["n", "y"], ["absent", "present"])
    return len(levels) == 2 and [level.lower() for level in levels] in switches
