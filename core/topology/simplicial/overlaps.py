"""Which groups hold the same members: the simplices of a nerve.

Kernels allocate nothing. One that fills a buffer returns when it is full, and is called again
with a larger one.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import checkpoint

# A trie entry is a set of groups: its parent's set and one more. Entry 0 is the empty set.
_PARENT, _GROUP, _DEPTH, _CHILD, _TALLY = range(5)
_FIRST_CAPACITY = 1024
MAX_OVERLAPS = 50_000_000
_CLIMBS_AT_ONCE = 32


class Overlaps(NamedTuple):
    """Exactly `tallies[i]` members lie in the groups `simplices.group(i)` and in no other."""

    simplices: Groups
    tallies: Indices
    unplaced: Mask


def find_overlaps(batches: Iterable[Groups], member_count: int, fewest: int) -> Overlaps:
    """The distinct sets of at least `fewest` groups that hold a member, in one pass over them.

    Groups are numbered on from batch to batch, so they need never be in memory together.
    """
    entry_of = np.zeros(member_count, np.int32)
    trie = np.zeros((_FIRST_CAPACITY, 5), np.int32)
    first, used = 0, 1
    for groups in batches:
        done, used = _refine(*groups, first, entry_of, trie, 0, used)
        while done < groups.group_count:
            checkpoint()
            if used > MAX_OVERLAPS:
                raise LimitError(
                    "The nodes overlap in too many ways. Lower overlap, or use fewer landmarks."
                )
            trie = enlarged(trie, used, min(4 * len(trie), 2 * MAX_OVERLAPS))
            done, used = _refine(*groups, first, entry_of, trie, done, used)
        first += done
    (entries,) = ((trie[:used, _DEPTH] >= fewest) & (trie[:used, _TALLY] > 0)).nonzero()
    found = trie.take(entries, axis=0)
    offsets = offsets_of(found[:, _DEPTH])
    simplices = Groups(offsets, np.empty(offsets[-1], np.int32))
    _write_simplices(trie, entries.copy(), simplices.offsets, simplices.members)
    return Overlaps(simplices, found[:, _TALLY].copy(), entry_of == 0)


def transposed(groups: Groups, member_count: int) -> Groups:
    """For each member, the groups that hold it."""
    offsets = np.zeros(member_count + 2, np.int64)
    owners = np.empty(len(groups.members), np.int32)
    _transpose(groups.offsets, groups.members, offsets, owners)
    return Groups(offsets[:-1], owners)


def labelled_groups(labels: Indices, count: int) -> Groups:
    """Group `i` holds the positions at which `labels` is `i`."""
    return transposed(rows_as_groups(labels[:, None]), count)


def edge_keys(edges: Indices) -> Counts:
    """One number for each pair, in the pairs' own order."""
    return edges[:, 0].astype(np.int64) << 32 | edges[:, 1]


def keyed_edges(keys: Counts) -> Indices:
    edges = np.empty((len(keys), 2), np.int32)
    edges[:, 0], edges[:, 1] = keys >> 32, keys & 0xFFFFFFFF
    return edges


def rows_as_groups(rows: Indices) -> Groups:
    return Groups(np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1], rows.ravel())


def offsets_of(sizes: Indices | Counts) -> Counts:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def enlarged(buffer: Indices, used: int, capacity: int) -> Indices:
    larger = np.zeros((capacity, *buffer.shape[1:]), np.int32)
    larger[:used] = buffer[:used]
    return larger


@bare_kernel
def _refine(
    offsets: Counts,
    members: Indices,
    first: int,
    entry_of: Indices,
    trie: Indices,
    done: int,
    used: int,
) -> tuple[int, int]:
    for group in range(done, len(offsets) - 1):
        first_new = used
        capacity = len(trie) - used
        if capacity < used and capacity < offsets[group + 1] - offsets[group]:
            return group, used
        for at in range(offsets[group], offsets[group + 1]):
            member = np.uint32(members[at])
            entry = np.uint32(entry_of[member])
            if trie[entry, _CHILD] < first_new:
                trie[entry, _CHILD] = used
                trie[used, _PARENT] = entry
                trie[used, _GROUP] = first + group
                trie[used, _DEPTH] = trie[entry, _DEPTH] + 1
                used += 1
            child = np.uint32(trie[entry, _CHILD])
            entry_of[member] = child
            trie[child, _TALLY] += 1
        for new in range(first_new, used):
            trie[trie[new, _PARENT], _TALLY] -= trie[new, _TALLY]
    return len(offsets) - 1, used


@bare_kernel
def _write_simplices(trie: Indices, entries: Counts, offsets: Counts, groups: Indices) -> None:
    """Climb from several entries in turn, so that their waits for memory overlap."""
    for start in range(0, len(entries), _CLIMBS_AT_ONCE):
        step, climbing = 0, True
        while climbing:
            step, climbing = step + 1, False
            for number in range(start, min(start + _CLIMBS_AT_ONCE, len(entries))):
                at = offsets[number + 1] - step
                if at >= offsets[number]:
                    groups[at] = trie[entries[number], _GROUP]
                    entries[number] = trie[entries[number], _PARENT]
                    climbing = True


@bare_kernel
def _transpose(offsets: Counts, members: Indices, starts: Counts, owners: Indices) -> None:
    for at in range(len(members)):
        starts[members[at] + 2] += 1
    for at in range(2, len(starts)):
        starts[at] += starts[at - 1]
    for group in range(len(offsets) - 1):
        for at in range(offsets[group], offsets[group + 1]):
            owners[starts[members[at] + 1]] = group
            starts[members[at] + 1] += 1
