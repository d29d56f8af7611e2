"""Mapper's cover and DBSCAN's settings."""

from mapperlab.core.analysis.defaults.covers import (
    OVERLAP,
    TWO_LENS_OVERLAP,
    cell_count,
    limits_without_strays,
)
from mapperlab.core.analysis.defaults.pick import pick_graph
from mapperlab.core.analysis.defaults.reasons import NO_NOISE, Found
from mapperlab.core.analysis.defaults.sample import sample_size
from mapperlab.core.analysis.defaults.survey import plan_survey
from mapperlab.core.analysis.defaults.transfer import to_whole_table
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import cover_of
from mapperlab.core.topology.methods.mapper import mapper_cells

_SAMPLE_ROWS_PER_CELL = 40
_LARGEST_SAMPLE = 20_000


def choose_for_mapper(points: Points, lens: Floats, settings: GraphSettings) -> Found:
    """The cover is chosen by DBSCAN's survey, whatever will cluster its cells."""
    found: Found = {}
    lenses = lens.shape[1]
    cover, clusterer = cover_of(settings), clusterer_of(settings)
    has_radius = "radius" in clusterer.settings and not clusterer.follows_links
    named_cover = "intervals" in cover.settings
    needs_radius = has_radius and settings.radius is None
    overlap = settings.overlap or (OVERLAP if lenses == 1 else TWO_LENS_OVERLAP,) * lenses
    if named_cover:
        found["overlap"] = list(overlap), "Wide enough that a thin strand of rows joins two slices."
    if has_radius and not needs_radius:
        found["min_samples"] = 1, "With a radius of your own, no row is dropped as noise."
    if not needs_radius and (settings.intervals or not named_cover):
        return found

    untouched = not (settings.intervals or settings.lens_min or settings.lens_max)
    if (
        untouched
        and needs_radius
        and cover.equal_widths
        and (limits := limits_without_strays(lens))
    ):
        reason = "A few stray rows lie so far out that all others would share one slice."
        found |= {"lens_min": (limits[0], reason), "lens_max": (limits[1], reason)}
        settings = settings.replace(lens_min=limits[0], lens_max=limits[1])
    if settings.intervals or not named_cover:
        # A sample could pass a limit that the whole table will not.
        mapper_cells(points, lens, settings.updated({"overlap": overlap}))
    wanted = min(_SAMPLE_ROWS_PER_CELL * cell_count(settings, lenses), _LARGEST_SAMPLE)
    size = min(max(sample_size(points), wanted), len(points))
    given = settings.min_samples if needs_radius else None
    surveyed = settings.updated({"overlap": overlap, "min_samples": given})
    pick = pick_graph(plan_survey(points, lens, surveyed, size), may_lower_min_samples=not given)
    tried = pick.graph.settings
    if named_cover:
        found["intervals"] = list(tried.intervals or ()), pick.about_intervals
    if needs_radius:
        radius, rows = to_whole_table(points, size, tried, given)
        found["radius"] = radius, pick.about_radius
        lone = "Keeps lone rows from becoming nodes or bridges."
        found["min_samples"] = (rows, lone) if rows > 1 else NO_NOISE
    return found
