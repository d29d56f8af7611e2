"""Of the settings that show one shape, the one that keeps it best when they and the rows change."""

import heapq
from collections.abc import Sequence

import numpy as np

from mapperlab.core.analysis.defaults.plateaus import Trial, trial_of
from mapperlab.core.analysis.defaults.survey import Survey
from mapperlab.core.analysis.perturbations import nearby_settings, resample
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.methods.mapper import mapper_graph

_MOST_GRAPHS, _MOST_ROWS_IN_ALL = 400, 240_000
_MOST_NUDGES = 80
# Beyond any `seed` setting: a choice fitted to the draws of the confidence would flatter it.
_SEED = 2**31


def roomiest(
    survey: Survey, trials: Sequence[Trial], handicaps: Sequence[float]
) -> tuple[int, float]:
    """The trial that loses its shape least, counting from its handicap; and how often it does.

    Only the leader is ever nudged, so a good first guess ends the race early.
    """
    graphs = min(_MOST_GRAPHS, _MOST_ROWS_IN_ALL // len(survey.points))
    goal = min(_MOST_NUDGES, graphs // 4)
    race = sorted((handicap, 0, at) for at, handicap in enumerate(handicaps))
    for _ in range(graphs):
        losses, nudges, at = race[0]
        if nudges == goal:
            break
        checkpoint()
        lost = not _survives(survey, trials[at], nudges)
        heapq.heapreplace(race, (losses + lost, nudges + 1, at))
    losses, nudges, at = max(race, key=lambda entry: (entry[1], -entry[0]))
    return at, (losses - handicaps[at]) / nudges


def _survives(survey: Survey, trial: Trial, nudge: int) -> bool:
    """As for the confidence, the settings move or rows are left out: here in turns."""
    points, lens, settings = survey.points, survey.lens, trial.graph.settings
    if nudge % 2:
        kept = resample(len(points), np.random.default_rng([_SEED, nudge]))
        points, lens = points.subset(kept).as_whole_table(), lens[kept]
    else:
        settings = nearby_settings(settings, survey.ladder.radius_step, _SEED, nudge // 2)
    graph = mapper_graph(points, lens, settings)
    return trial_of(trial.rung, graph, lambda graph: graph.loops).shape == trial.shape
