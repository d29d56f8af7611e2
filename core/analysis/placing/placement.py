"""The result of putting new rows on a graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.wording import counted
from mapperlab.core.data.table import Table
from mapperlab.core.topology.graph import DROPPED_BECAUSE, Fate

if TYPE_CHECKING:
    import pandas
    from scipy.sparse import csr_array

# A new row may meet any fate of the table's own rows, and two more.
FATES = {
    name: number
    for number, name in enumerate([*Fate.__members__, "FAR_FROM_EVERY_ROW", "BEYOND_THE_TRANSFORM"])
}
REASONS = [None, *DROPPED_BECAUSE.values(), "far from every row", "beyond the transform"]


@dataclass(frozen=True, eq=False, repr=False)
class Placement(Sequence[list[int]]):
    """For each new row, the list of the nodes that it falls in; empty if it fits nowhere.

    Attributes
    ----------
    membership : scipy.sparse.csr_array
        New rows by nodes, with 1 where the row falls in the node.
    counts : array
        The new rows in each node.
    unplaced, reasons : array, list
        The rows that fit nowhere; and for each row why it does not, or None.
    nearest, distances : arrays
        Each row's nearest row of the graph's table, or -1, and the distance to it, or NaN.
    reach : float
        The distance beyond which a row is far from every row.
    notes : tuple of str
        What was assumed about the new rows.
    """

    membership: "csr_array"
    fates: NDArray[np.uint8]
    nearest: Indices
    distances: Floats
    reach: float
    table: Table
    notes: tuple[str, ...] = ()
    labels: Any = field(default=None, kw_only=True)

    def __len__(self) -> int:
        return len(self.fates)

    def __getitem__(self, row: Any) -> Any:
        return self.nodes[row]

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.nodes)

    @cached_property
    def nodes(self) -> list[list[int]]:
        nodes, ends = self.membership.indices.tolist(), self.membership.indptr.tolist()
        return [nodes[start:stop] for start, stop in pairwise(ends)]

    @property
    def counts(self) -> Counts:
        return np.bincount(self.membership.indices, minlength=self.membership.shape[1])

    @property
    def unplaced(self) -> Indices:
        return np.flatnonzero(self.fates).astype(np.int32)

    @property
    def reasons(self) -> list[str | None]:
        return [REASONS[fate] for fate in self.fates.tolist()]

    @property
    def summary(self) -> str:
        tally = np.bincount(self.fates)
        text = f"Placed {tally[0]:,} of {counted(len(self), 'new row')}."
        causes = [f"{tally[fate]:,} {REASONS[fate]}" for fate in np.flatnonzero(tally) if fate]
        return f"{text} Fit nowhere: {', '.join(causes)}." if causes else text

    def to_pandas(self) -> "pandas.DataFrame":
        """Each new row's `nodes`, why it is `unplaced`, and its `nearest_row` and `distance`."""
        import pandas

        columns = {
            "nodes": self.nodes,
            "unplaced": pandas.Categorical.from_codes(self.fates.astype(np.int8) - 1, REASONS[1:]),
            "nearest_row": pandas.arrays.IntegerArray(self.nearest, self.nearest < 0),
            "distance": self.distances,
        }
        return pandas.DataFrame(columns, self.labels)

    def __repr__(self) -> str:
        return f"<Placement: {self.summary}>"
