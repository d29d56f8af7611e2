"""Kaplan–Meier curves as a figure, with their bands, censoring marks and numbers at risk."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mapperlab.core.analysis.explain.explanation import THE_REST, THE_SELECTION
from mapperlab.core.analysis.explain.survival import survival_of
from mapperlab.core.analysis.survival.comparison import INTERVAL, GroupSurvival, Survival
from mapperlab.core.analysis.survival.estimates import Curve
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.wording import shortened
from mapperlab.core.output.colours import OTHER, PALETTE
from mapperlab.core.output.export.explanation import compared_parts, picks_of
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.legend import SELECTED
from mapperlab.core.output.export.painted import figure_bytes
from mapperlab.core.output.export.shapes import INK
from mapperlab.core.output.labels.regions import outline_colours
from mapperlab.core.output.labels.text import printable
from mapperlab.core.output.pipeline import Pipeline

# In inches. The text is as large as that of the graph's figure.
_PLOT, _SMALL_PLOT, _LINE = (3.5, 2.3), (2.7, 1.6), 0.15
_POINTS = 7.5
# The time axis is divided this finely, so that a million rows draw as lightly as a thousand.
_MOST_STEPS, _MOST_BAND_STEPS, _MOST_MARKS = 2000, 500, 200
# The caption starts under the groups' names, this many points from the first time.
_CAPTION_SHIFT, _CAPTION_CHARACTERS = -76, 94
_DASH = 4


def svg(pipeline: Pipeline, extras: Extras) -> bytes:
    return _exported(pipeline, extras, "svg")


def png(pipeline: Pipeline, extras: Extras) -> bytes:
    return _exported(pipeline, extras, "png")


def pdf(pipeline: Pipeline, extras: Extras) -> bytes:
    return _exported(pipeline, extras, "pdf")


def curves_figure(
    survival: Survival,
    name: str,
    saved: Mapping[str, str] | None = None,
    small: bool = False,
    caption: bool = True,
) -> bytes:
    """`name` ends in the format. `saved` gives groups the colours that they have on the graph.

    The `caption` gives the test, the hazard ratios, the event and any warning.
    """
    if (suffix := str(name).rpartition(".")[2].lower()) not in ("svg", "png", "pdf"):
        raise SettingError(f"Survival curves are written as .svg, .png or .pdf; got {name!r}.")

    def paint(figure: Figure) -> None:
        figure.set_size_inches(*(_SMALL_PLOT if small else _PLOT))
        axes = figure.add_axes((0, 0, 1, 1))
        colours = _colours(survival, saved or {})
        end = max(float(group.curve.times[-1]) for group in survival.groups) or 1.0
        # Curves without events lie on one another, so they take turns along the line.
        flat = [group for group in survival.groups if not group.events]
        for group, colour in zip(survival.groups, colours, strict=True):
            turn = (flat.index(group), len(flat)) if group in flat else (0, 1)
            _curve(axes, group, colour, end, turn, survival.has_bands)
        ticks = _frame(axes, survival, end)
        below = _numbers_at_risk(axes, survival.groups, colours, ticks)
        for number, line in enumerate(_caption(survival) if caption else ()):
            _write(axes, 0, below + 0.5 + number, line, _CAPTION_SHIFT)

    return figure_bytes(paint, suffix, survival.summary, cropped=True)


def _exported(pipeline: Pipeline, extras: Extras, suffix: str) -> bytes:
    if (survival := extras.survival) is None:
        parts = list(compared_parts(pipeline, extras).items())
        survival = survival_of(pipeline, parts, extras.outcome, picks_of(pipeline, extras, parts))
    return curves_figure(survival, suffix, outline_colours(pipeline, extras.groups))


def _colours(survival: Survival, saved: Mapping[str, str]) -> list[str]:
    known = {THE_SELECTION: SELECTED, THE_REST: OTHER, **saved}
    names = [group.name for group in survival.groups]
    free = (colour for colour in PALETTE if colour not in map(known.get, names))
    return [known.get(name) or next(free) for name in names]


def _curve(
    axes: Axes, group: GroupSurvival, colour: str, end: float, turn: tuple[int, int], banded: bool
) -> None:
    """`turn` is the curve's number among those that share its line, and their count."""
    curve, (events, censored) = group.curve, group.sample

    def thinned(most: int, *lines: Curve) -> list[Floats]:
        steps = np.concatenate([events[_last_of_each(events, end / most)], curve.times[-1:]])
        return [np.append(0, steps), *(np.append(1, line.at(steps)) for line in lines)]

    if banded:
        times, low, high = thinned(_MOST_BAND_STEPS, *group.band)
        axes.fill_between(times, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
    number, count = turn
    dashes = "solid" if count == 1 else (_DASH * number, (_DASH, _DASH * (count - 1)))
    line = thinned(_MOST_STEPS, curve)
    axes.plot(*line, drawstyle="steps-post", color=colour, lw=1.2, ls=dashes, clip_on=False)
    if len(censored) > _MOST_MARKS:
        censored = censored[_last_of_each(censored, end / _MOST_MARKS)]
    axes.plot(censored, curve.at(censored), "|", color=colour, ms=4.5, mew=0.6, clip_on=False)


def _last_of_each(times: Floats, width: float) -> Mask:
    """Of ascending times, the last in each stretch of this width."""
    return np.diff(np.ceil(times / width), append=np.inf) > 0


def _frame(axes: Axes, survival: Survival, end: float) -> Floats:
    """Gives the times of the ticks."""
    largest = max(group.size for group in survival.groups)
    locator = MaxNLocator(8 if max(largest, end) < 100_000 else 5, steps=[1, 2, 5, 10])
    ticks = np.array([tick for tick in locator.tick_values(0, end) if tick <= end])
    axes.set_xticks(ticks, [f"{tick:,.10g}" for tick in ticks])
    axes.set(xlim=(-0.02 * end, 1.02 * end), ylim=(0, 1.03))
    column = f" ({_name(survival.outcome.time)})" * (survival.outcome.time.lower() != "time")
    axes.set_xlabel(f"Follow-up time{column}", size=_POINTS, color=INK)
    axes.set_ylabel("Probability of no event", size=_POINTS, color=INK)
    axes.tick_params(labelsize=_POINTS, colors=INK, width=0.6, length=3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set(color=INK, linewidth=0.6)
    return ticks


def _numbers_at_risk(
    axes: Axes, groups: Sequence[GroupSurvival], colours: Sequence[str], ticks: Floats
) -> float:
    """Each line is the legend of its curve too. Gives the next free line."""
    first, digit = 3.7, 0.55 * _POINTS
    key = digit * len(f"{max(group.size for group in groups):,}") / 2 + 12
    _write(axes, 0, first - 1, "Number at risk", -key - 9, ha="right", weight="bold")
    for number, (group, colour) in enumerate(zip(groups, colours, strict=True)):
        _write(axes, 0, first + number, _name(group.name), -key - 9, ha="right")
        _write(axes, 0, first + number, "▬", -key, ha="center", color=colour)
        for tick, count in zip(ticks, group.sample.at_risk(ticks), strict=True):
            _write(axes, tick, first + number, f"{count:,}", ha="center")
    return first + len(groups)


def _write(axes: Axes, time: float, line: float, text: str, shift: float = 0, **style: str) -> None:
    """On a `line` below the plot, `shift` points to the right of a time."""
    look: dict[str, Any] = {"size": _POINTS, "color": INK, "annotation_clip": False, **style}
    offset = (shift, -72 * _LINE * line)
    axes.annotate(text, (time, 0), offset, axes.get_xaxis_transform(), "offset points", **look)


def _caption(survival: Survival) -> list[str]:
    *others, last = survival.groups
    ratios = [
        f"Hazard ratio of {group.name} against {last.name}: {group.ratio_text(INTERVAL)}."
        for group in others
    ]
    outcome = survival.outcome
    sentences = [
        f"{survival.p_text.capitalize()}.",
        *ratios,
        survival.caution,
        f"Event: {outcome.condition}. {survival.key}",
        survival.warning,
    ]
    return [line for text in sentences for line in wrap(printable(text), _CAPTION_CHARACTERS)]


def _name(text: str) -> str:
    return shortened(printable(text))
