"""How often each feature recurs when the rows or the settings change a little."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapperlab.core.analysis.perturbations import nearby_settings, resample
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.matching import Sought, recurring
from mapperlab.core.base.arrays import Counts, Floats, Indices, Mask
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.parallel.job import in_rounds, inner_job
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS, neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import cover_intervals
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import build_graph, slices_lens, uses_links
from mapperlab.core.topology.methods.repeated import for_many_graphs
from mapperlab.core.topology.methods.rips import vertex_rule

REPEATS = 40
SOLID, RECURRING = 0.9, 0.5

MEANING = (
    "Confidence is the lower of two shares: how often the feature comes back when a fifth of the "
    "rows are left out at random, and how often when the settings move a little. A draw for the "
    f"neighbour graph keeps at most {MOST_LANDMARKS:,} rows. 90% or more means that the feature "
    "does not hang on a few rows or on these exact settings. It is no p-value, and alone it is no "
    "evidence: a feature of pure noise can score 100% too."
)


@dataclass(frozen=True)
class Study:
    """A graph whose `features` are to be resampled. `lens` stays as it was computed on all rows."""

    points: Points
    lens: Floats
    graph: Graph
    features: Sequence[Feature]
    radius_step: float


def recurrences(study: Study, repeats: int) -> Iterator[tuple[Counts, Counts]]:
    """After each repeat, for the resamples and for the nearby settings: how many graphs had each
    feature, and how many were built. One that passes a limit says nothing either way."""
    study = replace(study, points=for_many_graphs(study.points, study.graph.settings))
    shared = study, Sought.of(study.graph, study.features)
    hits, built = np.zeros((2, len(study.features)), np.int64), np.zeros(2, np.int64)
    for pair in in_rounds(_repeat, shared, range(repeats), "Resampling"):
        for at, found in enumerate(pair):
            if found is not None:
                hits[at] += found
                built[at] += 1
        yield hits.copy(), built.copy()


def _repeat(shared: tuple[Study, Sought], number: int) -> tuple[Mask | None, Mask | None]:
    study, sought = shared
    settings = study.graph.settings
    rng = np.random.default_rng([settings.seed, number])
    with inner_job():
        kept = _resample(study, rng)
        points = study.points.subset(kept)
        nearby = nearby_settings(settings, study.radius_step, settings.seed, number)
        resampled = _recurring(sought, points, study.lens[kept], _for_resample(study, len(kept)))
        return resampled, _recurring(sought, study.points, study.lens, nearby)


def _recurring(
    sought: Sought, points: Points, lens: Floats, settings: GraphSettings
) -> Mask | None:
    try:
        return recurring(sought, points, build_graph(points, lens, settings))
    except LimitError:
        return None


def _resample(study: Study, rng: np.random.Generator) -> Indices:
    """Landmarks that were named by their rows stay in."""
    kept, landmarks = resample(len(study.points), rng), study.graph.settings.landmarks
    if uses_links(study.graph.settings) and clusterer_of(study.graph.settings).follows_links:
        # Further rows would only follow their landmarks, and change no node or edge.
        return kept[sample(len(kept), MOST_LANDMARKS, rng)]
    if isinstance(landmarks, tuple):
        named = np.flatnonzero(np.isin(study.points.rows, landmarks))
        return np.union1d(kept, named).astype(np.int32)
    return kept


def _for_resample(study: Study, count: int) -> GraphSettings:
    """The same intervals, reach of links and rule for landmarks, whatever the rows now suggest."""
    settings = study.graph.settings
    # Nodes and edges shrink with the resample, and none is to vanish for that alone.
    sizes = ["min_size", "min_weight"]
    if uses_links(settings):
        # As many neighbours among fewer rows would reach further, joining groups and filling holes.
        share = min(count, MOST_LANDMARKS) / min(len(study.points), MOST_LANDMARKS)
        neighbours = share * neighbour_graph(study.points, settings).count
        settings = settings.replace(neighbors=max(round(neighbours), 1))
        if clusterer_of(settings).follows_links and settings.min_samples:
            sizes.append("min_samples")
    settings = settings.updated(
        {name: max(getattr(settings, name) * count // len(study.points), 1) for name in sizes}
    )
    if slices_lens(settings):
        ends = cover_intervals(study.lens, settings)
        return settings.replace(cover=[each.tolist() for each in ends])
    if isinstance(settings.landmarks, int):
        return settings.replace(landmarks=min(settings.landmarks, count))
    # A resample may be small enough for the other default.
    return settings.updated({"landmarks": vertex_rule(len(study.points), settings)})
