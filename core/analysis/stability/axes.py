"""The settings that a sweep runs over.

They depend on the data alone, so a map stays valid while its sliders move.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from mapperlab.core.analysis.defaults.ranges import (
    ball_radius_range,
    patch_count_range,
    radius_range,
)
from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.methods.registry import radius_setting, settings_in_use, slices_lens

STEPS = 20
MAX_CELLS = 10_000
_COUNTS = (4, 6, 8, 11, 15, 20, 27, 36, 48, 64)
_COUNTS_WITH_TWO_LENSES = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25)


class Axes(NamedTuple):
    """A row for each count of intervals (one row, None, if there are none to vary), and a column
    for each of the ascending `values` of the setting named `across`.
    """

    counts: tuple[int | None, ...]
    across: Literal["radius", "ball_radius", "overlap"]
    values: tuple[float, ...]


def sweep_axes(
    points: Points,
    settings: Settings,
    counts: Sequence[int] | None = None,
    values: Sequence[float] | None = None,
    steps: int = STEPS,
) -> Axes:
    """Left out, `values` are `steps` even steps along the slider."""
    has_counts = "intervals" in settings_in_use(settings)
    if counts is not None and not has_counts:
        raise SettingError("This graph has no count of intervals to sweep; leave the counts out.")
    if not 2 <= steps <= MAX_CELLS:
        raise SettingError(f"steps must be from 2 to {MAX_CELLS:,}; got {steps}.")
    axes = _default_axes(points, settings, has_counts, steps)
    if counts is not None:
        axes = axes._replace(counts=_checked("intervals", counts))
    if values is not None:
        axes = axes._replace(values=_checked(axes.across, values))
    if len(axes.counts) * len(axes.values) > MAX_CELLS:
        raise LimitError(f"A sweep has at most {MAX_CELLS:,} cells. Give fewer counts or values.")
    return axes


def _default_axes(points: Points, settings: Settings, has_counts: bool, steps: int) -> Axes:
    radius = radius_setting(settings)
    if radius == "ball_radius":
        return Axes((None,), "ball_radius", _along(ball_radius_range(points), steps))
    counts: tuple[int, ...] = _COUNTS if len(settings.lens or ()) < 2 else _COUNTS_WITH_TWO_LENSES
    if not slices_lens(settings):
        most = patch_count_range(points)[1]
        spaced = np.geomspace(max(most / 20, 2), most, len(counts)).round().astype(int)
        counts = tuple(np.unique(spaced).tolist())
    if radius:
        radii = _along(radius_range(points, settings), steps)
        return Axes(counts if has_counts else (None,), "radius", radii)
    if not has_counts:
        raise SettingError("With these intervals and this clusterer there is nothing to sweep.")
    overlaps = np.linspace(0.05, 0.7, min(steps, 14)).round(2)
    return Axes(counts, "overlap", tuple(overlaps.tolist()))


def _along(ends: tuple[float, float], steps: int) -> tuple[float, ...]:
    return tuple(sorted({min(round_up(value), ends[1]) for value in np.geomspace(*ends, steps)}))


def _checked(name: str, values: Sequence[float]) -> tuple[Any, ...]:
    parsed = [getattr(Settings.parse({name: value}), name) for value in np.ravel(values).tolist()]
    if not parsed:
        raise SettingError(f"A sweep needs at least one value of {name}.")
    return tuple(sorted({each[0] if isinstance(each, tuple) else each for each in parsed}))
