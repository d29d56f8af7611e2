"""Ranked columns: those that set two groups apart, and those that follow the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html

from mapperlab.components.panels.histograms import paired_histogram
from mapperlab.components.parts import action, attributes
from mapperlab.core.analysis.explain.columns import Section, q_text
from mapperlab.core.analysis.explain.distributions import Distributions
from mapperlab.core.analysis.explain.explanation import Difference, Explanation
from mapperlab.core.analysis.explain.following import Following
from mapperlab.core.base.wording import counted
from mapperlab.core.output.colours import SIZE
from mapperlab.core.topology.lenses.registry import COLUMN_PREFIX, column_lens

_BUILT = "built the graph"
_SEPARATION = "0: the same distribution in both. 1: no overlap at all."
_EFFECT = (
    "d: the difference of the means, in standard deviations. V: Cramér's V, from 0 to 1. "
    "HR: the hazard ratio."
)
_Q = "The p-value, corrected for testing many columns. Below 0.05, chance is an unlikely cause."
_NOTHING_FOLLOWS = "No column to rank varies among rows that the graph puts together."
_FOLLOWS = "The share of the column's variation that lies between nodes rather than within them."


def explanation_view(
    explanation: Explanation,
    sections: Sequence[Section],
    pictures: Mapping[int, Distributions],
    values_used: str = "",
    contents: Sequence[Any] = (),
    wordings: Sequence[Any] = (),
) -> list[Any]:
    """`contents` stand before the ranking, and `wordings` after it."""
    sides = [
        html.Th(html.Span(name, title=name), className=f"number side-{side}")
        for side, name in enumerate(explanation.names)
    ]
    headings = [html.Th("Column"), html.Th("Distributions"), *sides]
    headings += [html.Th("Separation", title=_SEPARATION)]
    headings += [html.Th("Effect", title=_EFFECT, className="number")]
    headings += [html.Th("q-value", title=_Q, className="number")]
    lines = {rank: _difference(explanation, rank, picture) for rank, picture in pictures.items()}
    note = ""
    if explanation.shared:
        note = (
            f"The two have {counted(explanation.shared, 'row')} in common; none is counted twice."
        )
    ways = ["picked"] * bool(explanation.picked_by) + ["coloured"] * bool(explanation.coloured_by)
    cause = " or ".join([_BUILT, *ways]) + " the rows" * bool(ways)
    caveat = f"{cause}: the q-values here are not evidence"
    ranking = _ranking("differences", headings, sections, lines, caveat)
    return [
        html.P(explanation.summary, className="gist", role="status"),
        html.P(" ".join([note, values_used, *explanation.notes]).strip(), className="help"),
        *contents,
        ranking if len(explanation.positions) else None,
        *wordings,
    ]


def following_view(
    ranked: Sequence[Following], sections: Sequence[Section], hint: str
) -> list[Any]:
    lines = {
        rank: [_column(ranked[rank].column), _meter(max(0.0, ranked[rank].score))]
        for section in sections
        for rank in section.ranks
    }
    headings = [html.Th("Column"), html.Th("Follows the graph", title=_FOLLOWS)]
    caveat = f"{_BUILT}: a high score here is no surprise"
    lead = "These columns follow the graph best. Click one to colour by it."
    return [
        html.P(lead if ranked else _NOTHING_FOLLOWS, className="gist"),
        html.P(hint, className="help"),
        _ranking("following", headings, sections, lines, caveat) if ranked else None,
    ]


def remark(text: str) -> list[Any]:
    return [html.P(text, className="gist", role="status")]


def _ranking(
    style: str,
    headings: list[Any],
    sections: Sequence[Section],
    lines: Mapping[int, list[Any]],
    caveat: str,
) -> Any:
    if not sections:
        return html.P("No column to show.", className="help")
    bodies = []
    for section in sections:
        count = counted(section.total, "column")
        title: list[Any] = [html.B("Independent"), f" {count} that did not build the graph"]
        if section.circular:
            title = [html.B("Circular"), f" {count} that {caveat}"]
        if section.expandable:
            title.append(action("Show more", {"more": int(section.circular)}, "link"))
        heading = html.Th(title, colSpan=len(headings), scope="rowgroup")
        rows = [html.Tr(lines[rank], key=str(rank)) for rank in section.ranks]
        kind = "circular" if section.circular else "independent"
        bodies.append(html.Tbody([html.Tr(heading, className="section"), *rows], className=kind))
    return html.Table([html.Thead(html.Tr(headings)), *bodies], className=f"ranking {style}")


def _difference(explanation: Explanation, rank: int, picture: Distributions) -> list[Any]:
    found = explanation.difference(rank)
    what, *values = explanation.contrast(rank)
    counts = found.count_a, found.count_b
    sides = [
        html.Td(
            [
                value,
                html.Small(what),
                html.Small(f"{size - count:,} missing") if count < size else None,
            ],
            className="number",
        )
        for value, count, size in zip(values, counts, explanation.sizes, strict=True)
    ]
    return [
        _column(found.column),
        html.Td(paired_histogram(picture, explanation.names)),
        *sides,
        _meter(found.separation),
        html.Td(_effect_text(found), className="number"),
        html.Td(
            [q_text(found.q), html.Small(found.test or "no test")],
            className="number " + "significant" * found.significant,
        ),
    ]


def _column(name: str) -> html.Th:
    colour = COLUMN_PREFIX + name if name == SIZE else column_lens(name)
    button = action(name, {"change": {"color": colour}}, "link", title=f"Colour by {name}")
    return html.Th(button, scope="row")


def _meter(share: float | None) -> html.Td:
    if share is None:
        return html.Td("–")
    bar = html.I(style={"--share": f"{share:.0%}"}, **attributes(aria_hidden="true"))
    return html.Td(html.Span([bar, f"{share:.2f}"], className="meter"))


def _effect_text(found: Difference) -> str:
    if found.effect is None or found.test is None:
        return "–"
    if found.test == "log-rank":
        return f"HR {found.effect:.2f}"
    text = f"d {found.effect:+.2f}" if found.test == "KS" else f"V {found.effect:.2f}"
    return text.replace("-", "−")
