"""The sweep and the features of a pipeline, as JSON. The page shows the same as they grow."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mapperlab.core.analysis.defaults.radius_grid import sample_grid
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stability.axes import STEPS, sweep_axes
from mapperlab.core.analysis.stability.confidence import REPEATS, Study, recurrences
from mapperlab.core.analysis.stability.features import Feature, find_features
from mapperlab.core.analysis.stability.sweep import Cell, Sweep, sweep_cells
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.records import Record
from mapperlab.core.topology.covers.registry import DEFAULT_COVER

_HELD = ("intervals", "overlap", "radius", "min_samples", "ball_radius")


def sweep_report(
    pipeline: GraphPipeline,
    counts: Sequence[int] | None = None,
    values: Sequence[float] | None = None,
    steps: int = STEPS,
) -> dict[str, Any]:
    """`cells[i][j]` describes the graph at `intervals[i]` and `values[j]` of the setting `across`.

    `fixed` holds the other values in use, of those that can be chosen from the data.
    """
    return finished(growing_map(plan_sweep(pipeline, counts, values, steps)))


def finished(growing: Iterator[Record]) -> Record:
    return deque(growing, maxlen=1)[0]


def for_own_axes(given: Mapping[str, Any], *axes: object) -> dict[str, Any]:
    """Counts or radii to sweep settle the kind of graph, as giving one count or radius does."""
    is_settled = given.get("cover") is None and any(each is not None for each in axes)
    return {**given, "cover": DEFAULT_COVER} if is_settled else dict(given)


def features_of(pipeline: GraphPipeline) -> list[Feature]:
    return pipeline.stages.hold(
        "features",
        pipeline.graph_key if pipeline.stages.cache else {},
        lambda: find_features(pipeline.points, pipeline.graph),
    )


def plan_sweep(
    pipeline: GraphPipeline,
    counts: Sequence[int] | None = None,
    values: Sequence[float] | None = None,
    steps: int = STEPS,
) -> Sweep:
    if pipeline.is_exact:
        raise SettingError("The Reeb graph of a surface is exact, and has no setting to sweep.")
    axes = sweep_axes(pipeline.points, pipeline.settings, counts, values, steps)
    return Sweep(pipeline.points, pipeline.lens, pipeline.settings, axes)


def plan_study(pipeline: GraphPipeline, features: Sequence[Feature]) -> Study:
    step = sample_grid(pipeline.points).radius_step
    return Study(pipeline.points, pipeline.lens, pipeline.graph, features, step)


def growing_map(sweep: Sweep) -> Iterator[Record]:
    """The map, first blank and then after each few cells. A cell still unknown is None."""
    counts, across, values = sweep.axes
    swept = (across, "intervals" if counts[0] else None)
    held = {name: getattr(sweep.settings, name) for name in _HELD if name not in swept}
    cells: list[list[Cell | None]] = [[None] * len(values) for _ in counts]
    frame = {
        "intervals": list(counts),
        "across": across,
        "values": list(values),
        "fixed": {k: list(v) if isinstance(v, tuple) else v for k, v in held.items() if v},
        "row_count": sweep.points.row_count,
    }
    yield frame | {"cells": [row.copy() for row in cells]}
    for row, column, cell in sweep_cells(sweep):
        cells[row][column] = cell
        if len(counts) == 1 or column == len(values) - 1:
            yield frame | {"cells": [row.copy() for row in cells]}


def growing_scores(study: Study, repeats: int = REPEATS) -> Iterator[Record]:
    """The scores of each feature so far. They are None for the specks, and for all features while
    either share has no graph to count."""
    for done, (hits, built) in enumerate(recurrences(study, repeats), 1):
        shares = (hits.T / built.clip(1)).tolist()
        scores = [
            {"confidence": min(rows, near), "resamples": rows, "settings": near}
            if feature.kind != "specks" and built.all()
            else None
            for feature, (rows, near) in zip(study.features, shares, strict=True)
        ]
        note = ""
        if refused := 2 * done - built.sum():
            note = f"Confidence leaves out {refused} of {2 * done} graphs that passed a size limit."
        yield {"repeats": done, "radius_step": study.radius_step, "scores": scores, "note": note}


def no_scores(features: Sequence[Feature]) -> Record:
    return {"repeats": 0, "radius_step": 0, "scores": [None] * len(features), "note": ""}


def known_scores(pipeline: GraphPipeline, features: Sequence[Feature]) -> Record:
    """Where a server keeps the last of `growing_scores` for the next job. It starts empty."""
    return pipeline.stages.hold("scores", pipeline.graph_key | {"features": len(features)}, dict)
