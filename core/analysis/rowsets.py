"""Sets of rows, and the short token in which the browser holds one for any worker to read."""

import base64
import zlib
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.topology.components import rows_of
from mapperlab.core.topology.graph import Graph

# Precedes a column that coloured the rows as they were picked. No column's name holds a tab.
COLOURED_BY = "color\t"


class Selection(NamedTuple):
    """Some rows, and the columns that they were `picked_by`, in which they differ by construction.

    Rows picked on a graph were picked by the columns that built it, whatever graph is on show
    later. Runs of columns are written `first..last`. `missed` are labels that Find did not find.
    """

    rows: Mask
    picked_by: set[str]
    missed: Sequence[str] = ()

    @property
    def token(self) -> str | None:
        return encode_rows(self.rows, self.picked_by)

    @classmethod
    def of(cls, token: str | None, row_count: int) -> Self:
        return cls(decode_rows(token, row_count), picking_columns(token))


def encode_rows(rows: Mask, picked_by: Collection[str] = ()) -> str | None:
    """A compressed bitmap, then the columns whose values chose the rows; None for no rows."""
    if not rows.any():
        return None
    bitmap = base64.urlsafe_b64encode(zlib.compress(np.packbits(rows).tobytes(), 1)).decode()
    return ",".join([bitmap, *map(quote, sorted(picked_by))])


def picking_columns(token: str | None) -> set[str]:
    return set(map(unquote, (token or "").split(",")[1:]))


def colouring_columns(picked_by: Collection[str]) -> set[str]:
    return {name.removeprefix(COLOURED_BY) for name in picked_by if name.startswith(COLOURED_BY)}


def decode_rows(token: str | None, row_count: int) -> Mask:
    if not token:
        return np.zeros(row_count, np.bool_)
    length = -(-row_count // 8)
    try:
        packed = base64.urlsafe_b64decode(token.partition(",")[0])
        # Bounded, so that a forged token cannot inflate into all the memory there is.
        bitmap = zlib.decompressobj().decompress(packed, length + 1)
    except (ValueError, zlib.error):
        bitmap = b""
    if len(bitmap) != length:
        raise SettingError("This selection was made on another table. Press Escape to clear it.")
    return np.unpackbits(np.frombuffer(bitmap, np.uint8), count=row_count).view(np.bool_)


def rows_of_nodes(graph: Graph, nodes: Sequence[int]) -> Mask:
    """`rows_of` as a mask, with a clear error for a node that the graph lacks."""
    for node in nodes:
        if not 0 <= node < graph.node_count:
            raise SettingError(f"The nodes are numbered 0 to {graph.node_count - 1}; got {node}.")
    return as_mask(rows_of(graph, np.unique(nodes)), graph.row_count)


def as_mask(rows: ArrayLike, row_count: int) -> Mask:
    """From row numbers, or from a true or false for each row."""
    given = np.asarray(rows)
    if given.dtype == np.bool_ and given.shape == (row_count,):
        return given
    if given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= row_count):
        raise SettingError(
            f"Rows are numbers from 0 to {row_count - 1}, or a true or false for each row."
        )
    mask = np.zeros(row_count, np.bool_)
    mask[given.astype(np.intp)] = True
    return mask


def selected_shares(graph: Graph, rows: Mask) -> Floats:
    """For each node, the share of its rows that are in the set."""
    nodes = graph.memberships
    held = np.diff(np.searchsorted(np.flatnonzero(rows.take(nodes.members)), nodes.offsets))
    return held / np.maximum(nodes.sizes, 1)
