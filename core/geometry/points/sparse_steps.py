"""The transform, the variable columns and the scale of a large sparse table, on its entries alone.

Each gives what its namesake gives for a dense array, to within rounding.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.base.settings import Scale
from mapperlab.core.data.sparse_loops import column_ranges, column_variances, row_totals
from mapperlab.core.data.sparse_values import Csr
from mapperlab.core.geometry.points.sparse_rows import SparseRows
from mapperlab.core.geometry.points.transforms import logarithms

_BLOCK_ENTRIES = 1 << 19
_LABEL = "Preparing the columns"


@dataclass(frozen=True)
class Entries:
    """A matrix under a transform that keeps its zeros, which is applied a block at a time.

    Each row is divided by its entry of `divisors`. Then, with `has_zeros`, logarithms are taken:
    of 1 + x in the columns that it marks, and of x in the others.
    """

    matrix: Csr
    divisors: Floats
    has_zeros: Mask | None = None

    @classmethod
    def of(cls, matrix: Csr) -> Self:
        return cls(matrix, np.ones(matrix.shape[0]))

    def totals(self) -> Floats:
        return row_totals(self.matrix)

    def in_columns(self, kept: Mask) -> Self:
        has_zeros = None if self.has_zeros is None else self.has_zeros[kept]
        return replace(self, matrix=self.matrix[:, kept], has_zeros=has_zeros)

    def variances(self) -> Floats:
        """Those within the blocks, and those of the blocks' means."""
        spans = self._spans()
        means, within = np.stack(map_tasks(_variances, self, spans, _LABEL), axis=1)
        shares = np.diff(spans).ravel() / len(self.divisors)
        return np.asarray(shares @ (within + (means - shares @ means) ** 2))

    def transformed(self) -> Csr:
        """With values of its own, in double precision."""
        matrix, values = self.matrix, np.empty(self.matrix.nnz)
        for start, stop in self._spans():
            values[matrix.indptr[start] : matrix.indptr[stop]] = self.block(start, stop).data
        return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)

    def block(self, start: int, stop: int) -> Csr:
        starts = self.matrix.indptr[start : stop + 1]
        entries = slice(starts[0], starts[-1])
        values, columns = np.repeat(self.divisors[start:stop], np.diff(starts)), self.matrix.indices
        np.divide(self.matrix.data[entries], values, out=values)
        if self.has_zeros is not None and self.has_zeros.all():
            np.log1p(values, out=values)
        elif self.has_zeros is not None:
            logarithms(values[np.newaxis], self.has_zeros[columns[entries]])
        shape = stop - start, self.matrix.shape[1]
        return type(self.matrix)((values, columns[entries], starts - starts[0]), shape)

    def _spans(self) -> list[tuple[int, int]]:
        """Runs of rows that depend on the matrix alone, so that sums never depend on the cores."""
        # With more entries than columns, or the blocks' sums would outweigh the matrix.
        step = max(_BLOCK_ENTRIES, 32 * self.matrix.shape[1])
        starts = self.matrix.indptr.searchsorted(np.arange(0, self.matrix.nnz, step))
        return list(pairwise(np.unique([0, *starts, len(self.divisors)]).tolist()))


def _variances(entries: Entries, span: tuple[int, int]) -> tuple[Floats, Floats]:
    return column_variances(entries.block(*span))


def rescaled(matrix: Csr, scale: Scale) -> tuple[SparseRows, Floats, Floats]:
    """The rows, and the centres and spreads that were used. `matrix` is changed."""
    centres, spreads = np.zeros(matrix.shape[1]), np.ones(matrix.shape[1])
    if scale != "none":
        centres, variances = column_variances(matrix)
        _, low, high = column_ranges(matrix)
        spreads = np.where((low < high) & (variances > 0), np.sqrt(variances), np.inf)
        for start in range(0, matrix.nnz, _BLOCK_ENTRIES):
            block = slice(start, start + _BLOCK_ENTRIES)
            matrix.data[block] /= spreads[matrix.indices[block]]
    return SparseRows(matrix, centres / spreads), centres, spreads
