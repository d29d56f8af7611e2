"""How well each column follows the graph: the answer to "what should I colour by?"."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mapperlab.core.analysis.contents.embeddings import embedding_coordinates
from mapperlab.core.analysis.explain.columns import comparable_columns
from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.parallel.job import map_tasks
from mapperlab.core.data.sparse_values import SparseValues, Values
from mapperlab.core.data.table import Table
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import method_of

_BLOCK_CELLS = 1 << 20


class Following(NamedTuple):
    """`score` is 1 if rows that lie together agree exactly, and near 0 if the column is noise."""

    column: str
    score: float
    circular: bool


class _Neighbourhoods(NamedTuple):
    """`joins @ holds` is neighbourhoods by `rows`. A row's weight is shared among its holders."""

    rows: Indices
    holds: Any
    joins: Any
    weights: Floats

    def sums(self, values: Any) -> Any:
        return self.joins @ (self.holds @ values)


def rank_columns(
    table: Table, graph: Graph, circular: Collection[str] = (), measured: Collection[str] = ()
) -> list[Following]:
    """Score 1 − (variation within nodes) / (variation overall), the best first.

    Variation is the unbiased variance, or for categories the chance that two rows differ.
    The score shrinks with the share of missing values. Constant columns are left out.
    """
    near = _neighbourhoods(graph)
    if not near.rows.size:
        return []
    positions, categorical = comparable_columns(table, embedding_coordinates(table), measured)
    shared, scores, is_plain = (table.values, near), np.empty(len(positions)), ~categorical
    if isinstance(values := table.values, SparseValues):
        slots, profile = values.slots[positions], table.profile
        # Where 0 is in a column's range, its sums of squares can be taken about 0.
        is_direct = (profile.missing == 0) & (profile.low <= 0) & (profile.high >= 0)
        is_direct = is_direct[positions] & (slots >= 0)
        blocks = _blocks(slots[is_direct], max(len(near.weights), len(near.rows) // 16))
        found = map_tasks(_score_entries, (values.matrix[near.rows].tocsc(), near), blocks)
        scores[is_direct], is_plain = np.concatenate([[], *found]), is_plain & ~is_direct
    blocks = _blocks(positions[is_plain], len(near.rows))
    scores[is_plain] = np.concatenate([[], *map_tasks(_score_numbers, shared, blocks)])
    scores[categorical] = map_tasks(_score_categories, shared, positions[categorical].tolist())
    built = frozenset(circular)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
    names = [table.columns[position].name for position in positions[order]]
    ranked = zip(names, scores[order].tolist(), strict=True)
    return [Following(name, score, name in built) for name, score in ranked]


def _blocks(columns: Indices, height: int) -> list[Indices]:
    width = max(4, _BLOCK_CELLS // height)
    return [columns[start : start + width] for start in range(0, len(columns), width)]


def _neighbourhoods(graph: Graph) -> _Neighbourhoods:
    """The nodes; or the edges, for Vietoris–Rips, whose nodes may be single rows."""
    holds = graph.memberships.matrix(graph.row_count).astype(float)
    joins = sparse.eye_array(graph.node_count, format="csr")
    if method_of(graph.settings).nodes_are_vertices:
        lone = np.setdiff1d(np.arange(graph.node_count), graph.edges)
        ends = joins[graph.edges[:, 0]] + joins[graph.edges[:, 1]]
        joins = sparse.vstack([ends, joins[lone]], format="csr")
    joins = joins[joins @ graph.memberships.sizes > 1]
    copies = holds.T @ joins.sum(axis=0)
    rows = np.flatnonzero(copies).astype(np.int32)
    holds = holds[:, rows]
    weights = joins @ (holds @ (1 / copies[rows])) / (joins @ holds.sum(axis=1))
    return _Neighbourhoods(rows, holds, joins, weights[:, None])


def _score_numbers(shared: tuple[Values, _Neighbourhoods], positions: Indices) -> Floats:
    values, near = shared
    block = values[np.ix_(near.rows, positions)]
    present = np.isfinite(block)
    low, high = np.fmin.reduce(block), np.fmax.reduce(block)
    with np.errstate(invalid="ignore", divide="ignore"):
        block -= low
        block /= high - low
        block[~present] = 0
        totals = present.sum(axis=0)
        counts = near.sums(np.ones((len(block), 1)) if present.all() else present.astype(float))
        squares = block**2
        within = near.sums(squares) - near.sums(block) ** 2 / counts
        overall = squares.sum(axis=0) - block.sum(axis=0) ** 2 / totals
    return _score(within, counts, overall, totals, near)


def _score_entries(shared: tuple[Any, _Neighbourhoods], columns: Indices) -> Floats:
    """The same for columns without blanks, from a sparse matrix of the rows in nodes."""
    matrix, near = shared
    block, total = matrix[:, columns].astype(np.float64), len(near.rows)
    low, high = block.min(axis=0).toarray(), block.max(axis=0).toarray()
    block.data /= np.repeat(np.where(low < high, high - low, np.inf), np.diff(block.indptr))
    squares, counts = block.power(2), near.sums(np.ones((total, 1)))
    within = near.sums(squares).toarray() - near.sums(block).toarray() ** 2 / counts
    overall = squares.sum(axis=0) - block.sum(axis=0) ** 2 / total
    return _score(within, counts, overall, np.array(total), near)


def _score_categories(shared: tuple[Values, _Neighbourhoods], position: int) -> float:
    """The sum of squares of a category's indicator columns is n − Σ tally² / n."""
    values, near = shared
    column = values[near.rows, position]
    present = np.flatnonzero(np.isfinite(column))
    if not present.size:
        return np.nan
    levels, codes, totals = np.unique(column[present], return_inverse=True, return_counts=True)
    shape = (len(column), len(levels))
    tallies = near.sums(sparse.csr_array((np.ones(len(codes)), (present, codes)), shape))
    counts = tallies.sum(axis=1)[:, None]
    within = counts - tallies.power(2).sum(axis=1)[:, None] / np.maximum(counts, 1)
    overall = len(codes) - (totals @ totals) / len(codes)
    return float(_score(within, counts, overall, np.array(len(codes)), near)[0])


def _score(
    within: Floats, counts: Floats, overall: Any, totals: Any, near: _Neighbourhoods
) -> Floats:
    """`within` and `overall` are sums of squares over `counts` and `totals` present values."""
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = np.where(counts > 1, near.weights * counts, 0)
        variation = np.where(counts > 1, within / (counts - 1), 0)
        judged = weights.sum(axis=0)
        score = 1 - (weights * variation).sum(axis=0) / judged * (totals - 1) / overall
    # A few values can agree with any graph by chance, so rows without one earn nothing.
    return np.where(overall > 0, score * judged / len(near.rows), np.nan)
