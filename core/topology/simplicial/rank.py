"""The rank, modulo 2, of relations that each tie three classes together.

Sparse elimination is quick where the relations are local, as on any shape of few dimensions. Among
the tangled ones of noise its vectors fill up. There a few classes are taken as given, the others
follow from them one relation at a time, and only the relations left over are eliminated, as bits.
"""

from contextlib import suppress

import numpy as np

from mapperlab.core.base.arrays import Counts, Indices, Mask
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.simplicial.overlaps import rows_as_groups, transposed
from mapperlab.core.topology.simplicial.span import Span

# Work is the leftover relations, times their greatest possible rank, times the words in each.
MOST_WORK = 60_000_000_000
_MOST_WORDS = 30_000_000
_WORK_BETWEEN_CHECKPOINTS = 100_000_000
_SPARSE_STEPS, _SPARSE_STEPS_PER_RELATION = 30_000_000, 200
_GIVEN = -1


def rank_of(relations: Groups, class_count: int, most_work: int) -> int:
    steps = _SPARSE_STEPS + _SPARSE_STEPS_PER_RELATION * relations.group_count
    with suppress(LimitError):
        return int(Span(class_count, steps).add(relations).sum())
    triples = relations.members.reshape(-1, 3)
    core = triples[_tangled(triples, class_count)]
    order, solved_by = _solving_order(core, class_count)
    leftover = np.delete(core, solved_by[solved_by != _GIVEN], axis=0)
    given = order[solved_by == _GIVEN]
    words = -(-len(given) // 64)
    size = len(leftover) * words
    if size > _MOST_WORDS or size * min(len(leftover), len(given)) > most_work:
        raise LimitError(
            "The triangles are too tangled to count the loops between them, as happens in noise of "
            "many dimensions. Choose a smaller or a larger radius, or fewer landmarks or intervals."
        )
    bits = np.empty((len(leftover), words), np.int64)
    for word in range(words):
        checkpoint("Counting loops")
        values, batch = np.zeros(class_count, np.int64), given[64 * word : 64 * word + 64]
        values[batch] = np.int64(1) << np.arange(len(batch))
        _substitute(core, order, solved_by, values)
        bits[:, word] = np.bitwise_xor.reduce(values[leftover.T])
    return len(triples) - len(leftover) + _dense_rank(bits)


def _tangled(triples: Indices, class_count: int) -> Mask:
    """A relation with a class of its own is independent. Setting it aside may free others."""
    degrees = np.bincount(triples.ravel(), minlength=class_count)
    owners = np.zeros(class_count, np.int64)
    np.bitwise_xor.at(owners, triples, np.arange(len(triples))[:, None])
    kept = np.ones(len(triples), np.bool_)
    _peel(triples, degrees, owners, kept, np.empty(class_count + 1, np.int64))
    return kept


@bare_kernel
def _peel(triples: Indices, degrees: Counts, owners: Counts, kept: Mask, stack: Counts) -> None:
    """`owners` is the XOR of each class's relations, and so its only one once its degree is 1."""
    for start in range(len(degrees)):
        stack[0], height = start, 1
        while height:
            height -= 1
            if degrees[stack[height]] == 1:
                relation = owners[stack[height]]
                kept[relation] = False
                for member in triples[relation]:
                    degrees[member] -= 1
                    owners[member] ^= relation
                    if degrees[member] == 1:
                        stack[height] = member
                        height += 1


def _solving_order(triples: Indices, class_count: int) -> tuple[Counts, Counts]:
    """The classes in turn, and for each the relation that gives it from earlier ones, if any."""
    stars = transposed(rows_as_groups(triples), class_count)
    # The classes that are in most relations decide most others, so they are given first.
    busiest = np.argsort(-stars.sizes, kind="stable")[: np.count_nonzero(stars.sizes)]
    order, solved_by = np.empty((2, len(busiest)), np.int64)
    unknowns = np.full(len(triples), 3, np.int8)
    _solve_in_turn(
        triples, *stars, busiest, unknowns, np.zeros(class_count, np.bool_), order, solved_by
    )
    return order, solved_by


@bare_kernel
def _solve_in_turn(
    triples: Indices,
    offsets: Counts,
    stars: Indices,
    busiest: Counts,
    unknowns: np.ndarray,
    known: Mask,
    order: Counts,
    solved_by: Counts,
) -> None:
    done = count = 0
    for given in busiest:
        if known[given]:
            continue
        known[given], order[count], solved_by[count] = True, given, _GIVEN
        count += 1
        while done < count:
            for relation in stars[offsets[order[done]] : offsets[order[done] + 1]]:
                unknowns[relation] -= 1
                if unknowns[relation] == 1:
                    for member in triples[relation]:
                        if not known[member]:
                            known[member], order[count], solved_by[count] = True, member, relation
                            count += 1
            done += 1


@bare_kernel
def _substitute(triples: Indices, order: Counts, solved_by: Counts, values: Counts) -> None:
    for at in range(len(order)):
        if solved_by[at] != _GIVEN:
            for member in triples[solved_by[at]]:
                if member != order[at]:
                    values[order[at]] ^= values[member]


def _dense_rank(bits: Counts) -> int:
    count, words = bits.shape
    pivots = np.full(64 * words, -1, np.int64)
    step = _WORK_BETWEEN_CHECKPOINTS // (64 * words * words + 1) + 1
    for start in range(0, count, step):
        checkpoint("Counting loops", start / count)
        _eliminate(bits, start, min(start + step, count), pivots)
    return int(np.count_nonzero(pivots >= 0))


@bare_kernel
def _eliminate(bits: Counts, start: int, stop: int, pivots: Counts) -> None:
    """`pivots` holds, for each bit, the reduced row whose highest bit it is."""
    for number in range(start, stop):
        row = bits[number]
        for bit in range(len(pivots) - 1, -1, -1):
            if row[bit >> 6] >> (bit & 63) & 1:
                if pivots[bit] < 0:
                    pivots[bit] = number
                    break
                pivot = bits[pivots[bit]]
                for word in range((bit >> 6) + 1):
                    row[word] ^= pivot[word]
