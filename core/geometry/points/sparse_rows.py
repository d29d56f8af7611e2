"""The prepared rows of a large sparse table. They are worked out a block at a time, when needed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.data.sparse_loops import column_variances, row_totals, sparse_block
from mapperlab.core.data.sparse_values import Csr
from mapperlab.core.geometry.points.centred import Centred, runs
from mapperlab.core.geometry.points.transforms import logarithms

_BLOCK_ENTRIES = 1 << 19
# A block has at least so many entries for each column, or its sums would outweigh it.
_ENTRIES_TO_A_COLUMN = 32
_LABEL = "Preparing the columns"


@dataclass(frozen=True, eq=False)
class SparseRows:
    """The `rows` and `columns` of a table's own `matrix`, and the steps that prepare them.

    Each row is divided by its entry of `divisors`. With `has_zeros`, logarithms are then taken as
    the log transform takes them. With `scaling`, its centres and spreads are applied last.
    """

    matrix: Csr
    rows: Indices
    columns: Indices
    divisors: Floats
    has_zeros: Mask | None = None
    scaling: tuple[Floats, Floats] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def __getitem__(self, part: slice | Indices) -> Centred:
        block = sparse_block(self.matrix, self.rows[part], self.columns, self.divisors[part])
        if self.has_zeros is not None and self.has_zeros.all():
            np.log1p(block.data, out=block.data)
        elif self.has_zeros is not None:
            logarithms(block.data, self.has_zeros[block.indices])
        if self.scaling is None:
            return Centred(block, np.zeros(len(self.columns)))
        centres, spreads = self.scaling
        block.data /= spreads[block.indices]
        return Centred(block, centres / spreads)

    def in_rows(self, kept: Indices | Mask) -> Self:
        return replace(self, rows=self.rows[kept], divisors=self.divisors[kept])

    def in_columns(self, kept: Mask) -> Self:
        """Before any scaling."""
        has_zeros = None if self.has_zeros is None else self.has_zeros[kept]
        return replace(self, columns=self.columns[kept], has_zeros=has_zeros)

    def totals(self) -> Floats:
        """Of each row's cells, before any step."""
        return row_totals(self.matrix, self.rows, self.columns)

    def moments(self) -> tuple[Floats, Floats]:
        """Each column's mean and variance, before any scaling."""
        spans = self.spans()
        means, within = np.stack(map_tasks(_moments, self, spans, _LABEL), axis=1)
        shares = np.array([len(self.rows[span]) for span in spans]) / len(self)
        # From the first block's, so that a constant column has exactly its own value as mean.
        mean = means[0] + shares @ (means - means[0])
        return mean, shares @ (within + (means - mean) ** 2)

    def spans(self) -> list[slice]:
        """Runs of rows that depend on the table alone, so that sums never depend on the cores."""
        entries = max(_BLOCK_ENTRIES, _ENTRIES_TO_A_COLUMN * self.matrix.shape[1])
        return runs(len(self), entries * self.matrix.shape[0] // max(self.matrix.nnz, 1))

    def dense(self) -> Floats:
        values = np.empty(self.shape)
        for span in self.spans():
            self[span].dense(values[span])
        return values


def _moments(rows: SparseRows, span: slice) -> tuple[Floats, Floats]:
    return column_variances(rows[span].matrix)
