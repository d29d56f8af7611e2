"""Each feature's p-value against noise, and what that says in plain words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.noise.copies import has_noise, noise_like
from mapperlab.core.analysis.noise.links import FEWEST_POINTS, local_links
from mapperlab.core.analysis.noise.null import (
    distinct,
    of_a_sheet,
    strongest,
    strongest_of_columns,
    strongest_of_noise,
)
from mapperlab.core.analysis.noise.series import Series, series_of
from mapperlab.core.analysis.noise.strengths import feature_strengths
from mapperlab.core.analysis.noise.surrogates import SHORTEST_SPECTRUM, is_mostly_copied
from mapperlab.core.analysis.stability.confidence import RECURRING
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.wording import counted
from mapperlab.core.geometry.points.model import Points, kept_with_points

LEVEL = 0.05
MOST_ROWS = 2000
NOTHING = "Nothing here beats noise."
# Rows × columns × the fewer of them: past this, one copy of the columns takes seconds.
_MOST_COLUMN_WORK = 3_000_000_000
_MEASURES = {"component": 0, "community": 0, "loop": 1, "flare": 2, "specks": 0}
_NOUNS = {"component": "group", "community": "group", "loop": "loop", "flare": "flare"}

NOISE_MEANING = (
    "p is how often Gaussian noise with the table's size and covariance has a group, loop or flare "
    "as strong, allowing for all that were looked at and for any choice of lens, cover or radius. "
    "A feature is supported if p is at most 0.05 and its confidence is at least 50%. The test "
    "cannot rule out batch effects. Except in windows of a series, it takes the rows to be "
    "independent."
)


@dataclass(frozen=True)
class Trial:
    """The rows to test, as `points` and, unless that is too slow, as `columns` before `reduce`.

    If they are windows, `series` is what they were cut from.
    """

    points: Points
    columns: Points | None
    series: Series | None
    reduce: int
    seed: int
    note: str


@dataclass(frozen=True)
class Evidence:
    """The features' `strengths` and `p`; and the strongest group, hole and fork of the table
    (`own`) and of each copy (`noise`), which are the same for any graph."""

    strengths: Floats
    p: Floats
    own: Floats
    noise: Floats


def why_untested(pipeline: GraphPipeline) -> str | None:
    points = pipeline.points
    if pipeline.is_exact:
        return "this Reeb graph is exact for its surface"
    if not has_noise(points):
        return f"Gaussian noise does not suit the {points.metric.name} metric"
    if len(_tested(points, pipeline.settings.seed)) < FEWEST_POINTS:
        return f"the test needs {FEWEST_POINTS} distinct rows"
    series = len(points) < 2 * SHORTEST_SPECTRUM and series_of(pipeline, points.rows)
    if series and is_mostly_copied(series.run_lengths):
        return f"a single series needs {SHORTEST_SPECTRUM} rows without a gap"
    return None


@kept_with_points
def _tested(points: Points, seed: int) -> Points:
    return distinct(points.subset(sample(len(points), MOST_ROWS, seed)))


def plan_trial(pipeline: GraphPipeline) -> Trial:
    points, seed = pipeline.points, pipeline.settings.seed
    tested = _tested(points, seed)
    note = f"Tested on a seeded sample of {MOST_ROWS:,} rows." if len(points) > MOST_ROWS else ""
    if series := series_of(pipeline, tested.rows):
        note += " The noise is windows of a Gaussian series with the same dependence over time."
    whole, columns = pipeline.column_points, None
    if len(tested) * whole.dimension * min(len(tested), whole.dimension) <= _MOST_COLUMN_WORK:
        columns = whole.subset(whole.rows.searchsorted(tested.rows).astype(np.int32))
    else:
        note += " There are too many columns to check whether their own shapes explain a feature."
    return Trial(tested, columns, series, pipeline.settings.reduce or 0, seed, note.strip())


def weigh(trial: Trial, features: Sequence[Feature], noise: Floats | None = None) -> Evidence:
    """`noise` is that of an earlier test of the same points, if there was one."""
    checkpoint("Measuring the features")
    links, measures = local_links(trial.points), _measures(features)
    own, least = strongest(links), of_a_sheet(len(trial.points))[measures]
    hopeful, strengths = own[measures] > least, np.zeros(len(features))
    strengths[hopeful] = feature_strengths(trial.points, links, [*compress(features, hopeful)])
    # No feature counts for more than the search finds, because that is all that copies get.
    strengths = np.minimum(strengths, own[measures])
    if not (strengths > least).any():
        return Evidence(strengths, np.ones(len(features)), own, np.empty((0, len(own))))
    if noise is None:
        noise = strongest_of_noise(noise_like(trial.points, trial.series), own, trial.seed)
    return Evidence(strengths, p_values(strengths, noise[:, measures]), own, noise)


def p_values(strengths: Floats, noise: Floats) -> Floats:
    """Against a column of `noise` each, with Bonferroni's correction for the three measures."""
    matched = (noise >= strengths).sum(axis=0)
    return np.asarray(np.minimum(3 * (1 + matched) / (1 + len(noise)), 1))


def explained_by_columns(
    trial: Trial, features: Sequence[Feature], evidence: Evidence
) -> list[bool | None]:
    """For each feature that beats noise: whether noise with the table's own columns matches it."""
    beats_noise = evidence.p <= LEVEL
    if trial.columns is None or not beats_noise.any():
        return [None] * len(features)
    found = strongest_of_columns(
        trial.columns, trial.series, trial.reduce, evidence.own, trial.seed
    )
    matched = (found[:, _measures(features)] >= evidence.strengths).sum(axis=0)
    return [bool(n >= 2) if beats else None for n, beats in zip(matched, beats_noise, strict=True)]


def is_supported(feature: Feature, p: float, confidence: float | None) -> bool:
    """A community is not resampled: it is a way to read the graph, and no part of its shape."""
    return p <= LEVEL and (feature.kind == "community" or (confidence or 0) >= RECURRING)


def findings(features: Sequence[Feature], results: Sequence[dict[str, Any]]) -> list[Feature]:
    """The supported features. A component gives way to its communities, so no row counts twice."""
    supported = [
        each for each, result in zip(features, results, strict=True) if result["supported"]
    ]
    split = {int(each.nodes[0]) for each in supported if each.kind == "community"}
    return [
        each
        for each in supported
        if each.kind != "component" or split.isdisjoint(each.nodes.tolist())
    ]


def verdict_text(features: Sequence[Feature], results: Sequence[dict[str, Any]]) -> str:
    """Such as "3 groups and 1 loop beat noise"."""
    counts = Counter(_NOUNS[each.kind] for each in findings(features, results))
    parts = [counted(counts[noun], noun) for noun in ("group", "loop", "flare") if counts[noun]]
    if not parts:
        is_fleeting = any((result["p"] or 1) <= LEVEL for result in results)
        return "Nothing here both recurs and beats noise." if is_fleeting else NOTHING
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    text = f"{listed} {'beats' if counts.total() == 1 else 'beat'} noise."
    explained = [result["by_columns"] for result in results if result["supported"]]
    if any(explained):
        how_many = "some" if not all(explained) else "it" if counts.total() == 1 else "them"
        text += f" Skewed or two-humped columns alone could explain {how_many}."
    return text


def _measures(features: Sequence[Feature]) -> list[int]:
    return [_MEASURES[each.kind] for each in features]
