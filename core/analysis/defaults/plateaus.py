"""Among graphs at rising radii, find the shape that lasts.

Chance makes gaps and loops at small radii, and every shape ends as a blob at large ones. So a
radius counts in full once a row has enough neighbours, and for less with each step after that.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from mapperlab.core.analysis.defaults.radius_grid import RadiusGrid
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.components import component_rows
from mapperlab.core.topology.graph import Fate, Graph

# Components and loops.
Shape: TypeAlias = tuple[int, int]

ENOUGH_KEPT = 0.92
_FULL_STEPS = 3
_DECAYING_STEPS = 6
_DECAY = 0.65
_SIZEABLE_SHARE = 0.03
_SIZEABLE_ROWS = 30


class Trial(NamedTuple):
    """A graph in brief. It has a `shape` only if it keeps enough rows in sizeable components."""

    step: int
    shape: Shape | None
    placed: float
    specks: int
    graph: Graph


class Plateau(NamedTuple):
    """Consecutive trials with one shape, and the ratio of their last radius to their first."""

    shape: Shape
    score: float
    trials: list[Trial]
    weights: list[float]
    ratio: float

    @property
    def central(self) -> Trial:
        """Just above the weighted mean, as a resample needs; higher still if that ends specks."""
        centre = round(np.average(range(len(self.trials)), weights=self.weights))
        centre += centre + 4 < len(self.trials)
        last = max(centre, min(centre + 3, len(self.trials) - 3))
        return min(self.trials[centre : last + 1], key=lambda trial: trial.specks > 0)


def run_trials(
    grid: RadiusGrid,
    build: Callable[[float], Graph],
    loops: Callable[[Graph], int | None],
    start: int = 0,
    decay_from: int | None = None,
) -> list[Trial]:
    """Trials from step `start` until their weight is negligible. `loops` is None to reject."""
    trials: list[Trial] = []
    for step in range(start, len(grid.radii)):
        if decay_from is not None and step > decay_from + _DECAYING_STEPS:
            break
        checkpoint()
        trials.append(trial_of(step, build(grid.radii[step]), loops))
        if decay_from is None:
            decay_from = last_full_step(grid, trials)
    return trials


def last_full_step(grid: RadiusGrid, trials: Sequence[Trial]) -> int | None:
    """The last step that has full weight; None while no trial has a shape."""
    first = next((trial.step for trial in trials if trial.shape), None)
    if first is None:
        return None
    return max(first + _FULL_STEPS, int(np.searchsorted(grid.neighbours, grid.enough)))


def find_plateaus(grid: RadiusGrid, trials: Sequence[Trial], decay_from: int) -> list[Plateau]:
    plateaus = []
    for shape, run in groupby(trials, lambda trial: trial.shape):
        if shape is not None:
            members = list(run)
            weights = [_weight(grid, trial.step, decay_from) for trial in members]
            ratio = grid.radii[members[-1].step] / grid.radii[members[0].step]
            plateaus.append(Plateau(shape, sum(weights), members, weights, ratio))
    return plateaus


def votes_for(plateaus: Sequence[Plateau]) -> dict[Shape, float]:
    votes: dict[Shape, float] = {}
    for plateau in plateaus:
        votes[plateau.shape] = votes.get(plateau.shape, 0) + plateau.score
    return votes


def _weight(grid: RadiusGrid, step: int, decay_from: int) -> float:
    support: float = min(max(grid.neighbours[step], 1.0) / grid.enough, 1.0)
    return support**2 * _DECAY ** max(step - decay_from, 0)


def trial_of(step: int, graph: Graph, loops: Callable[[Graph], int | None]) -> Trial:
    covered = int(np.count_nonzero(graph.fates != Fate.OUTSIDE_THE_COVER)) or 1
    rows = component_rows(graph)
    sizeable = rows[rows >= min(_SIZEABLE_SHARE * covered, _SIZEABLE_ROWS)]
    count = loops(graph) if sizeable.sum() >= ENOUGH_KEPT * covered else None
    shape = None if count is None else (len(sizeable), count)
    return Trial(step, shape, rows.sum() / covered, len(rows) - len(sizeable), graph)
