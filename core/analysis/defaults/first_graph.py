"""The kind of graph that a table opens on: its cover, its clusterer and its components.

These are chosen only if every setting whose meaning depends on them is left out too.
"""

from collections.abc import Callable

from mapperlab.core.analysis.defaults.hidden_structure import (
    COMPONENTS,
    ENOUGH_HIDDEN,
    hidden_structure,
)
from mapperlab.core.analysis.defaults.radius_grid import MANY_DIMENSIONS, sample_grid
from mapperlab.core.analysis.defaults.reasons import NOISE_KEPT, Found
from mapperlab.core.analysis.defaults.small_tables import (
    dimensions_if_wide,
    neighbours_within_groups,
)
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.metrics import DEFAULT_METRIC
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import DEFAULT_COVER, PATCHES, cover_of
from mapperlab.core.topology.methods.registry import method_of

# Giving any of these settles the kind of graph.
OF_ONE_KIND = (
    *("lens", "lens_min", "lens_max", "cover", "intervals", "overlap"),
    *("clusterer", "radius", "min_samples"),
)
_MOST_ROWS_FOR_DBSCAN = 50_000


def is_open(settings: GraphSettings) -> bool:
    is_left_out = all(getattr(settings, name) is None for name in OF_ONE_KIND)
    return is_left_out and method_of(settings).has_cells


def is_unit_free(settings: GraphSettings) -> bool:
    """Not under a lens or a radius of the user's, which are in the units of the columns."""
    if settings.cover is None:
        return is_open(settings)
    is_patched = method_of(settings).has_cells and not cover_of(settings).slices_lens
    has_own_units = settings.radius and not clusterer_of(settings).follows_links
    return is_patched and not has_own_units


def choose_components(columns: Callable[[], Points], settings: GraphSettings) -> Found:
    if settings.reduce is not None or not is_unit_free(settings):
        return {}
    if columns().metric is not DEFAULT_METRIC or columns().dimension <= COMPONENTS:
        return {}
    return {"reduce": (COMPONENTS, "Over so many columns, distances would be mostly noise.")}


def choose_kind(points: Points, settings: GraphSettings) -> Found:
    if reason := _why_patches(points, settings.seed):
        return {"cover": (PATCHES, reason), "lens": (None, reason)}
    reason = "The rows form shapes simple enough for one lens to trace."
    return {"cover": (DEFAULT_COVER, reason), "lens": (None, reason), "keep_noise": NOISE_KEPT}


def _why_patches(points: Points, seed: int) -> str | None:
    if hidden_structure(points, seed) > ENOUGH_HIDDEN:
        return "The rows vary in too many ways for a lens, so patches cover them."
    if len(points) > _MOST_ROWS_FOR_DBSCAN and sample_grid(points).many_dimensions:
        return "Among so many rows in so many dimensions, clustering slices would take minutes."
    if neighbours_within_groups(points):
        return "A few rows form clear groups, which slices along a lens could merge."
    if dimensions_if_wide(points) > MANY_DIMENSIONS:
        return "Among so few rows in so many dimensions, slices would fall apart by chance."
    return None
