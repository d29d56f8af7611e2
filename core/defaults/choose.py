"""Fill in the settings that were left out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mapperlab.core.arrays import Floats, Indices
from mapperlab.core.defaults.sample import extent, sample, sample_distances
from mapperlab.core.defaults.tidy import round_up
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings
from mapperlab.core.space.neighbours import nearest


@dataclass(frozen=True)
class Choices:
    """The value of each setting that was left out, and the reason for it in one line."""

    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


def choose_settings(
    points: Points, lens: Floats | None, settings: Settings, mesh: Indices | None = None
) -> Choices:
    """Choose what the method needs and `settings` leaves out, whatever the data's units."""
    found: dict[str, tuple[Any, str]] = {}
    if settings.method == "mapper":
        assert lens is not None
        lenses = lens.shape[1]
        count = int(np.clip(len(points) ** (1 / lenses) / 3, 2, 12))
        found["intervals"] = [count] * lenses, "As fine as the number of rows supports."
        found["overlap"] = [0.4] * lenses, "Neighbouring slices share enough rows to be joined."
        if settings.clusterer != "dbscan":
            pass
        elif settings.radius is not None:
            found["min_samples"] = 1, "With a radius of your own, no row is dropped as noise."
        else:
            rows = settings.min_samples or (3 if len(points) >= 50 * count**lenses else 1)
            found["min_samples"] = rows, "Keeps lone rows from becoming nodes."
            found["radius"] = _reach(points, rows + 6), "Nearly all rows have neighbours within it."
    elif settings.method != "reeb" or mesh is None:
        found["landmarks"] = "greedy", "Every row is within the radius of a landmark."
        if settings.ball_radius is None:
            typical = float(np.quantile(sample_distances(points, 300), 0.04))
            radius = max(round_up(typical), _reach(points, 3))
            found["ball_radius"] = radius, "A ball holds a few percent of the rows."
    left_out = [name for name in found if getattr(settings, name) is None]
    return Choices({n: found[n][0] for n in left_out}, {n: found[n][1] for n in left_out})


def _reach(points: Points, neighbours: int) -> float:
    distances, _ = nearest(points, sample(len(points), 200), min(neighbours, len(points)))
    return round_up(1.5 * float(np.quantile(distances[:, -1], 0.93)) or extent(points) / 100)
