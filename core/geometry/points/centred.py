"""A sparse matrix less a row of centres, which would fill it if they were subtracted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint, map_tasks
from mapperlab.core.data.sparse_values import Csr

_BLOCK_CELLS = 5_000_000
_TASKS = 2


@dataclass(frozen=True, eq=False)
class Centred:
    """Stands for `matrix - centre`, in the few operations that principal components need."""

    matrix: Csr
    centre: Floats
    # So that NumPy leaves `array @ centred` to this class.
    __array_ufunc__ = None

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.centre)

    def __sub__(self, row: Floats) -> Self:
        return replace(self, centre=self.centre + row)

    def __matmul__(self, columns: Floats) -> Floats:
        return np.asarray(self.matrix @ columns - self.centre @ columns)

    def __rmatmul__(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self.matrix - np.outer(rows.sum(axis=1), self.centre))

    def dense(self, out: Floats | None = None) -> Floats:
        values: Floats = self.matrix.toarray(out=out)
        values -= self.centre
        return values

    def dense_blocks(self, by_columns: bool = False, share: slice = np.s_[:]) -> Iterator[Floats]:
        """Runs of rows or, transposed, of columns: all of them, or the `share` of one task."""
        length, width = self.shape[::-1] if by_columns else self.shape
        for span in runs(length, _BLOCK_CELLS // width)[share]:
            checkpoint()
            if by_columns:
                yield Centred(self.matrix[:, span], self.centre[span]).dense().T
            else:
                yield Centred(self.matrix[span], self.centre).dense()

    def products(self, of_rows: bool) -> Floats:
        """The inner products among the rows, or among the columns."""
        first, *others = map_tasks(_products, (self, of_rows), range(_TASKS))
        return sum(others, first)


def runs(count: int, step: int) -> list[slice]:
    return [slice(start, start + max(step, 1)) for start in range(0, count, max(step, 1))]


def _products(shared: tuple[Centred, bool], task: int) -> Floats:
    """From dense blocks, which BLAS multiplies sooner than SciPy does their entries."""
    centred, of_rows = shared
    total = np.zeros((centred.shape[0 if of_rows else 1],) * 2)
    for block in centred.dense_blocks(of_rows, np.s_[task::_TASKS]):
        total += block.T @ block
    return total
