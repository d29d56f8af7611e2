"""Prepared rows that are still sparse, because their centring is put off."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.data.sparse_values import Csr

_BLOCK_CELLS = 1 << 22
_TASKS = 2


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Stands for `matrix - centre`, in the few operations that principal components need."""

    matrix: Csr
    centre: Floats
    # So that NumPy leaves `array @ rows` to this class.
    __array_ufunc__ = None

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.centre)

    @property
    def nbytes(self) -> int:
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, matrix=self.matrix[rows])

    def __sub__(self, row: Floats) -> Self:
        return replace(self, centre=self.centre + row)

    def __matmul__(self, columns: Floats) -> Floats:
        return np.asarray(self.matrix @ columns - self.centre @ columns)

    def __rmatmul__(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self.matrix - np.outer(rows.sum(axis=1), self.centre))

    def dense(self) -> Floats:
        values: Floats = self.matrix.toarray()
        values -= self.centre
        return values

    def centred(self) -> tuple[Self, Floats, float, float]:
        """About their mean and in a unit near their size; the mean, unit and sum of squares."""
        from mapperlab.core.data.sparse_loops import column_ranges, column_variances

        _, low, high = column_ranges(self.matrix)
        unit = unit_of(high - low)
        matrix = self.matrix / unit
        means, variances = column_variances(matrix)
        # A constant column has exactly its own value as mean.
        means = np.where(low < high, means, low / unit)
        total = float(variances[low < high].sum() * len(self))
        return replace(self, matrix=matrix, centre=means), means * unit - self.centre, unit, total

    def spans(self, axis: int = 0) -> list[slice]:
        """Runs of rows, or of columns, that are small enough to be made dense."""
        step = max(_BLOCK_CELLS // self.shape[1 - axis], 1)
        return [slice(start, start + step) for start in range(0, self.shape[axis], step)]

    def products(self, of_rows: bool) -> Floats:
        """The inner products among the rows, or among the columns."""
        spans = self.spans(axis=int(of_rows))
        shares = [spans[first::_TASKS] for first in range(_TASKS)]
        first, *others = map_tasks(_products, (self, of_rows), shares)
        return sum(others, first)


def _products(shared: tuple[SparseRows, bool], spans: list[slice]) -> Floats:
    """From dense blocks, which BLAS multiplies sooner than SciPy does their entries."""
    rows, of_rows = shared
    total = np.zeros((rows.shape[0 if of_rows else 1],) * 2)
    for span in spans:
        if of_rows:
            block = SparseRows(rows.matrix[:, span], rows.centre[span]).dense().T
        else:
            block = rows[span].dense()
        total += block.T @ block
    return total
