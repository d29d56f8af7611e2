"""A figure's legend, and the axis of a graph that is laid out along its lens."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.data.ordering import as_lens
from mapperlab.core.data.table import DAY_SECONDS, Column, date_text
from mapperlab.core.data.thousands import thousands_mark
from mapperlab.core.output.colours import GRADIENT, NEUTRAL, Colouring
from mapperlab.core.output.export.shapes import FONT_SIZE, INK, Disc, Key, Line, Ramp, Text
from mapperlab.core.output.labels.text import printable, text_width, wrapped
from mapperlab.core.output.pipeline import Pipeline

SELECTED = "#e8590c"
_LINE = 1.3 * FONT_SIZE
_MIDDLE = 0.35 * FONT_SIZE  # from the middle of a digit to its baseline
_RAMP = (16.0, 150.0)
_SWATCH = 8.0
_TICK_CHARACTERS = 14


class Section(NamedTuple):
    """A further part of the legend, for a layer over the graph."""

    title: str
    remark: str
    entries: Sequence[tuple[str, Disc]] = ()


class _Legend:
    """Entries from the top down."""

    def __init__(self, left: float, top: float) -> None:
        self.key = Key([], [], [], [])
        self.left, self.y = left, top

    def words(self, text: str, indent: float = 0, bold: bool = False) -> None:
        for line in wrapped(text):
            baseline = self.y + _LINE / 2 + _MIDDLE
            self.key.texts.append(Text(self.left + indent, baseline, line, bold))
            self.y += _LINE

    def entry(self, text: str, disc: Disc, column: float = _SWATCH) -> None:
        """`column` is the radius of the largest disc in this run of entries."""
        padding = max(disc.radius - _LINE / 2, 0) + 1.5
        self.y += padding
        self.key.discs.append(disc._replace(x=self.left + column, y=self.y + _LINE / 2))
        self.words(text, 2 * column + 8)
        self.y += padding

    def ramp(self, ticks: list[str]) -> None:
        width, height = _RAMP
        self.y += _LINE / 2
        self.key.ramps.append(Ramp(self.left, self.y, width, height, GRADIENT))
        for y, tick in zip(np.linspace(self.y + height, self.y, 3).tolist(), ticks, strict=True):
            edge = self.left + width
            self.key.lines.append(Line((edge, y), (edge + 4, y), 1, INK))
            self.key.texts.append(Text(edge + 8, y + _MIDDLE, tick))
        self.y += height + _LINE / 2


def legend_key(
    colouring: Colouring,
    sizes: Counts,
    radii: Floats,
    shares: Floats | None,
    left: float,
    top: float,
    sections: Sequence[Section] = (),
) -> tuple[Key, float, float]:
    """The colours, the sizes and any selection; with the legend's width and height."""
    legend = _Legend(left, top)
    legend.words(colouring.title, bold=True)
    legend.words(colouring.subtitle)
    legend.y += 4
    is_gradient = colouring.shares is None
    if is_gradient and colouring.low < colouring.high:
        legend.ramp(colouring.ticks)
    elif is_gradient and not np.isnan(colouring.node_values).all():
        legend.entry(colouring.label(colouring.low), _swatch(GRADIENT[len(GRADIENT) // 2]))
    for label, colour in colouring.swatches:
        # Blank rows show in a figure only where a node has no others.
        if not is_gradient or np.isnan(colouring.node_values).any():
            legend.entry(label, _swatch(colour)._replace(dashed=is_gradient))

    legend.y += _LINE * 0.75
    legend.words("Rows in a node", bold=True)
    legend.y += 2
    for node in _sizes_shown(sizes, radii):
        disc = _swatch("#ffffff")._replace(radius=float(radii[node]))
        legend.entry(f"{sizes[node]:,}", disc, max(float(radii.max()), _SWATCH))

    if shares is not None:
        legend.y += _LINE * 0.75
        legend.words("Rows selected", bold=True)
        if (shares == 1).any():
            legend.entry("all", _swatch("#6b7280")._replace(outline=SELECTED, outline_width=2.5))
        if ((shares > 0) & (shares < 1)).any():
            legend.entry("some", _swatch("#9297a1"))
        if (shares == 0).any():
            legend.entry("none", _swatch("#dadcdf")._replace(outline="#e2e4e8"))
    for title, remark, entries in sections:
        legend.y += _LINE * 0.75
        legend.words(title, bold=True)
        if remark:
            legend.words(remark)
        for text, disc in entries:
            legend.entry(text, disc, max(_SWATCH, *(each.radius for _, each in entries)))
    width = max(text.x + _width(text) for text in legend.key.texts) - left
    return legend.key, width, legend.y - top


def axis_key(
    pipeline: Pipeline, values: tuple[float, float], span: tuple[float, float], y: float
) -> Key:
    """`values` are the lens's at the two ends of `span`."""
    column = pipeline.lens_as_column(pipeline.first_lens)
    caption = Text(sum(span) / 2, y + 2.2 * _LINE, printable(column.name), centred=True)
    key = Key([Line((span[0], y), (span[1], y), 1, INK)], [], [caption], [])
    for value, label in _ticks(column, *values):
        x = float(np.interp(value, values, span))
        key.lines.append(Line((x, y), (x, y + 5), 1, INK))
        text = Text(x, y + _LINE + 2, printable(label), centred=True)
        key.texts.append(text._replace(x=max(x, _width(text) / 2)))
    return key


def _ticks(column: Column, low: float, high: float) -> list[tuple[float, str]]:
    if low >= high:
        return []
    if column.kind == "date":
        length = 10 if high - low > 5 * DAY_SECONDS else 19
        return [(at, date_text(at)[:length]) for at in np.linspace(low, high, 6)[1:-1].tolist()]
    power = 10.0 ** math.floor(math.log10((high - low) / 8))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 8)
    if column.levels is not None:
        places = as_lens(column, np.arange(len(column.levels), dtype=np.float64)).tolist()
        named = sorted(zip(places, column.levels, strict=True))[:: math.ceil(step)]
        return [(place, _shortened(level)) for place, level in named if low <= place <= high]
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(count * step, f"{count * step:{thousands_mark(low, high)}.12g}") for count in counts]


def _shortened(level: str) -> str:
    """Without its middle, since the names of categories often differ only at the end."""
    half = _TICK_CHARACTERS // 2
    return level if len(level) <= _TICK_CHARACTERS else f"{level[: half - 1]}…{level[-half:]}"


def _swatch(colour: str) -> Disc:
    return Disc(0, 0, _SWATCH, ((colour, 1.0),), NEUTRAL, 1)


def _sizes_shown(sizes: Counts, radii: Floats) -> list[int]:
    """The largest node, one of middling width, and the smallest."""
    wanted = np.linspace(radii.max(), radii.min(), 3)
    nodes = np.abs(radii - wanted[:, np.newaxis]).argmin(axis=1).tolist()
    return list({int(sizes[node]): node for node in nodes}.values())


def _width(text: Text) -> float:
    return text_width(text.text) * FONT_SIZE * (1.12 if text.bold else 1)
