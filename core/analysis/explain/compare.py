"""A selection against the rest, or one group against another, over every column."""

from collections.abc import Collection

import numpy as np

from mapperlab.core.analysis.contents.embeddings import embedding_coordinates, why_left_out
from mapperlab.core.analysis.explain.censored import retest_censored
from mapperlab.core.analysis.explain.columns import comparable_columns, marked
from mapperlab.core.analysis.explain.explanation import THE_REST, THE_SELECTION, Explanation
from mapperlab.core.analysis.explain.measure import measure_columns
from mapperlab.core.analysis.explain.significance import (
    FALSE_DISCOVERY_RATE,
    corrected_apart,
    p_values,
)
from mapperlab.core.analysis.explain.words import compare_words
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.outcome_options import RECOGNISED, OutcomeOptions
from mapperlab.core.data.table import Table


def compare(
    table: Table,
    first: Mask,
    second: Mask | None = None,
    *,
    measured: Collection[str] = (),
    circular: Collection[str] = (),
    picked_by: Collection[str] = (),
    coloured_by: Collection[str] = (),
    names: tuple[str, str] | None = None,
    outcome: OutcomeOptions = RECOGNISED,
) -> Explanation:
    """Rank the columns by how much `first` differs from `second`, by default all other rows.

    `circular` names the columns that built the graph. Those that the rows were `picked_by`, or were
    `coloured_by` as they were chosen, are circular too. Small whole numbers are compared as
    categories, unless they are measurements or were `measured` in the distance.
    """
    if names is None:
        names = (THE_SELECTION, THE_REST if second is None else "the other group")
    shared = 0 if second is None else int(np.count_nonzero(first & second))
    first, second, names = disjoint(first, ~first if second is None else second, names)
    coordinates = embedding_coordinates(table)
    positions, categorical = comparable_columns(table, coordinates, measured)
    measures = measure_columns(table.values, positions, categorical, first, second)
    measures["p"] = p_values(measures)
    censored, survivals = retest_censored(table, positions, measures, (first, second), outcome)
    used = {*circular, *picked_by, *coloured_by}
    # The log-rank test of a time is as circular as its event.
    used |= {time for time, event in censored.items() if event in used}
    is_used = marked(table, used)
    is_circular = is_used[positions]
    q = corrected_apart(measures["p"], is_circular)
    # An embedding of text puts together the rows that share words.
    circular_texts = table.positions if (is_used & coordinates).any() else used
    # A wide gap among few values may be chance, so it does not outrank an established one.
    sizes = -abs(measures["effect"]), -measures["separation"]
    order = np.lexsort((*sizes, ~(q < FALSE_DISCOVERY_RATE), np.isnan(q)))
    return Explanation(
        table=table,
        groups=(first, second),
        names=names,
        shared=shared,
        positions=positions[order],
        measures=measures[order],
        q=q[order],
        circular=is_circular[order],
        picked_by=frozenset(picked_by),
        coloured_by=frozenset(coloured_by),
        censored=censored,
        survivals=survivals,
        wordings=compare_words(table, (first, second), circular_texts),
        left_out=why_left_out(coordinates),
    )


def disjoint(
    first: Mask, second: Mask, names: tuple[str, str]
) -> tuple[Mask, Mask, tuple[str, str]]:
    """The tests need separate rows: shared ones are left out, unless they are a whole group."""
    if not first.any():
        raise SettingError(f"There are no rows in {names[0]}; select some rows to explain.")
    if not second.any():
        raise SettingError(f"There are no rows in {names[1]}, so there is nothing to compare with.")
    only_first, only_second = first & ~second, second & ~first
    if only_first.any() and only_second.any():
        return only_first, only_second, names
    if only_second.any():
        return first, only_second, (names[0], f"the rest of {names[1]}")
    if only_first.any():
        return only_first, second, (f"the rest of {names[0]}", names[1])
    raise SettingError(
        f"The same rows are in {names[0]} and {names[1]}; choose two different groups."
    )
