"""Among settings that give the same shape, find those that best withstand perturbation."""

import heapq
from collections.abc import Sequence

import numpy as np

from mapperlab.core.analysis.defaults.plateaus import Trial, trial_of
from mapperlab.core.analysis.defaults.survey import Survey
from mapperlab.core.analysis.perturbations import nearby_settings, resample
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.methods.mapper import mapper_graph

_MOST_GRAPHS, _MOST_ROWS_IN_ALL = 400, 240_000
_MOST_PERTURBATIONS = 80
# Above any `seed` setting: a choice made on the confidence's own draws would inflate it.
_SEED = 2**31


def most_robust(
    survey: Survey, trials: Sequence[Trial], penalties: Sequence[float]
) -> tuple[int, float]:
    """The trial whose shape the fewest perturbations change, and the share that change it.

    Each count starts at the trial's penalty. Only the trial with the lowest count is perturbed
    next, so a good first guess ends the search early.
    """
    graphs = min(_MOST_GRAPHS, _MOST_ROWS_IN_ALL // len(survey.points))
    goal = min(_MOST_PERTURBATIONS, graphs // 4)
    queue = sorted((penalty, 0, at) for at, penalty in enumerate(penalties))
    for _ in range(graphs):
        losses, tried, at = queue[0]
        if tried == goal:
            break
        checkpoint()
        lost = not _survives(survey, trials[at], tried)
        heapq.heapreplace(queue, (losses + lost, tried + 1, at))
    losses, tried, at = max(queue, key=lambda entry: (entry[1], -entry[0]))
    return at, (losses - penalties[at]) / tried


def _survives(survey: Survey, trial: Trial, perturbation: int) -> bool:
    """Even perturbations move the settings, and odd ones leave out rows."""
    points, lens, settings = survey.points, survey.lens, trial.graph.settings
    if perturbation % 2:
        kept = resample(len(points), np.random.default_rng([_SEED, perturbation]))
        points, lens = points.subset(kept).as_whole_table(), lens[kept]
    else:
        settings = nearby_settings(settings, survey.grid.radius_step, _SEED, perturbation // 2)
    graph = mapper_graph(points, lens, settings)
    return trial_of(trial.step, graph, lambda graph: graph.loops).shape == trial.shape
