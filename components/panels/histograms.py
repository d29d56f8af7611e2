"""Two distributions in one small picture."""

import numpy as np
from dash import html

from mapperlab.components.parts import svg_address
from mapperlab.core.analysis.explain.columns import share_text
from mapperlab.core.analysis.explain.distributions import Distributions
from mapperlab.core.base.arrays import Floats

# Orange and blue, which colour-blind readers tell apart, and which read on light and on dark.
_COLOURS = ("#e8710a", "#3b8ed6")
_WIDTH, _HEIGHT = 160, 28


def paired_histogram(distributions: Distributions, names: tuple[str, str]) -> html.Div:
    shares, labels = distributions.shares, distributions.labels
    if not shares.size:
        return html.Div()
    tops = _HEIGHT - shares / shares.max() * (_HEIGHT - 1)
    draw = _outline if distributions.binned else _bars
    shapes = "".join(draw(tops[side], side) for side in (1, 0))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
        f' preserveAspectRatio="none">{shapes}</svg>'
    )
    about = _description(distributions, names)
    picture = html.Img(src=svg_address(svg.encode()), alt=about, title=about)
    axis = html.Div([html.Span(label) for label in labels], className="axis")
    return html.Div([picture, axis], className="paired " + "binned" * distributions.binned)


def _outline(tops: Floats, side: int) -> str:
    ends = np.linspace(0, _WIDTH, len(tops) + 1)[1:]
    steps = "".join(f"V{top:.1f}H{end:.1f}" for top, end in zip(tops, ends, strict=True))
    paint = f'fill="{_COLOURS[side]}" fill-opacity=".38" stroke="{_COLOURS[side]}"'
    return f'<path d="M0 {_HEIGHT}{steps}V{_HEIGHT}" {paint}/>'


def _bars(tops: Floats, side: int) -> str:
    pitch = _WIDTH / len(tops)
    width = min(18, 0.4 * pitch)
    lefts = (np.arange(len(tops)) + 0.5) * pitch + (side - 1) * width
    bars = "".join(
        f"M{left:.1f} {_HEIGHT}V{top:.1f}h{width:.1f}V{_HEIGHT}z"
        for left, top in zip(lefts, tops, strict=True)
    )
    return f'<path d="{bars}" fill="{_COLOURS[side]}"/>'


def _description(distributions: Distributions, names: tuple[str, str]) -> str:
    labels = distributions.labels
    if distributions.binned:
        return f"Histograms of {names[0]} and {names[1]}, from {labels[0]} to {labels[1]}"
    return "\n".join(
        f"{label}: {share_text(first)} of {names[0]}, {share_text(second)} of {names[1]}"
        for label, first, second in zip(labels, *distributions.shares, strict=True)
    )
