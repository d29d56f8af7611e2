"""The two coordinates of each embedding as lenses. A large table is fitted on a sample."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbours import over_neighbours
from mapperlab.core.geometry.points.model import Points, kept_with_points
from mapperlab.core.topology.lenses import manifold, scaling
from mapperlab.core.topology.lenses.model import Lens, above
from mapperlab.core.topology.lenses.neighbours import neighbour_count
from mapperlab.core.topology.lenses.pca import resolved_axis

FITTED = 10_000
TSNE_FITTED = 5_000
FEWEST_ROWS = 4
_BLENDED = 4


def _on_a_sample(fit: Callable[..., Floats], size: int) -> Callable[..., Floats]:
    """Each row outside the sample goes between the sampled rows nearest to it."""

    def embed(points: Points, *arguments: int) -> Floats:
        if len(points) <= size:
            return fit(points, *arguments)
        fitted = sample(len(points), size, seed=arguments[-1])
        known = np.zeros((2, len(points)))
        known[:, fitted] = fit(points.subset(fitted), *arguments)
        blend = partial(_blend, known)
        return np.hstack(over_neighbours(blend, points, _BLENDED, "Placing other rows", fitted))

    return embed


def _blend(known: Floats, distances: Floats, numbers: Indices) -> Floats:
    """Weights fall with the square of the distance, so a sampled row keeps its own place."""
    ratios = np.divide(
        distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0
    )
    weights = np.square(ratios)
    places: Floats = (known[:, numbers] * weights).sum(axis=2) / weights.sum(axis=1)
    return places


def _pair(
    name: str,
    title: str,
    about: str,
    embed: Callable[..., Floats],
    estimate: Callable[[Points], str | None],
    by_neighbours: bool = False,
) -> dict[str, Lens]:
    """`embed` takes the points, the neighbour count if it goes `by_neighbours`, and the seed."""
    remembered = kept_with_points(embed)

    def coordinate(axis: int, points: Points, settings: GraphSettings) -> Floats:
        if len(points) < FEWEST_ROWS:
            raise SettingError(
                f"The lens {name}{axis + 1} needs at least {FEWEST_ROWS} usable rows; "
                f"got {len(points)}. Use pca{axis + 1} instead."
            )
        counts = [neighbour_count(points, settings)] if by_neighbours else []
        places = remembered(points, *counts, settings.seed)
        return resolved_axis(points, places, axis, f"{name}{axis + 1}")

    reads = ("neighbors", "seed") if by_neighbours else ("seed",)
    return {
        f"{name}{axis + 1}": Lens(
            f"{title} {axis + 1}", about, partial(coordinate, axis), reads, estimate
        )
        for axis in range(2)
    }


def _fitted_on(size: int) -> Callable[[Points], str | None]:
    how = f"it is fitted on a seeded sample of {size:,}, and other rows follow their neighbours"
    return above(size, how)


def _by_landmarks(count: int) -> Callable[[Points], str | None]:
    return above(
        scaling.EXACT_UP_TO, f"rows are placed by their distances to {count:,} seeded rows"
    )


def _mds_estimate(points: Points) -> str | None:
    return None if scaling.mds_is_pca(points) else _by_landmarks(scaling.MDS_LANDMARKS)(points)


def _isomap_estimate(points: Points) -> str | None:
    return _fitted_on(FITTED)(points) or _by_landmarks(scaling.ISOMAP_LANDMARKS)(points)


LENSES = (
    _pair("mds", "MDS", "Like PCA, but under the chosen metric.", scaling.mds, _mds_estimate)
    | _pair(
        "isomap",
        "Isomap",
        "Unrolls curved data, by measuring distances from neighbour to neighbour.",
        _on_a_sample(scaling.isomap, FITTED),
        _isomap_estimate,
        by_neighbours=True,
    )
    | _pair(
        "spectral",
        "Spectral",
        "Changes as slowly as possible between neighbours.",
        _on_a_sample(manifold.spectral, FITTED),
        _fitted_on(FITTED),
        by_neighbours=True,
    )
    | _pair(
        "tsne",
        "t-SNE",
        "Draws clusters apart. Slow, and the gaps between them mean little.",
        _on_a_sample(manifold.tsne, TSNE_FITTED),
        _fitted_on(TSNE_FITTED),
    )
    | _pair(
        "umap",
        "UMAP",
        "Draws clusters apart, and keeps some of their arrangement. Slow.",
        _on_a_sample(manifold.umap, FITTED),
        _fitted_on(FITTED),
        by_neighbours=True,
    )
)
