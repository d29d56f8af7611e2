"""The shape that the covers of a survey agree on."""

from collections.abc import Sequence

import numpy as np

from mapperlab.core.analysis.defaults.plateaus import Plateau, Shape, votes_for

_FINER_COVER = 0.7
_NEXT_COVER = 0.35
# The share of the best evidence at which a shape with more loops wins. It is lower for rows along
# curves, where sampling can break a loop but cannot make one.
_MORE_LOOPS, _MORE_LOOPS_ON_STRANDS = 0.9, 0.42


def agreed_shape(covers: Sequence[Sequence[Plateau]], strands: bool) -> Shape:
    """From the plateaus of each cover, coarsest first.

    A fine cover breaks thin strands, so the coarse ones weigh most on the components. A coarse
    cover cannot see a small loop, so the most loops that last well under a few covers win.
    """
    votes = [votes_for(plateaus) for plateaus in covers if plateaus]
    winners = [max(each.items(), key=lambda vote: vote[1]) for each in votes]
    components = np.bincount(
        [shape[0] for shape, _ in winners],
        [score * _FINER_COVER**at for at, (_, score) in enumerate(winners)],
    ).argmax()
    scores_of: dict[Shape, list[float]] = {}
    for each in votes:
        whole = {shape: score for shape, score in each.items() if shape[0] == components}
        for shape, score in whole.items():
            # A shape that another outlasts under the same cover is only a passing stage.
            scores_of.setdefault(shape, []).append(score * (score / max(whole.values())) ** 2)
    evidence = {
        shape: sum(score * _NEXT_COVER**at for at, score in enumerate(sorted(scores)[::-1]))
        for shape, scores in scores_of.items()
    }
    bar = max(evidence.values()) * (_MORE_LOOPS_ON_STRANDS if strands else _MORE_LOOPS)
    return max(shape for shape, score in evidence.items() if score >= bar)
