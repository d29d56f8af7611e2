"""The arrows of time in a figure. `assets/views/arrows.js` gives them the same shape on screen."""

import numpy as np

from mapperlab.core.analysis.time.moves import Moves
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.wording import counted
from mapperlab.core.output.arrows import arrow_widths
from mapperlab.core.output.export.legend import Section
from mapperlab.core.output.export.shapes import INK, Area, Layer

# The head is this long, beside twice the shaft's width.
_HEAD = 10.0


def arrow_layer(moves: Moves | None, places: Floats, radii: Floats) -> Layer:
    arrows = zip(moves.arrows, arrow_widths(moves).tolist(), strict=True) if moves else ()
    return Layer("arrows", [arrow(places[ends], radii[ends], width) for ends, width in arrows])


def arrow_key(moves: Moves | None) -> list[Section]:
    if not moves:
        return []
    low, high = moves.net[moves.drawn].min(), moves.net[moves.drawn].max()
    count = f"{low:,} to {high:,} net moves" if low < high else counted(high, "net move")
    return [Section("Arrows", f"{count} {moves.order}")]


def arrow(centres: Floats, radii: Floats, width: float) -> Area:
    """From the rim of one disc to that of the other. If they are too near, only the head."""
    step, head = centres[1] - centres[0], _HEAD + 2 * width
    length = float(np.hypot(*step))
    along = step / length if length else np.array([1.0, 0.0])
    spare = max(head - (length - radii.sum()), 0) / 2
    tail, tip = radii[0] - spare, length - radii[1] + spare
    side = np.array([(tail, width / 2), (tip - head, width / 2), (tip - head, 0.4 * head)])
    outline = np.vstack([side, (tip, 0), side[::-1] * (1, -1)])
    return Area([centres[0] + outline @ [along, (-along[1], along[0])]], INK, 1, "#ffffff", 0.4)
