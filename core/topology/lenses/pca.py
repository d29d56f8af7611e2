"""The first three principal components as lenses."""

from functools import partial

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.pca import principal_components
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.lenses.model import Lens


def _component(axis: int, points: Points, _: GraphSettings) -> Floats:
    if 0 < (columns := points.dimension) <= axis:
        raise SettingError(
            f"The lens pca{axis + 1} needs at least {axis + 1} columns; got {columns}. "
            "Choose more columns or another lens."
        )
    return resolved_axis(points, principal_components(points).scores, axis, f"pca{axis + 1}")


def resolved_axis(points: Points, scores: Floats, axis: int, lens: str) -> Floats:
    """Columns show whether a flat axis is truly flat. Distances may have lost it to rounding."""
    values: Floats = scores[axis]
    if points.metric.reads_distances and scores[0].any() and not values.any():
        raise SettingError(
            f"The lens {lens} needs {axis + 1} dimensions, and these distances show fewer. "
            "If one column, such as a time, dwarfs the others, scale the columns before computing "
            "the distances. Otherwise choose another lens."
        )
    return values


LENSES = {
    f"pca{axis + 1}": Lens(
        f"PCA {axis + 1}",
        f"The direction in which the rows vary {rank}.",
        partial(_component, axis),
    )
    for axis, rank in enumerate(["most", "second most", "third most"])
}
