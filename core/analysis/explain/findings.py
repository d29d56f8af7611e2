"""Explanations, rankings and communities of a pipeline's graph, through its cache."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import blake2b

import numpy as np

from mapperlab.core.analysis.explain.columns import columns_equal_to
from mapperlab.core.analysis.explain.communities import find_communities
from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.explanation import THE_REST, THE_SELECTION, Explanation
from mapperlab.core.analysis.explain.following import Following, rank_columns
from mapperlab.core.analysis.explain.named import NamedGroup, group_masks
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.rowsets import (
    COLOURED_BY,
    colouring_columns,
    decode_rows,
    picking_columns,
)
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.outcome_options import RECOGNISED, OutcomeOptions
from mapperlab.core.data.names import compact_names, expand_names
from mapperlab.core.data.table import Table
from mapperlab.core.topology.lenses.registry import lens_column


def circular_columns(pipeline: GraphPipeline) -> list[str]:
    """The columns that built the graph: those that span the space, and those used as a lens."""
    named = [name for name in pipeline.lens_names if name not in pipeline.arrays]
    lenses = [column for name in named if (column := lens_column(pipeline.table, name))]
    for values in pipeline.arrays.values():
        lenses += columns_equal_to(pipeline.table, values)
    return list(dict.fromkeys([*pipeline.points.columns, *lenses]))


def graph_columns(pipeline: GraphPipeline) -> set[str]:
    """The circular columns in the short form that a selection remembers."""
    return set(compact_names(pipeline.table, circular_columns(pipeline)))


def explain(
    pipeline: GraphPipeline,
    first: Mask,
    second: Mask | None = None,
    names: tuple[str, str] | None = None,
    picked_by: Collection[str] = (),
    outcome: OutcomeOptions = RECOGNISED,
    coloured_by: Collection[str] = (),
) -> Explanation:
    """What sets `first` apart from `second`, by default from all other rows."""
    rows = [None if mask is None else _digest(mask) for mask in (first, second)]
    key = pipeline.points_key | {"lens": pipeline.lens_names, "rows": rows, "names": names}
    key |= {"picked_by": sorted(picked_by), "coloured_by": sorted(coloured_by)}
    key |= {"outcome": outcome.model_dump()}

    def compute() -> Explanation:
        circular = circular_columns(pipeline)
        return compare(
            pipeline.table,
            first,
            second,
            measured=pipeline.points.columns,
            circular=circular,
            picked_by=picked_by,
            coloured_by=coloured_by,
            names=names,
            outcome=outcome,
        )

    return pipeline.stages.hold("explanation", key, compute)


def explain_shown(
    pipeline: GraphPipeline,
    selection: str | None,
    groups: Sequence[NamedGroup] | None,
    comparison: Sequence[str | None] | None,
    outcome: OutcomeOptions = RECOGNISED,
) -> Explanation:
    """The explanation that the page shows, from the page's own state.

    `comparison` names two groups. None stands for the selection, and second for the rest.
    """
    first, second = comparison or (None, None)
    compared, picked_by = compared_on_page(pipeline.table, selection, groups or (), [first, second])
    return explain(
        pipeline,
        compared[0][1],
        None if second is None else compared[1][1],
        (compared[0][0], second or THE_REST),
        picks_beyond_graph(pipeline, picked_by),
        outcome,
        colours_beyond_graph(pipeline, picked_by),
    )


def compared_on_page(
    table: Table, selection: str | None, groups: Sequence[NamedGroup], sides: Sequence[str | None]
) -> tuple[list[tuple[str, Mask]], set[str]]:
    """The name and rows of each side, and the columns that picked them.

    A first side of None is the selection. A later one is the rest, which is not listed.
    """
    sides = [*sides[:1], *filter(None, sides[1:])]
    compared = [group for group in groups if group["name"] in sides]
    masks = group_masks(compared, table)
    for name in sides:
        if name is not None and name not in masks:
            raise SettingError(f"There is no group named {name!r}.")
    tokens = [selection if None in sides else None, *(group["rows"] for group in compared)]
    named = [
        (name, masks[name]) if name else (THE_SELECTION, decode_rows(selection, table.row_count))
        for name in sides
    ]
    return named, set().union(*map(picking_columns, tokens))


def picks_beyond_graph(pipeline: GraphPipeline, picked_by: Collection[str]) -> set[str]:
    """The columns that a selection remembers, beyond those that built the graph on show."""
    names: set[str] = set()
    for spec in (each for each in picked_by if not each.startswith(COLOURED_BY)):
        with suppress(SettingError):  # The file may since have been read under other names.
            names.update(expand_names(pipeline.table, [spec]))
    return names.difference(circular_columns(pipeline))


def colours_beyond_graph(pipeline: GraphPipeline, picked_by: Collection[str]) -> set[str]:
    """The columns that a selection remembers only as the colour in which its rows were seen."""
    names = {name for name in colouring_columns(picked_by) if name in pipeline.table.positions}
    return names.difference(circular_columns(pipeline), picks_beyond_graph(pipeline, picked_by))


def following(pipeline: GraphPipeline) -> list[Following]:
    return pipeline.stages.hold(
        "following",
        pipeline.graph_key,
        lambda: rank_columns(
            pipeline.table, pipeline.graph, circular_columns(pipeline), pipeline.points.columns
        ),
    )


def communities(pipeline: GraphPipeline, resolution: float = 1.0) -> Indices:
    """The community of each node."""
    return pipeline.stages.array(
        "communities",
        lambda: pipeline.graph_key | {"resolution": resolution},
        lambda: find_communities(pipeline.graph, resolution),
    )


def _digest(rows: Mask) -> str:
    return blake2b(np.packbits(rows).tobytes(), digest_size=16).hexdigest()
