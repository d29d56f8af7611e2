"""The cells of a table whose measurements are stored without their zeros."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.base.records import Record
from mapperlab.core.data.limits import check_dense, check_matrix

# A SciPy CSR array with sorted 32-bit indices, none of them repeated.
Csr: TypeAlias = Any
_WHOLE_IN_SINGLE_PRECISION = 2**24


@dataclass(frozen=True, eq=False)
class SparseValues:
    """Indexed like an array of rows by columns, it gives that part as a dense array.

    Column `j` is column `slots[j]` of `matrix` or, if that is negative, `~slots[j]` of `dense`.
    """

    matrix: Csr
    dense: Floats
    slots: Indices

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """A copy of any SciPy sparse matrix, with NaN for infinity. Stored zeros stay stored."""
        from scipy import sparse

        check_matrix(matrix.shape[0], matrix.shape[1], matrix.nnz)
        rows = sparse.csr_array(matrix)
        is_shared = matrix.format == "csr"
        kinds = (
            (rows.data, _exact_type(rows.data)),
            (rows.indices, np.int32),
            (rows.indptr, np.int32),
        )
        # Side by side, because filling fresh memory is much of a first graph's time.
        parts = Threads().map(lambda x: x[0].astype(x[1], copy=is_shared), kinds, lambda _: None)
        own = sparse.csr_array(tuple(parts), shape=rows.shape)
        own.sum_duplicates()
        if not np.isfinite([own.data.min(initial=0), own.data.max(initial=0)]).all():
            own.data[np.isinf(own.data)] = np.nan
        return cls(own, np.empty((own.shape[0], 0)), np.arange(own.shape[1], dtype=np.int32))

    def __len__(self) -> int:
        return len(self.dense)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.dense), len(self.slots)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self[:]

    def __getitem__(self, key: Any) -> Floats:
        """Two arrays select a block, and must be shaped as `numpy.ix_` shapes them."""
        from mapperlab.core.data.sparse_loops import dense_block  # Reading needs no compiler.

        row_key, column_key = key if isinstance(key, tuple) else (key, slice(None))
        if np.ndim(row_key) == np.ndim(column_key) == 1:
            raise IndexError("Select a block of a sparse table with numpy.ix_.")
        rows = np.arange(len(self), dtype=np.int32)[row_key]
        slots = self.slots[column_key]
        shape = [np.size(part) for part in (rows, slots) if np.ndim(part)]
        rows, slots = np.ravel(rows), np.ravel(slots)
        check_dense(len(rows), len(slots))
        block = dense_block(self.matrix, rows, slots)
        block[:, slots < 0] = self.dense[np.ix_(rows, ~slots[slots < 0])]
        return block.reshape(shape)[()]

    def absent(self, positions: Sequence[int]) -> Mask:
        """The cells of these columns that are 0 only because they are not stored."""
        marks = self.matrix.copy()
        marks.data[:] = 1
        marked = replace(self, matrix=marks, dense=np.ones_like(self.dense))
        return np.asarray(marked[:, positions] == 0)

    def weighted_sums(self, weights: Floats) -> Floats:
        """Of each column's cells that are not blank, with a weight for each row."""
        from mapperlab.core.data.sparse_loops import column_sums

        of_dense = np.nansum(weights[:, np.newaxis] * self.dense, axis=0)
        return self.in_order(column_sums(self.matrix, weights), of_dense)

    def in_order(self, of_matrix: np.ndarray, of_dense: np.ndarray) -> np.ndarray:
        """A value for each column, from those for the columns of the two parts."""
        return np.concatenate([of_matrix, of_dense[::-1]])[self.slots]

    def take(self, rows: Indices) -> Self:
        return replace(self, matrix=self.matrix[rows], dense=self.dense[rows])

    def spliced(self, start: int, stop: int, columns: Floats) -> Self:
        """With these dense columns in place of those from `start` to `stop`."""
        added = ~(self.dense.shape[1] + np.arange(columns.shape[1], dtype=np.int32))
        slots = np.concatenate([self.slots[:start], added, self.slots[stop:]])
        return replace(self, dense=np.hstack([self.dense, columns]), slots=slots)

    def to_record(self) -> Record:
        parts = {name: getattr(self.matrix, name) for name in ("data", "indices", "indptr")}
        return parts | {"width": self.matrix.shape[1], "dense": self.dense, "slots": self.slots}

    @classmethod
    def from_record(cls, record: Record) -> Self:
        from scipy import sparse

        parts = record["data"], record["indices"], record["indptr"]
        matrix = sparse.csr_array(parts, shape=(len(record["dense"]), record["width"]))
        return cls(matrix, record["dense"], record["slots"])


Values: TypeAlias = Floats | SparseValues


def spliced(values: Values, start: int, stop: int, columns: Floats) -> Values:
    """`values` with these columns in place of those from `start` to `stop`."""
    if isinstance(values, SparseValues):
        return values.spliced(start, stop, columns)
    return np.hstack([values[:, :start], columns, values[:, stop:]])


def _exact_type(data: np.ndarray) -> type:
    """Single precision, which saves a third of the memory, if it changes no value."""
    if data.dtype.kind in "iu":
        largest = max(int(data.max(initial=0)), -int(data.min(initial=0)))
        return np.float32 if largest <= _WHOLE_IN_SINGLE_PRECISION else np.float64
    return np.float32 if np.can_cast(data.dtype, np.float32) else np.float64
