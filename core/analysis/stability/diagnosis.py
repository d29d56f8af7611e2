"""What makes a graph useless or misleading, and the change of settings that mends it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stability.remedies import (
    GIANT_SHARE,
    MANY_DROPPED,
    changed,
    dust_of,
    is_giant,
    named_cover,
    new_cover,
    new_landmarks,
    new_radius,
)
from mapperlab.core.base.arrays import Counts
from mapperlab.core.base.repeats import distinct_rows
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import Settings
from mapperlab.core.base.wording import counted
from mapperlab.core.geometry.space import nearest
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals, cover_of
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.registry import (
    method_of,
    radius_setting,
    slices_lens,
    uses_links,
)

_CROWDED_SHARE = 0.6
_NO_POINT = {
    Fate.NO_COUNTS: "have only zeros, and so no shares of a total",
    Fate.NO_WINDOW: "are too near the end of a series to start a window",
    Fate.BLANK_IN_WINDOW: "start a window that has a blank",
}


@dataclass(frozen=True)
class Diagnosis:
    """`remedy` names `changes`, where None hands a setting back. Both are empty if none helps."""

    kind: str
    text: str
    remedy: str = ""
    changes: dict[str, Any] = field(default_factory=dict)


def diagnose(pipeline: GraphPipeline) -> Diagnosis | None:
    """The first fault found: mending it often mends those after it."""
    if not pipeline.graph.node_count:
        return _dropped(pipeline)
    return _crowded(pipeline) or _dropped(pipeline) or _dust(pipeline) or _giant(pipeline)


def _crowded(pipeline: GraphPipeline) -> Diagnosis | None:
    settings, rows = pipeline.settings, len(pipeline.points)
    if not (method_of(settings).has_cells and cover_of(settings).equal_widths):
        return None
    most = _cell_sizes(pipeline, settings).max()
    if most < _CROWDED_SHARE * rows:
        return None
    balanced = _cell_sizes(pipeline, settings.replace(cover="balanced"))
    if most < 2.5 * balanced.max():
        return None
    span = " to ".join(f"{size:,}" for size in sorted({balanced.min(), balanced.max()}))
    text = (
        f"One cell holds {most:,} of the {rows:,} rows, because their lens values are crowded; "
        f"each cell of a balanced cover would hold {span}."
    )
    return Diagnosis("crowded", text, "Use the balanced cover", {"cover": "balanced"})


def _dropped(pipeline: GraphPipeline) -> Diagnosis | None:
    graph, settings = pipeline.graph, pipeline.settings
    counts = np.bincount(graph.fates, minlength=len(Fate))
    if graph.row_count - counts[Fate.IN_A_NODE] <= MANY_DROPPED * graph.row_count:
        return None
    counts[Fate.IN_A_NODE] = 0
    if not graph.node_count:
        counts[[Fate.MISSING_VALUE, Fate.NO_DISTANCE, *_NO_POINT]] = 0
    fate = Fate(int(counts.argmax()))
    kind = "dropped" if graph.node_count else "empty"
    rows = f"{counts[fate]:,} of the {graph.row_count:,} rows"
    rows = f"All {graph.row_count:,} rows" if counts[fate] == graph.row_count else rows
    if fate in (Fate.NO_COUNTS, Fate.NO_WINDOW):
        return Diagnosis(kind, f"{rows} {_NO_POINT[fate]}.")
    if fate in (Fate.MISSING_VALUE, Fate.BLANK_IN_WINDOW):
        has_blank = "are left out, because each has a blank in a column that is used"
        text = f"{rows} {_NO_POINT.get(fate, has_blank)}."
        if settings.missing == "median" or pipeline.points.metric.reads_distances:
            return Diagnosis(kind, text)
        return Diagnosis(kind, text, "Fill blanks with the median", {"missing": "median"})
    if fate == Fate.NO_DISTANCE:
        metric = pipeline.points.metric
        text = f"{rows} have {metric.undefined_for}, and so no {metric.name} distance."
        return Diagnosis(kind, text, "Use the Euclidean metric", {"metric": "euclidean"})
    if fate == Fate.OUTSIDE_THE_COVER:
        text = f"{rows} have lens values outside the cover."
        whole = {"lens_min": None, "lens_max": None} | named_cover(settings)
        return Diagnosis(kind, text, "Cover the whole lens", whole)
    if fate == Fate.ONLY_IN_SMALL_NODES:
        text = f"{rows} are only in nodes of fewer than {settings.min_size:,} rows."
        return Diagnosis(kind, text, "Keep nodes of every size", {"min_size": 1})
    if fate == Fate.IN_NO_BALL:
        text = f"{rows} are in no ball, because no landmark is within {settings.ball_radius:g}."
        return Diagnosis(kind, text, *new_landmarks(pipeline))
    if not radius_setting(settings):
        changes = {"clusterer": "dbscan", "radius": None, "min_samples": None}
        return Diagnosis(kind, f"{rows} are noise to this clusterer.", "Use DBSCAN", changes)
    others = counted((settings.min_samples or 1) - 1, "other row")
    cause = _far_apart(pipeline) or f"a node needs {others} of a cell within {settings.radius:g}"
    return Diagnosis(kind, f"{rows} are noise, because {cause}.", *new_radius(pipeline, grow=True))


def _dust(pipeline: GraphPipeline) -> Diagnosis | None:
    settings, small = pipeline.settings, dust_of(pipeline.graph)
    if not len(small):
        return None
    remedy = new_radius(pipeline, grow=True)
    has_cells, cells = pipeline.method.has_cells, "slices" if slices_lens(settings) else "patches"
    if has_cells and not all(settings.overlap or [1]):
        cause = f"{cells} without overlap share no rows"
        remedy = f"Let the {cells} overlap", {"overlap": None}
    elif settings.min_weight > 1 and not len(dust_of(changed(pipeline, min_weight=1).graph)):
        cause = f"nodes must share {settings.min_weight:,} rows to be joined"
        remedy = "Join nodes that share any row", {"min_weight": 1}
    elif has_cells and ("intervals" in remedy[1] or not radius_setting(settings)):
        cause = f"the {cells} hold too few rows to be joined"
    elif remedy[1]:
        cause = _far_apart(pipeline) or "the radius is too small to join neighbouring rows"
    else:
        cause = "the rows lie in many small groups"
    text = f"The graph is dust: {small.sum():,} rows are in {len(small):,} specks, because {cause}."
    return Diagnosis("dust", text, *remedy)


def _giant(pipeline: GraphPipeline) -> Diagnosis | None:
    settings, rows = pipeline.settings, len(pipeline.points)
    if not is_giant(pipeline) or method_of(settings).traces_mesh:
        return None
    most = pipeline.graph.memberships.sizes.max()
    held = f"One node holds {most:,} of the {rows:,} rows, because"
    if not method_of(settings).has_cells:
        remedy = new_radius(pipeline, grow=False)
        if not remedy[1] and settings.landmarks not in (None, "greedy"):
            greedy = new_landmarks(pipeline)
            if not is_giant(changed(pipeline, **greedy[1])):
                return Diagnosis("giant", f"{held} there are too few landmarks.", *greedy)
        cause = "the radius spans nearly all of them" if remedy[1] else "they hardly differ"
        return Diagnosis("giant", f"{held} {cause}.", *remedy)
    if not slices_lens(settings):
        remedy = new_cover(pipeline)
        cause = (not remedy[1] and _repeats(pipeline)) or "there are too few patches"
        return Diagnosis("giant", f"{held} {cause}.", *remedy)
    balanced = settings.replace(cover="balanced", intervals=10, overlap=0.1)
    if _cell_sizes(pipeline, balanced).max() >= GIANT_SHARE * rows:
        text = f"{held} they have the same lens value."
        other = "pca1" if pipeline.lens_names != ("pca1",) else None
        return Diagnosis("giant", text, *(("Use PCA 1", {"lens": other}) if other else ("", {})))
    text = f"{held} one slice spans nearly the whole lens."
    return Diagnosis("giant", text, *new_cover(pipeline))


def _repeats(pipeline: GraphPipeline) -> str | None:
    """The cause, if most rows are copies of others, as in a table of one category."""
    points = pipeline.points
    distinct = len(distinct_rows(points.coordinates)) if points.dimension else len(points)
    if 2 * distinct > len(points):
        return None
    where = f"only {counted(distinct, 'different point')}"
    return f"the columns in the distance give {where}. Add columns that tell the rows apart"


def _far_apart(pipeline: GraphPipeline) -> str | None:
    """The cause, if the radius joins no two rows at all."""
    name, points = radius_setting(pipeline.settings), pipeline.points
    if name is None or pipeline.is_exact or len(points) < 2 or uses_links(pipeline.settings):
        return None
    radius = getattr(pipeline.settings, name)
    if pipeline.graph.memberships.sizes.max(initial=0) > 1:
        return None
    closest = nearest(points, sample(len(points), 2000), 2)[0][:, 1].min()
    if closest <= radius:
        return None
    about = float(f"{closest:.2g}")
    return f"the closest two rows are about {about:g} apart and the radius is {radius:g}"


def _cell_sizes(pipeline: GraphPipeline, settings: Settings) -> Counts:
    return cover_cells(pipeline.lens, cover_intervals(pipeline.lens, settings)).sizes
