"""Average linkage on a sparse graph of weights, by nearest-neighbour chains (Murtagh 1983)."""

from typing import TYPE_CHECKING

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.disjoint_set import find, unite
from mapperlab.core.base.kernel import bare_kernel, inlined

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Each group keeps its links as a linked list, from its first entry to its last.
_FIRST, _LAST, _ENTRY_TO, _CHAIN = range(4)
# A tie goes back down the chain, even if rounding has broken it, so that every chain ends.
_TIE = 1 + 1e-9


def merges(weights: "csr_array") -> Indices:
    """A member of each of the two groups that merge, the strongest merge first.

    The strength is the weight between two groups over the product of their sizes.
    """
    count, starts, stops = weights.shape[0], weights.indptr[:-1], weights.indptr[1:]
    following = np.arange(1, weights.nnz + 1, dtype=np.int32)
    following[stops[stops > starts] - 1] = -1
    state = np.full((4, count), -1, np.int32)
    state[_FIRST], state[_LAST] = np.where(stops > starts, starts, -1), stops - 1
    pairs, strengths = np.empty((count, 2), np.int32), np.empty(count)
    links = weights.indices.astype(np.int32), weights.data.copy(), following
    done = _follow_chains(*links, state, np.full(count, -1, np.int32), pairs, strengths)
    return pairs[np.argsort(-strengths[:done], kind="stable")]


@inlined
def _combine_links(
    group: int, ends: Indices, weights: Floats, following: Indices, state: Indices, parents: Indices
) -> None:
    """Leave one entry for each other group in this group's list."""
    entry, last = state[_FIRST, group], -1
    state[_FIRST, group] = -1
    while entry >= 0:
        other = ends[entry] = find(parents, np.int64(ends[entry]))  # type: ignore[arg-type]
        if state[_ENTRY_TO, other] >= 0:
            weights[state[_ENTRY_TO, other]] += weights[entry]
        elif other != group:
            if last < 0:
                state[_FIRST, group] = entry
            else:
                following[last] = entry
            state[_ENTRY_TO, other] = last = entry
        entry = following[entry]
    state[_LAST, group] = last
    if last >= 0:
        following[last] = -1


@bare_kernel
def _follow_chains(
    ends: Indices,
    weights: Floats,
    following: Indices,
    state: Indices,
    parents: Indices,
    pairs: Indices,
    strengths: Floats,
) -> int:
    done = 0
    for start in range(len(parents)):
        top = -1
        while top >= 0 or state[_FIRST, find(parents, start)] >= 0:
            if top < 0:
                top, state[_CHAIN, 0] = 0, find(parents, start)
            group, previous = np.int64(state[_CHAIN, top]), state[_CHAIN, top - 1] if top else -1
            _combine_links(group, ends, weights, following, state, parents)  # type: ignore[arg-type]
            best, partner, entry = 0.0, np.int64(-1), state[_FIRST, group]
            while entry >= 0:
                other = np.int64(ends[entry])
                strength = weights[entry] / (float(parents[group]) * parents[other])
                strength *= _TIE if other == previous else 1
                if strength > best:
                    best, partner = strength, other
                state[_ENTRY_TO, other], entry = -1, following[entry]
            if partner < 0:
                top -= 1
            elif partner != previous:
                top += 1
                state[_CHAIN, top] = partner
            else:
                unite(parents, group, partner)  # type: ignore[arg-type]
                root = find(parents, group)  # type: ignore[arg-type]
                following[state[_LAST, group]] = state[_FIRST, partner]
                state[_FIRST, root], state[_LAST, root] = (
                    state[_FIRST, group],
                    state[_LAST, partner],
                )
                pairs[done, 0], pairs[done, 1], strengths[done] = group, partner, best
                done, top = done + 1, top - 2
    return done
