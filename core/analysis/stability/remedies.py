"""Changes of settings that mend a graph: a button's label and the new values, or neither."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.arrays import Counts
from mapperlab.core.base.settings import DEFAULT_LENS, ONE_FOR_EACH_LENS, Settings
from mapperlab.core.geometry.pca import principal_components
from mapperlab.core.topology.components import component_rows
from mapperlab.core.topology.covers.registry import is_listed
from mapperlab.core.topology.graph import Fate, Graph
from mapperlab.core.topology.methods.registry import radius_setting

Remedy: TypeAlias = tuple[str, dict[str, Any]]

MANY_DROPPED = 0.1
GIANT_SHARE = 0.9
_DUST_SHARE = 0.3
_DUST_SPECKS = 8
_DUST_ROWS = 5


def new_radius(pipeline: GraphPipeline, grow: bool) -> Remedy:
    """The radius chosen from the data if that is a step the right way; else a new cover too."""
    is_mapper = pipeline.method.has_cells
    if (name := radius_setting(pipeline.settings)) and not pipeline.is_exact:
        now, chosen = getattr(pipeline.settings, name), changed(pipeline, **{name: None})
        radius = getattr(chosen.settings, name)
        if (radius > now if grow else radius < now) and (not is_mapper or _is_sound(chosen.graph)):
            return f"Set the radius to {radius:g}", {name: radius}
    return new_cover(pipeline) if is_mapper else ("", {})


def new_cover(pipeline: GraphPipeline) -> Remedy:
    names = ["intervals", "overlap"]
    names += ["radius", "min_samples"] if radius_setting(pipeline.settings) else []
    cover = named_cover(pipeline.settings)
    chosen = changed(pipeline, **dict.fromkeys(names), **cover).settings
    if chosen == pipeline.settings:
        return "", {}
    values = {name: getattr(chosen, name) for name in (*names, "lens_min", "lens_max")} | cover
    return "Choose the settings from the data", {k: v for k, v in values.items() if v is not None}


def named_cover(settings: Settings) -> dict[str, Any]:
    """Intervals that were listed one by one ignore every other setting of the cover."""
    return {"cover": "uniform"} if is_listed(settings) else {}


def new_landmarks(pipeline: GraphPipeline) -> Remedy:
    """A radius that went with other landmarks may not suit greedy ones."""
    changes: dict[str, Any] = {"landmarks": "greedy"}
    greedy = changed(pipeline, **changes)
    if is_giant(greedy) or not _is_sound(greedy.graph):
        changes["ball_radius"] = changed(greedy, ball_radius=None).settings.ball_radius
    return "Use greedy landmarks", changes


def second_lens(pipeline: GraphPipeline) -> Remedy:
    """For a mere path through more columns than the cloud can show. It is dull, but no fault."""
    graph, points = pipeline.graph, pipeline.points
    if not pipeline.method.has_cells or pipeline.lens_names != DEFAULT_LENS or graph.loops:
        return "", {}
    cells = graph.origins[graph.memberships.sizes >= _speck_rows(len(points))]
    if len(points.columns) <= 3 or not 0 < len(cells) == len(np.unique(cells)):
        return "", {}
    if not principal_components(points).scores[1].any():
        return "", {}
    chosen_anew = dict.fromkeys((*ONE_FOR_EACH_LENS, "radius", "min_samples"))
    cover = named_cover(pipeline.settings)
    return "Add a second lens", {"lens": ("pca1", "pca2"), **chosen_anew, **cover}


def is_giant(pipeline: GraphPipeline) -> bool:
    return bool(pipeline.graph.memberships.sizes.max() >= GIANT_SHARE * len(pipeline.points))


def dust_of(graph: Graph) -> Counts:
    """The rows of each speck, if specks make up much of the graph; else nothing."""
    rows = component_rows(graph)
    small = rows[rows < _speck_rows(rows.sum())]
    is_dust = len(small) >= _DUST_SPECKS and small.sum() >= _DUST_SHARE * rows.sum()
    return small if is_dust else small[:0]


def changed(pipeline: GraphPipeline, **changes: object) -> GraphPipeline:
    return replace(pipeline, given=pipeline.settings.replace(**changes))


def _speck_rows(rows: int) -> float:
    return max(_DUST_ROWS, 0.01 * rows)


def _is_sound(graph: Graph) -> bool:
    noise = int(np.count_nonzero(graph.fates == Fate.NOISE))
    return noise <= MANY_DROPPED * graph.row_count and not len(dust_of(graph))
