"""The views that are worth trying on a table, the most telling first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mapperlab.core.analysis.defaults.radius_grid import sample_grid
from mapperlab.core.analysis.defaults.ranges import patch_count_range
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.base.settings import MAX_INTERVALS
from mapperlab.core.geometry.metrics import METRICS
from mapperlab.core.topology.covers.registry import PATCHES

# Over fewer columns, the correlation of two rows is mostly chance.
_FEWEST_CORRELATED = 8
# For a view that measures every row against thousands of others.
_MOST_ROWS, _MOST_CELLS = 250_000, 20_000_000
# For a view that searches within a radius, which no index speeds up in many dimensions.
_MOST_ROWS_IN_MANY_DIMENSIONS = 20_000
_COARSER, _FINER = 1 / 3, 2


@dataclass(frozen=True)
class Recipe:
    """`attempts` are changes to settings that leave all open. The first that turns out well counts.

    `about` says in a line what the view shows.
    """

    title: str
    about: str
    attempts: tuple[dict[str, Any], ...] = ({},)


_ALONG_LINKS = {"cover": "balanced", "clusterer": "neighbors"}
_BY_DBSCAN = {"lens": "centrality", "keep_noise": True}

_PATCHES = Recipe(
    "Patches", "Small groups of neighbours, joined where they touch.", ({"cover": PATCHES},)
)
_BACKBONE = Recipe(
    "Backbone",
    "The longest stretch of the data, and its branches.",
    (_ALONG_LINKS | {"lens": "fiedler"},),
)
_DENSITY = Recipe(
    "Density", "From crowded cores out to sparse arms.", (_ALONG_LINKS | {"lens": "density"},)
)
# Its slices are thin shells, in which neighbour links break where a radius does not.
_CENTRALITY = Recipe(
    "Centrality",
    "From the middle of the data to its extremes.",
    (_BY_DBSCAN, _BY_DBSCAN | {"cover": "balanced"}),
)
_CORRELATION = Recipe(
    "Correlation",
    "Rows grouped by their pattern, whatever its level.",
    ({"metric": "correlation", "reduce": 0, "cover": PATCHES},),
)
_BALLS = Recipe(
    "Ball Mapper", "Balls of one size, so sparse regions take more room.", ({"method": "ball"},)
)


def first_recipe(first: GraphPipeline) -> Recipe:
    sliced = "Slices along the direction in which rows vary most."
    return Recipe("Automatic", sliced if first.lens_names else _PATCHES.about)


def other_recipes(first: GraphPipeline) -> Iterator[Recipe]:
    """Those that suit the table, and would not take minutes on it."""
    points = first.points
    yield _PATCHES if first.lens_names else _BACKBONE
    if len(points) <= _MOST_ROWS and len(points) * points.distance_cost <= _MOST_CELLS:
        yield _DENSITY
    if _suits_correlation(first):
        yield _CORRELATION
    yield _rescaled(first, "Coarser", "Fewer, larger nodes: only the broad shape.", _COARSER)
    yield _rescaled(first, "Finer", "More, smaller nodes: detail, and more noise.", _FINER)
    many_dimensions = sample_grid(points).many_dimensions
    if len(points) <= (_MOST_ROWS_IN_MANY_DIMENSIONS if many_dimensions else _MOST_ROWS):
        yield from (_BALLS, _CENTRALITY)


def _suits_correlation(first: GraphPipeline) -> bool:
    metric, columns = first.points.metric, len(first.points.columns)
    return (
        metric.scaled
        # A metric of the user's own, or one of angles, already says what makes rows alike.
        and metric.pairwise is None
        and metric.formula != METRICS["correlation"].formula
        and _FEWEST_CORRELATED <= columns <= _MOST_CELLS / len(first.points)
    )


def _rescaled(first: GraphPipeline, title: str, about: str, factor: float) -> Recipe:
    """The first graph, as if only its count of slices or patches had been moved."""
    most = MAX_INTERVALS if first.lens_names else patch_count_range(first.points)[1]
    counts = [min(max(round(factor * count), 1), most) for count in first.settings.intervals or ()]
    return Recipe(title, about, (vars(first.settings) | {"intervals": counts},))
