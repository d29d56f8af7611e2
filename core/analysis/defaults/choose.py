"""Fill in the settings that were left out."""

from dataclasses import dataclass, field
from typing import Any

from mapperlab.core.analysis.defaults.balls import choose_for_balls
from mapperlab.core.analysis.defaults.mapper import choose_for_mapper
from mapperlab.core.analysis.defaults.patches import choose_for_links, choose_for_patches
from mapperlab.core.analysis.defaults.reasons import Found
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import inner_job
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.methods.registry import (
    method_of,
    radius_setting,
    settings_in_use,
    slices_lens,
    uses_links,
)


@dataclass(frozen=True)
class Choices:
    """The value of each setting that was left out, and the reason for it in one line."""

    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, found: Found, settings: GraphSettings) -> "Choices":
        if not found:
            return NOTHING_CHOSEN
        left_out = [name for name in found if getattr(settings, name) is None]
        return cls({n: found[n][0] for n in left_out}, {n: found[n][1] for n in left_out})


NOTHING_CHOSEN = Choices()


def needs_choosing(settings: GraphSettings) -> bool:
    """Whether `settings` leave out anything that the method needs."""
    left_out = {name for name in settings_in_use(settings) if getattr(settings, name) is None}
    if "min_samples" in left_out and radius_setting(settings):
        return True
    if "landmarks" in left_out and method_of(settings).nodes_are_balls:
        return True
    return not left_out.isdisjoint(("intervals", "overlap", "radius", "ball_radius"))


def choose_settings(points: Points, lens: Floats, settings: GraphSettings) -> Choices:
    """Choose what the method needs and `settings` leaves out, whatever the data's units."""
    if uses_links(settings):
        neighbour_graph(points, settings)  # On all cores, and with progress.
    with inner_job():
        if slices_lens(settings):
            found = choose_for_mapper(points, lens, settings)
        elif method_of(settings).has_cells:
            found = choose_for_patches(points, settings)
        else:
            found = choose_for_balls(points, settings)
    if method_of(settings).has_cells and clusterer_of(settings).follows_links:
        found |= choose_for_links(points, settings)
    return Choices.of(found, settings)
