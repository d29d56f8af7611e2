"""Outlines and labels as layers of a figure."""

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.output.export.shapes import (
    FONT_SIZE,
    INK,
    Area,
    Disc,
    Layer,
    Line,
    Shape,
    Text,
    mixed,
)
from mapperlab.core.output.labels.annotate import LINE_HEIGHT, Annotations

_TINT = 0.1
_STRENGTH = 0.8


def outline_layer(annotations: Annotations, shift: Floats) -> Layer:
    areas = [
        Area([ring + shift for ring in rings], colour, _TINT, _inked(colour), 1.5)
        for colour, rings in annotations.borders
    ]
    return Layer("outlines", areas)


def label_layer(annotations: Annotations, shift: Floats) -> Layer:
    leaders: list[Shape] = []
    boxes: list[Shape] = []
    for lines, colour, centre, size, leader in annotations.labels:
        (x1, y1), (x2, y2) = (leader + shift).tolist()
        leaders.append(Line((x1, y1), (x2, y2), 1.4, INK))
        leaders.append(Disc(x2, y2, 2.6, ((INK, 1.0),), "#ffffff", 0.8))
        corners = centre + shift + size / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        boxes.append(Area([corners], "#ffffff", 0.92, _inked(colour), 2))
        x, y = (centre + shift).tolist()
        for number, line in enumerate(lines):
            below = LINE_HEIGHT * (number - (len(lines) - 1) / 2) + 0.35
            boxes.append(Text(x, y + FONT_SIZE * below, line, centred=True))
    return Layer("labels", leaders + boxes)


def _inked(colour: str) -> str:
    """Darker, or a thin line of a pale colour would vanish on white."""
    return mixed(colour, INK, _STRENGTH)
