"""The fixed three-dimensional view of the points, which the cloud shows and the layout follows."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.geometry.eigen import AXES
from mapperlab.core.geometry.pca import principal_components
from mapperlab.core.geometry.points.model import Points


@dataclass(frozen=True, eq=False)
class Projection:
    """`coordinates` is (points, 3). An axis that the data lack is zero and has no title."""

    coordinates: Floats
    titles: list[str]
    caption: str


def project(points: Points) -> Projection:
    """The columns themselves up to three; else PCA; or MDS if only distances are known."""
    count = points.dimension
    if 0 < count <= AXES:
        coordinates = points.coordinates
        if count < AXES:
            coordinates = np.pad(coordinates, [(0, 0), (0, AXES - count)])
        caption = "The columns themselves" if points.scale == "none" else "The columns, scaled"
        caption = "The columns, transformed" if points.transformed else caption
        caption = caption if points.variance_kept is None else "The principal components"
        return Projection(
            coordinates, [*(points.encoded or points.columns), *[""] * AXES][:AXES], caption
        )
    scores, shares = principal_components(points)
    if not count:
        titles = [f"MDS {axis + 1}" for axis in range(AXES)]
        return Projection(scores.T, titles, "MDS of the distances")
    if points.variance_kept is not None:
        count, shares = points.reduced_from, shares * points.variance_kept
    titles = [f"PCA {axis + 1} ({share:.0%})" for axis, share in enumerate(shares)]
    caption = f"PCA of {count:,} columns, showing {shares.sum():.0%} of their variance"
    return Projection(scores.T, titles, caption)


def projection_name(points: Points) -> str:
    if not points.dimension:
        return "MDS"
    return "Columns" if points.dimension <= AXES and points.variance_kept is None else "PCA"


def variance_shown(points: Points) -> float:
    """The share of the points' variance that their projection shows."""
    if 0 < points.dimension <= AXES:
        return 1.0
    return float(principal_components(points).shares.sum()) * (points.variance_kept or 1)
