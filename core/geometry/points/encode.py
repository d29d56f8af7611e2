"""Categories as coordinates."""

from collections.abc import Sequence

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import LimitError
from mapperlab.core.data.table import Column

MAX_ENCODED_CELLS = 100_000_000


def one_hot(values: Floats, columns: Sequence[Column]) -> tuple[Floats, tuple[str, ...]]:
    """Each column of codes becomes a 0 or 1 for each level that occurs. Returns their names too."""
    names: list[str] = []
    placed: list[tuple[int | np.ndarray, float | np.ndarray]] = []
    for column, cells in zip(columns, values.T, strict=True):
        if column.levels is None or _is_switch(column.levels):
            placed.append((len(names), cells))
            names.append(f"{column.name} = {column.levels[1]}" if column.levels else column.name)
            continue
        codes, numbers = np.unique(cells.astype(np.intp), return_inverse=True)
        if len(values) * (len(names) + len(codes)) > MAX_ENCODED_CELLS:
            raise LimitError(
                f"{column.name!r} has {len(codes):,} different values; a coordinate for each would"
                f" pass the limit of {MAX_ENCODED_CELLS:,} cells. Choose other columns, or the"
                " hamming metric, which compares categories as they are."
            )
        placed.append((len(names) + numbers, 1.0))
        names.extend(f"{column.name} = {column.levels[code]}" for code in codes)
    encoded, rows = np.zeros((len(values), len(names))), np.arange(len(values))
    for targets, content in placed:
        encoded[rows, targets] = content
    return encoded, tuple(names)


def _is_switch(levels: Sequence[str]) -> bool:
    """Its codes are 0 and 1 already, and under jaccard a shared "no" must not count."""
    switches = (["false", "true"], ["no", "yes"], ["n", "y"], ["absent", "present"])
    return len(levels) == 2 and [level.lower() for level in levels] in switches
