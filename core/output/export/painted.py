"""The figure as PNG and PDF, painted by Matplotlib."""

import io
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from threading import Lock
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.export.drawing import draw
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.shapes import (
    FONT_SIZE,
    INK,
    PIXELS_PER_INCH,
    Area,
    Disc,
    Drawing,
    Line,
    Ramp,
    Shape,
    Text,
)
from mapperlab.core.output.labels.text import printable
from mapperlab.core.output.pipeline import Pipeline

DOTS_PER_INCH = 600
_POINTS = 72 / PIXELS_PER_INCH
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei"),
    *("Arial Unicode MS", "WenQuanYi Zen Hei"),
)
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
# Matplotlib's settings and fonts are shared by all threads.
_lock = Lock()


def png(pipeline: Pipeline, extras: Extras) -> bytes:
    return _painted(draw(pipeline, extras), "png")


def pdf(pipeline: Pipeline, extras: Extras) -> bytes:
    return _painted(draw(pipeline, extras), "pdf")


def figure_bytes(
    paint: Callable[[Figure], None], suffix: str, title: str, cropped: bool = False
) -> bytes:
    """The file of a new figure, after `paint`. A `cropped` one is as large as what it holds."""
    style = {
        # Journals ask for embedded TrueType, and for text that can be edited.
        **{"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "mapperlab"},
        **{"font.family": [*_installed_fonts(), "sans-serif"], "text.parse_math": False},
        **{"savefig.bbox": "tight" if cropped else None, "savefig.pad_inches": 0.05},
    }
    # The user's own style must not leak in.
    with _lock, matplotlib.style.context(["default", style]):
        figure, contents = Figure(facecolor="white"), io.BytesIO()
        paint(figure)
        about = {"Title": printable(title), **_UNDATED.get(suffix, {})}
        figure.savefig(contents, format=suffix, dpi=DOTS_PER_INCH, metadata=about)
    return contents.getvalue()


def _painted(drawing: Drawing, suffix: str) -> bytes:
    def paint(figure: Figure) -> None:
        figure.set_size_inches(drawing.width / PIXELS_PER_INCH, drawing.height / PIXELS_PER_INCH)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        _paint(axes, drawing)
        axes.set(xlim=(0, drawing.width), ylim=(drawing.height, 0))

    return figure_bytes(paint, suffix, drawing.description)


@cache
def _installed_fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in _FONTS if name in installed]


def _paint(axes: Axes, drawing: Drawing) -> None:
    under, over = (
        [shape for layer in layers for shape in layer.shapes]
        for layers in (drawing.under, drawing.over)
    )
    _shapes(axes, [*under, *drawing.edges, *drawing.nodes, *over])
    for key in (drawing.axis, drawing.legend):
        _shapes(axes, [*key.lines, *key.discs, *key.texts])
        for ramp in key.ramps:
            _ramp(axes, ramp)


def _shapes(axes: Axes, shapes: Iterable[Shape]) -> None:
    """All have one `zorder`, so they are painted in this order."""
    painters: dict[type, Any] = {Line: _lines, Disc: _discs, Text: _texts, Area: _areas}
    for kind, run in groupby(shapes, type):
        painters[kind](axes, list(run))


def _texts(axes: Axes, texts: list[Text]) -> None:
    size = FONT_SIZE * _POINTS
    for x, y, text, bold, centred in texts:
        weight, align = "bold" if bold else "normal", "center" if centred else "left"
        axes.text(x, y, text, size=size, color=INK, weight=weight, ha=align, zorder=1)


def _areas(axes: Axes, areas: list[Area]) -> None:
    for rings, fill, opacity, outline, width in areas:
        path = Path.make_compound_path(*(Path([*ring, ring[0]], closed=True) for ring in rings))
        style: dict[str, Any] = {"fc": (fill, opacity), "ec": outline, "lw": width * _POINTS}
        axes.add_artist(PathPatch(path, joinstyle="round", zorder=1, **style))


def _lines(axes: Axes, lines: list[Line]) -> None:
    collection = LineCollection(
        [(line.start, line.end) for line in lines],
        linewidths=[line.width * _POINTS for line in lines],
        colors=[(line.colour, line.opacity) for line in lines],
        zorder=1,
    )
    axes.add_collection(collection, autolim=False)


def _discs(axes: Axes, discs: list[Disc]) -> None:
    paths, fills, outlines, widths, dashes = [], [], [], [], []
    for disc in discs:
        checkpoint()
        shapes = [(Path.unit_circle(), disc.slices[0][0] if len(disc.slices) == 1 else "none")]
        if len(disc.slices) > 1:
            # With y down, angles run clockwise, and the top is at -90 degrees.
            ends = np.cumsum([0, *(share for _, share in disc.slices)]) * 360 - 90
            wedges = map(Path.wedge, ends[:-1], ends[1:])
            shapes[:0] = zip(wedges, (colour for colour, _ in disc.slices), strict=True)
        for shape, fill in shapes:
            is_rim = shape is shapes[-1][0]
            paths.append(Path(np.asarray(shape.vertices) * disc.radius + disc[:2], shape.codes))
            fills.append(fill)
            outlines.append(disc.outline if is_rim else "none")
            widths.append(disc.outline_width * _POINTS)
            dashes.append((0, (2, 2)) if disc.dashed else "solid")
    collection = PathCollection(
        paths, facecolors=fills, edgecolors=outlines, linewidths=widths, linestyles=dashes, zorder=1
    )
    axes.add_collection(collection, autolim=False)


def _ramp(axes: Axes, ramp: Ramp) -> None:
    axes.imshow(
        np.linspace(1, 0, 256)[:, np.newaxis],
        cmap=LinearSegmentedColormap.from_list("ramp", ramp.colours),
        extent=(ramp.x, ramp.x + ramp.width, ramp.y + ramp.height, ramp.y),
        aspect="auto",
    )
