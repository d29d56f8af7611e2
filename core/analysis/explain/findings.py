"""Explanations, rankings and communities of a pipeline's graph, through its cache."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import blake2b

import numpy as np

from mapperlab.core.analysis.explain.columns import columns_equal_to
from mapperlab.core.analysis.explain.communities import find_communities
from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.explanation import Explanation
from mapperlab.core.analysis.explain.following import Following, rank_columns
from mapperlab.core.analysis.explain.named import NamedGroup, group_masks
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.rowsets import decode_rows, picking_columns
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.names import compact_names, expand_names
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
) -> Explanation:
    """What sets `first` apart from `second`, by default from all other rows."""
    rows = [None if mask is None else _digest(mask) for mask in (first, second)]
    key = pipeline.points_key | {"lens": pipeline.lens_names, "rows": rows, "names": names}
    key["picked_by"] = sorted(picked_by)

    def compute() -> Explanation:
        circular = circular_columns(pipeline)
        return compare(
            pipeline.table, first, second, circular=circular, picked_by=picked_by, names=names
        )

    return pipeline.stages.hold("explanation", key, compute)


def explain_shown(
    pipeline: GraphPipeline,
    selection: str | None,
    groups: Sequence[NamedGroup] | None,
    comparison: Sequence[str | None] | None,
) -> Explanation:
    """The explanation that the page shows, from the page's own state.

    `comparison` names two groups. None stands for the selection, and second for the rest.
    """
    table, (first, second) = pipeline.table, comparison or (None, None)
    compared = [group for group in groups or () if group["name"] in (first, second)]
    masks = group_masks(compared, table)
    tokens = [selection if first is None else None, *(group["rows"] for group in compared)]
    for name in (first, second):
        if name is not None and name not in masks:
            raise SettingError(f"There is no group named {name!r}.")
    return explain(
        pipeline,
        decode_rows(selection, table.row_count) if first is None else masks[first],
        None if second is None else masks[second],
        (first or "the selection", second or "the rest"),
        _picked_by(pipeline, tokens),
    )


def _picked_by(pipeline: GraphPipeline, tokens: Sequence[str | None]) -> set[str]:
    """The columns that the tokens remember, beyond those that built the graph on show."""
    names: set[str] = set()
    for spec in set().union(*map(picking_columns, tokens)):
        with suppress(SettingError):  # The file may since have been read under other names.
            names.update(expand_names(pipeline.table, [spec]))
    return names.difference(circular_columns(pipeline))


def following(pipeline: GraphPipeline) -> list[Following]:
    return pipeline.stages.hold(
        "following",
        pipeline.graph_key,
        lambda: rank_columns(pipeline.table, pipeline.graph, circular_columns(pipeline)),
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
