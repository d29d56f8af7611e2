"""The figure as SVG: named groups of plain shapes and real text, easy to edit afterwards."""

import math
from collections.abc import Iterator
from html import escape

from mapperlab.core.base.arrays import Floats
from mapperlab.core.output.export.drawing import draw
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.shapes import (
    FONT_SIZE,
    INK,
    PIXELS_PER_INCH,
    Area,
    Disc,
    Drawing,
    Key,
    Layer,
    Line,
    Ramp,
    Shape,
    Text,
)
from mapperlab.core.output.pipeline import Pipeline

_MILLIMETRES = 25.4 / PIXELS_PER_INCH


def svg(pipeline: Pipeline, extras: Extras) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{markup(draw(pipeline, extras))}\n'.encode()


def markup(drawing: Drawing) -> str:
    width, height = drawing.width, drawing.height
    nodes = (f'<g id="node-{n}">{_disc(disc)}</g>' for n, disc in enumerate(drawing.nodes))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.2f} {height:.2f}" '
            f'width="{width * _MILLIMETRES:.2f}mm" height="{height * _MILLIMETRES:.2f}mm" '
            f'font-family="Arial, Helvetica, sans-serif" font-size="{FONT_SIZE:g}">',
            f"<desc>{escape(drawing.description)}</desc>",
            f'<rect id="background" width="{width:.2f}" height="{height:.2f}" fill="#ffffff"/>',
            '<g id="graph">',
            *map(_layer, drawing.under),
            *('<g id="edges">', *map(_line, drawing.edges), "</g>"),
            *('<g id="nodes">', *nodes, "</g>"),
            *map(_layer, drawing.over),
            *_key("axis", drawing.axis),
            "</g>",
            *_key("legend", drawing.legend),
            "</svg>",
        ]
    )


def _key(name: str, key: Key) -> Iterator[str]:
    if key.texts:
        yield f'<g id="{name}">'
        yield from (*map(_ramp, key.ramps), *map(_line, key.lines), *map(_disc, key.discs))
        yield from map(_text, key.texts)
        yield "</g>"


def _layer(layer: Layer) -> str:
    shapes = "\n".join(map(_shape, layer.shapes))
    return shapes and f'<g id="{layer.name}" pointer-events="none">\n{shapes}\n</g>'


def _shape(shape: Shape) -> str:
    match shape:
        case Line():
            return _line(shape)
        case Disc():
            return _disc(shape)
        case Text():
            return _text(shape)
        case Area():
            return _area(shape)


def path_data(rings: list[Floats]) -> str:
    corners = (" ".join(f"{x:.1f},{y:.1f}" for x, y in ring.tolist()) for ring in rings)
    return "".join(f"M{ring}Z" for ring in corners)


def _area(area: Area) -> str:
    return (
        f'<path d="{path_data(area.rings)}" fill="{area.fill}" '
        f'fill-opacity="{area.opacity:g}" stroke="{area.outline}" '
        f'stroke-width="{area.outline_width:.3g}" stroke-linejoin="round"/>'
    )


def _line(line: Line) -> str:
    (x1, y1), (x2, y2) = line.start, line.end
    return (
        f'<line x1="{x1:.2f}" y1="{y1:.2f}" x2="{x2:.2f}" y2="{y2:.2f}" stroke="{line.colour}" '
        f'stroke-width="{line.width:.3g}" stroke-opacity="{line.opacity:.2g}"/>'
    )


def _disc(disc: Disc) -> str:
    is_plain = len(disc.slices) == 1
    dashes = f' stroke-dasharray="{2 * disc.outline_width:.3g}"' if disc.dashed else ""
    circle = (
        f'<circle cx="{disc.x:.2f}" cy="{disc.y:.2f}" r="{disc.radius:.2f}" '
        f'fill="{disc.slices[0][0] if is_plain else "none"}" stroke="{disc.outline}" '
        f'stroke-width="{disc.outline_width:.3g}"{dashes}/>'
    )
    return circle if is_plain else "".join(_slices(disc)) + circle


def _slices(disc: Disc) -> Iterator[str]:
    def rim(turn: float) -> str:
        angle = math.tau * turn
        x, y = disc.x + disc.radius * math.sin(angle), disc.y - disc.radius * math.cos(angle)
        return f"{x:.2f} {y:.2f}"

    arc, turn = f"A{disc.radius:.2f} {disc.radius:.2f} 0 0 1 ", 0.0
    for colour, share in disc.slices:
        # In three arcs: one whose ends round to the same point would vanish.
        outline = arc.join(rim(turn + share * third / 3) for third in range(4))
        yield f'<path d="M{disc.x:.2f} {disc.y:.2f}L{outline}Z" fill="{colour}"/>'
        turn += share


def _text(text: Text) -> str:
    style = ' font-weight="bold"' * text.bold + ' text-anchor="middle"' * text.centred
    place = f'x="{text.x:.2f}" y="{text.y:.2f}"'
    return f'<text {place} fill="{INK}"{style}>{escape(text.text)}</text>'


def _ramp(ramp: Ramp) -> str:
    last = len(ramp.colours) - 1
    stops = (f'<stop offset="{n / last:g}" stop-color="{c}"/>' for n, c in enumerate(ramp.colours))
    return (
        f'<linearGradient id="ramp" x1="0" y1="1" x2="0" y2="0">{"".join(stops)}</linearGradient>'
        f'<rect x="{ramp.x:.2f}" y="{ramp.y:.2f}" width="{ramp.width:g}" height="{ramp.height:g}" '
        'fill="url(#ramp)"/>'
    )
