"""The moves of a series between overlapping nodes, and whether they have a direction.

A *visit* is a run of consecutive rows in one node. A *handover* leads from a visit to one that
starts later, without a gap, and ends later. A series that wavers between two nodes hands over
back and forth, and makes one *move* if it leaves the pair by the other node than it came in by.
Reversing that stay reverses the move, so under shuffled times each move is the toss of a coin.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapperlab.core.analysis.explain.significance import benjamini_hochberg
from mapperlab.core.base.arrays import Counts, Floats, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_HANDOVERS = 20_000_000
# From this many moves on, the sign test is taken to reach every p-value.
_MANY_MOVES = 30


class Flows(NamedTuple):
    """For each of the (m, 2) `pairs` of nodes, the moves `forward` and the fewer moves `back`.

    `q` is the false discovery rate at which the pair has a direction.
    """

    pairs: Indices
    forward: Counts
    back: Counts
    q: Floats


class _Visits(NamedTuple):
    """In the order of the nodes, then of time. Times are `node * span + position`."""

    first: Counts
    last: Counts
    span: int


def flows_of(steps: "csr_array") -> Flows:
    """`steps` is rows by nodes, in time order, with an empty row after each series."""
    from scipy.special import nbdtrc

    node_count = steps.shape[1]
    visits, leaving, entered = _handovers(steps)
    leaving, entered = _moves(visits, leaving, entered, node_count)
    source, target = visits.first[leaving] // visits.span, visits.first[entered] // visits.span
    keys, pair = np.unique(_pair_keys(source, target, node_count), return_inverse=True)
    total, rising = np.bincount(pair), np.bincount(pair, source < target).astype(np.int64)
    back = np.minimum(rising, total - rising)
    pairs = np.column_stack(np.divmod(keys, node_count)).astype(np.int32)
    pairs[back == rising] = pairs[back == rising, ::-1]

    # A slow series makes too few moves for the sign test, but lingers in each node. Under shuffled
    # times, one more row in the first node and one more in the second has a chance of at most 1/4.
    agree = back[pair] == 0
    extra = _lingering(visits, leaving[agree], entered[agree])
    lingered = np.bincount(pair[agree], extra, len(keys)).astype(np.int64)
    slow, some = np.ones(len(keys)), lingered > 0
    slow[some] = _sign_test(back[some], total[some]) * nbdtrc(lingered[some] - 1, total[some], 0.75)
    q = np.minimum(_sign_test_rates(back, total), benjamini_hochberg(slow))
    return Flows(pairs, total - back, back, q)


def _sign_test(back: Counts, total: Counts | int) -> Floats:
    from scipy.special import bdtr

    return np.asarray(np.minimum(2 * bdtr(back, total, 0.5), 1.0))


def _sign_test_rates(back: Counts, total: Counts) -> Floats:
    """Benjamini–Hochberg for discrete tests: a pair adds to the expected false discoveries only
    the largest p-value below the threshold that its count of moves can reach."""
    levels, level_of, counts = np.unique(
        _sign_test(back, total), return_inverse=True, return_counts=True
    )
    expected = levels * np.count_nonzero(total >= _MANY_MOVES)
    for moves, pairs in enumerate(np.bincount(total[total < _MANY_MOVES])):
        reachable = np.append(0, _sign_test(np.arange(moves // 2 + 1), moves))
        expected += pairs * reachable[reachable.searchsorted(levels, "right") - 1]
    rates = expected / counts.cumsum()
    return np.asarray(np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)[level_of])


def _handovers(steps: "csr_array") -> tuple[_Visits, Counts, Counts]:
    """The visits, and the two visits of each handover."""
    from scipy.sparse import csc_array

    span, by_node = steps.shape[0], Groups.of_matrix(steps.T)
    times = by_node.owners.astype(np.int64) * span + by_node.members
    starts = np.diff(times, prepend=-2) > 1
    visits = _Visits(times[starts], times[np.roll(starts, -1)], span)
    visit_at = csc_array((starts.cumsum(), by_node.members, by_node.offsets), steps.shape).tocsr()
    following = visits.last % span + 1
    counts = np.diff(visit_at.indptr)[following]
    if counts.sum() > MOST_HANDOVERS:
        raise LimitError(
            f"The rows pass between nodes more than {MOST_HANDOVERS:,} times, too many to follow."
            " Use less overlap, or fewer nodes."
        )
    leaving, entered = np.repeat(np.arange(len(counts)), counts), visit_at[following].data - 1
    began = visits.first % span
    is_later = began[entered] > began[leaving]
    return visits, leaving[is_later], entered[is_later]


def _moves(
    visits: _Visits, leaving: Counts, entered: Counts, node_count: int
) -> tuple[Counts, Counts]:
    """The first and the last visit of each stay in two nodes that has an odd count of handovers."""
    nodes, ended = visits.first // visits.span, visits.last % visits.span
    keys = _pair_keys(nodes[leaving], nodes[entered], node_count)
    order = np.argsort(keys * visits.span + ended[leaving])
    keys, leaving, entered = keys[order], leaving[order], entered[order]
    begins = (keys != np.roll(keys, 1)) | (leaving != np.roll(entered, 1))
    first, last = np.flatnonzero(begins), np.flatnonzero(np.roll(begins, -1))
    is_odd = (last - first) % 2 == 0
    return leaving[first[is_odd]], entered[last[is_odd]]


def _lingering(visits: _Visits, leaving: Counts, entered: Counts) -> Counts:
    """The rows beyond one that a move starts with outside its target, and ends with outside its
    source: the smaller of the two counts."""
    start, end = visits.first[leaving], visits.last[entered]
    shift = (end // visits.span - start // visits.span) * visits.span
    arrival = visits.first[visits.first.searchsorted(start + shift)]
    departure = visits.last[visits.last.searchsorted(end - shift, "right") - 1]
    return np.asarray(np.minimum(arrival - shift - start, end - shift - departure).clip(1) - 1)


def _pair_keys(one: Counts, other: Counts, node_count: int) -> Counts:
    return np.asarray(np.minimum(one, other) * node_count + np.maximum(one, other))
