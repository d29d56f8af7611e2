"""A drawing as plain shapes, in pixels with y down, which each file format renders its own way."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from mapperlab.core.base.arrays import Floats

INK = "#1f2937"
FONT_SIZE = 16.0
# A full frame with its legend is then as wide as a journal's page, with text of 7.5 points.
PIXELS_PER_INCH = 152.0


class Line(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    colour: str
    opacity: float = 1.0


class Disc(NamedTuple):
    """`slices` are colours with their shares, clockwise from the top."""

    x: float
    y: float
    radius: float
    slices: tuple[tuple[str, float], ...]
    outline: str
    outline_width: float
    dashed: bool = False


class Text(NamedTuple):
    """`y` is the baseline. The text starts at `x`, or is `centred` on it."""

    x: float
    y: float
    text: str
    bold: bool = False
    centred: bool = False


class Ramp(NamedTuple):
    """A bar whose colours run from the bottom to the top."""

    x: float
    y: float
    width: float
    height: float
    colours: tuple[str, ...]


class Area(NamedTuple):
    """Closed polygons, of which one inside another is a hole if it runs the other way."""

    rings: list[Floats]
    fill: str
    opacity: float
    outline: str
    outline_width: float


Shape: TypeAlias = Line | Disc | Text | Area


class Layer(NamedTuple):
    """Shapes that move with the graph, each drawn over those before it."""

    name: str
    shapes: Sequence[Shape]


class Key(NamedTuple):
    """The legend, or an axis."""

    lines: list[Line]
    discs: list[Disc]
    texts: list[Text]
    ramps: list[Ramp]


class Drawing(NamedTuple):
    """`edges` and `nodes` are in the graph's order. The layers lie `under` and `over` them."""

    width: float
    height: float
    description: str
    edges: list[Line]
    nodes: list[Disc]
    axis: Key
    legend: Key
    under: tuple[Layer, ...] = ()
    over: tuple[Layer, ...] = ()


def mixed(colour: str, other: str, share: float) -> str:
    """A `share` of `colour`, and the rest of `other`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(rest + (own - rest) * share) for own, rest in pairs).hex()
