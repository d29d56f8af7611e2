"""Fill in the settings that were left out."""

from dataclasses import dataclass, field
from typing import Any

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.defaults.balls import choose_for_balls
from mapperlab.core.defaults.mapper import choose_for_mapper
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.stability.inner import inner_job


@dataclass(frozen=True)
class Choices:
    """The value of each setting that was left out, and the reason for it in one line."""

    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


def needs_choosing(settings: Settings, mesh: Indices | None = None) -> bool:
    """Whether `settings` leave out anything that the method needs."""
    if settings.method == "mapper":
        needed = ["intervals", "overlap"] if isinstance(settings.cover, str) else []
        needed += ["radius", "min_samples"] if settings.clusterer == "dbscan" else []
    elif settings.method == "ball":
        needed = ["ball_radius", "landmarks"]
    else:
        needed = ["ball_radius"] if settings.method == "rips" or mesh is None else []
    return any(getattr(settings, name) is None for name in needed)


def choose_settings(
    points: Points, lens: Floats, settings: Settings, mesh: Indices | None = None
) -> Choices:
    """Choose what the method needs and `settings` leaves out, whatever the data's units."""
    if not needs_choosing(settings, mesh):
        return Choices()
    with inner_job():
        if settings.method == "mapper":
            found = choose_for_mapper(points, lens, settings)
        else:
            found = choose_for_balls(points, settings)
    left_out = [name for name in found if getattr(settings, name) is None]
    return Choices({n: found[n][0] for n in left_out}, {n: found[n][1] for n in left_out})
