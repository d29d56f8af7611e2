"""Which arrows of time a picture shows, and how thick they are."""

import numpy as np

from mapperlab.core.analysis.time.moves import Moves, moves_along
from mapperlab.core.analysis.time.timeline import timeline_of
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import ChoiceNeededError, LimitError
from mapperlab.core.output.pipeline import Pipeline

_THINNEST, _THICKEST = 1.0, 3.0


def shown_moves(pipeline: Pipeline) -> Moves | None:
    """None without arrows. Unless `arrows` asks for them, they never keep a graph from view."""
    asked = pipeline.given.arrows
    if asked is False:
        return None
    timeline = timeline_of(pipeline)
    if not (timeline or asked):
        return None
    try:
        moves = moves_along(pipeline, timeline)
    except (ChoiceNeededError, LimitError):
        if asked:
            raise
        return None
    return moves if moves.drawn.any() else None


def arrow_widths(moves: Moves) -> Floats:
    """In the layout's units. They grow with the net moves."""
    net = moves.net[moves.drawn]
    return np.asarray(_THINNEST + (_THICKEST - _THINNEST) * net / net.max())
