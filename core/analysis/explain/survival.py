"""The survival of rows that were found on a graph, marked where the outcome had a part in that."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from mapperlab.core.analysis.explain.compare import disjoint
from mapperlab.core.analysis.explain.explanation import BUILT, COLOURED, PICKED, THE_REST
from mapperlab.core.analysis.explain.findings import circular_columns, picks_beyond_graph
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.rowsets import colouring_columns
from mapperlab.core.analysis.survival.columns import censored_times, named_events
from mapperlab.core.analysis.survival.comparison import Survival, compare_survival
from mapperlab.core.analysis.survival.outcome import read_outcome
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions

MAX_CURVES = 12


def survival_of(
    pipeline: GraphPipeline,
    groups: Sequence[tuple[str, Mask]],
    options: OutcomeOptions,
    picked_by: Collection[str] = (),
) -> Survival:
    """A lone group is compared with the rest. `picked_by` is what a `Selection` remembers."""
    table = pipeline.table
    outcome = read_outcome(table, options)
    apart, shared = _apart(groups)
    parts = {
        COLOURED: colouring_columns(picked_by),
        PICKED: picks_beyond_graph(pipeline, picked_by),
        BUILT: set(circular_columns(pipeline)),
    }
    # Another endpoint of the same patients, such as relapse, gives much of this one away.
    outcomes = [outcome.time, outcome.event, *censored_times(table), *named_events(table)]
    circular = {name: part for part, names in parts.items() for name in outcomes if name in names}
    return replace(compare_survival(outcome, apart), shared=shared, circular=circular)


def _apart(groups: Sequence[tuple[str, Mask]]) -> tuple[list[tuple[str, Mask]], int]:
    """The groups with no row in two of them, and how many rows were."""
    if not groups:
        raise SettingError("Select some rows, or save groups, to compare their survival.")
    if len(groups) > MAX_CURVES:
        raise LimitError(
            f"Up to {MAX_CURVES} groups can be compared at once; there are {len(groups)}."
        )
    names, masks = zip(*groups, strict=True)
    if len(groups) == 1:
        names, masks = (*names, THE_REST), (*masks, ~masks[0])
    shared = np.sum(masks, axis=0, dtype=np.uint8) > 1
    if len(masks) == 2:
        first, second, names = disjoint(masks[0], masks[1], (names[0], names[1]))
        return [(names[0], first), (names[1], second)], int(shared.sum())
    apart = [(name, rows & ~shared) for name, rows in groups]
    for name, rows in apart:
        if not rows.any():
            raise SettingError(
                f"{name} has no row that is in no other group. Compare two groups at a time."
            )
    return apart, int(shared.sum())
