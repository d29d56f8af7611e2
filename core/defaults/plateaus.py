"""Among graphs at rising radii, find the shape that lasts.

Chance makes gaps and loops at small radii, and every shape ends as a blob at large ones. So a
radius counts in full once a row has enough neighbours, and for less with each step after that.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from mapperlab.core.defaults.ladder import Ladder
from mapperlab.core.graph import Fate, Graph
from mapperlab.core.jobs.job import checkpoint
from mapperlab.core.stability.pieces import component_rows

# Components and loops.
Shape: TypeAlias = tuple[int, int]

ENOUGH_KEPT = 0.92
_ENOUGH_NEIGHBOURS = 16
_FULL_RUNGS = 3
_FADING_RUNGS = 8
_FADE = 0.8
# Separate components can only merge as the radius grows, so the merged shape has a head start.
_COMPONENT_BONUS = 1.25
_FINER_COUNTS = 0.7
# Shares of the best score: at which a plateau has a vote, and at which its shape has enough.
_COUNTS_FROM, _WINS_FROM = 0.5, 0.65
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
        trials.append(_trial(rung, build(ladder.radii[rung]), loops))
        if fade is None:
            fade = fading_rung(ladder, trials)
    return trials


def fading_rung(ladder: Ladder, trials: Sequence[Trial]) -> int | None:
    """The last rung that counts in full; None while no trial has a shape."""
    first = next((trial.rung for trial in trials if trial.shape), None)
    if first is None:
        return None
    return max(first + _FULL_RUNGS, int(np.searchsorted(ladder.neighbours, _ENOUGH_NEIGHBOURS)))


def find_plateaus(ladder: Ladder, trials: Sequence[Trial], fade: int) -> list[Plateau]:
    plateaus = []
    for shape, run in groupby(trials, lambda trial: trial.shape):
        if shape is not None:
            members = list(run)
            weights = [_weight(ladder, trial.rung, fade) for trial in members]
            ratio = ladder.radii[members[-1].rung] / ladder.radii[members[0].rung]
            plateaus.append(Plateau(shape, sum(weights), members, weights, ratio))
    return plateaus


def best_plateau(ladder: Ladder, trials: Sequence[Trial], fade: int) -> Plateau | None:
    return max(
        find_plateaus(ladder, trials, fade),
        key=lambda each: each.score * _COMPONENT_BONUS ** min(each.shape[0], 3),
        default=None,
    )


def votes_for(plateaus: Sequence[Plateau]) -> dict[Shape, float]:
    votes: dict[Shape, float] = {}
    for plateau in plateaus:
        votes[plateau.shape] = votes.get(plateau.shape, 0) + plateau.score
    return votes


def agreed_shape(plateaus: Sequence[Plateau]) -> Shape:
    """From the best plateau of each cover, coarsest first.

    A fine cover breaks thin strands, so the coarse ones weigh most on the components. A coarse
    cover cannot see a small loop, so the most loops that last well under any cover win.
    """
    components = np.bincount(
        [each.shape[0] for each in plateaus],
        [each.score * _FINER_COUNTS**at for at, each in enumerate(plateaus)],
    ).argmax()
    whole = [each for each in plateaus if each.shape[0] == components]
    best = max(each.score for each in whole)
    votes = votes_for([each for each in whole if each.score >= _COUNTS_FROM * best])
    return max(shape for shape, score in votes.items() if score >= _WINS_FROM * best)


def _weight(ladder: Ladder, rung: int, fade: int) -> float:
    support: float = min(max(ladder.neighbours[rung], 1.0) / _ENOUGH_NEIGHBOURS, 1.0)
    return support**2 * _FADE ** max(rung - fade, 0)


def _trial(rung: int, graph: Graph, loops: Callable[[Graph], int | None]) -> Trial:
    covered = int(np.count_nonzero(graph.fates != Fate.OUTSIDE_THE_COVER)) or 1
    rows = component_rows(graph)
    sizeable = rows[rows >= min(_PIECE_SHARE * covered, _PIECE_ROWS)]
    count = loops(graph) if sizeable.sum() >= ENOUGH_KEPT * covered else None
    shape = None if count is None else (len(sizeable), count)
    return Trial(rung, shape, rows.sum() / covered, len(rows) - len(sizeable), graph)
