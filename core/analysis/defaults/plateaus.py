"""Among graphs at rising radii, find the shape that lasts.

Chance makes gaps and loops at small radii, and every shape ends as a blob at large ones. So a
radius counts in full once a row has enough neighbours, and for less with each step after that.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from mapperlab.core.analysis.defaults.radius_grid import Ladder
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.topology.components import component_rows
from mapperlab.core.topology.graph import Fate, Graph

# Components and loops.
Shape: TypeAlias = tuple[int, int]

ENOUGH_KEPT = 0.92
_FULL_RUNGS = 3
_FADING_RUNGS = 6
_FADE = 0.65
_PIECE_SHARE = 0.03
_PIECE_ROWS = 30


class Trial(NamedTuple):
    """A graph in brief. It has a `shape` only if it keeps enough rows in sizeable components."""

    rung: int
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
    def heart(self) -> Trial:
        """A little above the centre of weight, as fewer rows would need; more to lose specks."""
        centre = round(np.average(range(len(self.trials)), weights=self.weights))
        centre += centre + 4 < len(self.trials)
        last = max(centre, min(centre + 3, len(self.trials) - 3))
        return min(self.trials[centre : last + 1], key=lambda trial: trial.specks > 0)


def climb(
    ladder: Ladder,
    build: Callable[[float], Graph],
    loops: Callable[[Graph], int | None],
    start: int = 0,
    fade: int | None = None,
) -> list[Trial]:
    """Trials from rung `start` until radii no longer count. `loops` may turn a graph down."""
    trials: list[Trial] = []
    for rung in range(start, len(ladder.radii)):
        if fade is not None and rung > fade + _FADING_RUNGS:
            break
        checkpoint()
        trials.append(trial_of(rung, build(ladder.radii[rung]), loops))
        if fade is None:
            fade = fading_rung(ladder, trials)
    return trials


def fading_rung(ladder: Ladder, trials: Sequence[Trial]) -> int | None:
    """The last rung that counts in full; None while no trial has a shape."""
    first = next((trial.rung for trial in trials if trial.shape), None)
    if first is None:
        return None
    return max(first + _FULL_RUNGS, int(np.searchsorted(ladder.neighbours, ladder.enough)))


def find_plateaus(ladder: Ladder, trials: Sequence[Trial], fade: int) -> list[Plateau]:
    plateaus = []
    for shape, run in groupby(trials, lambda trial: trial.shape):
        if shape is not None:
            members = list(run)
            weights = [_weight(ladder, trial.rung, fade) for trial in members]
            ratio = ladder.radii[members[-1].rung] / ladder.radii[members[0].rung]
            plateaus.append(Plateau(shape, sum(weights), members, weights, ratio))
    return plateaus


def votes_for(plateaus: Sequence[Plateau]) -> dict[Shape, float]:
    votes: dict[Shape, float] = {}
    for plateau in plateaus:
        votes[plateau.shape] = votes.get(plateau.shape, 0) + plateau.score
    return votes


def _weight(ladder: Ladder, rung: int, fade: int) -> float:
    support: float = min(max(ladder.neighbours[rung], 1.0) / ladder.enough, 1.0)
    return support**2 * _FADE ** max(rung - fade, 0)


def trial_of(rung: int, graph: Graph, loops: Callable[[Graph], int | None]) -> Trial:
    covered = int(np.count_nonzero(graph.fates != Fate.OUTSIDE_THE_COVER)) or 1
    rows = component_rows(graph)
    sizeable = rows[rows >= min(_PIECE_SHARE * covered, _PIECE_ROWS)]
    count = loops(graph) if sizeable.sum() >= ENOUGH_KEPT * covered else None
    shape = None if count is None else (len(sizeable), count)
    return Trial(rung, shape, rows.sum() / covered, len(rows) - len(sizeable), graph)
