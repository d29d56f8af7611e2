"""The list of a graph's components, loops and flares, with confidence and p-values."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from dash import html

from mapperlab.components.ids import Props
from mapperlab.components.panels.work import work_status
from mapperlab.components.parts import action
from mapperlab.core.analysis.noise.verdict import NOISE_MEANING
from mapperlab.core.analysis.stability.confidence import MEANING, RECURRING, SOLID
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.text import percent, result_words
from mapperlab.core.base.wording import counted


class FeaturesId(StrEnum):
    CHANNEL = "features"
    LIST = "features-list"
    NOTE = "features-note"


_HEADINGS = {
    "Feature": "Click one to select its rows; Shift adds it",
    "Rows": None,
    "Nodes": None,
    "Persistence": "A flare's length, in edges",
    "Resamples": "The share of random draws of the rows in which it recurs",
    "Nearby settings": "The share of slightly changed settings in which it recurs",
    "Confidence": "The lower of the two. Noise can be steady too",
    "p": "How often noise has a feature as strong",
    "Against noise": "Supported if p is at most 0.05 and it recurs more often than not",
}


def panel() -> html.Div:
    about = [
        work_status(FeaturesId.CHANNEL),
        html.H3("What p means"),
        html.P(NOISE_MEANING),
        html.H3("What confidence means"),
        html.P(MEANING),
        html.P(id=FeaturesId.NOTE, className="help"),
    ]
    return html.Div(
        [html.Div(id=FeaturesId.LIST), html.Div(about, className="about")], className="features"
    )


def feature_props(
    features: Sequence[Feature],
    scores: Sequence[dict[str, float] | None] | None,
    results: Mapping[str, dict[str, Any]],
    address: str,
    note: str,
) -> Props:
    """`address` is that of the graph whose nodes the features name. `results` go by name."""
    head = html.Tr([html.Th(name, title=hint, scope="col") for name, hint in _HEADINGS.items()])
    scored = zip(features, scores or [None] * len(features), strict=True)
    lines = [_line(each, shares, results.get(each.name), address) for each, shares in scored]
    table = html.Table([html.Thead(head), html.Tbody(lines)])
    return {
        FeaturesId.LIST: {"children": table if features else html.P("The graph has no nodes.")},
        FeaturesId.NOTE: {"children": note},
    }


def study_note(repeats: int, radius_step: float, unlisted: int) -> str:
    note = (
        f"From {counted(repeats, 'resample')} and as many nearby settings: the radius within "
        f"{radius_step:.0%}, and any intervals within 15% and overlap within 5 points."
    )
    more = f" {counted(unlisted, 'smaller feature')} not listed; `mapperlab features` gives all."
    return (note if repeats else "") + (more if unlisted else "")


def _line(
    feature: Feature, scores: dict[str, float] | None, result: dict[str, Any] | None, address: str
) -> html.Tr:
    pick = {"nodes": feature.nodes.tolist(), "address": address}
    cells: list[Any] = [f"{len(feature.rows):,}", f"{len(feature.nodes):,}", feature.persistence]
    if scores:
        cells += [percent(scores["resamples"]), percent(scores["settings"])]
        cells.append(_verdict(scores["confidence"]))
    else:
        cells += [None] * 3
    p, words = result_words(result) if result else ("", "no verdict" if scores else "")
    cells += [
        p,
        html.Span(words, className="supported" if result and result["supported"] else "help"),
    ]
    name = html.Th(action(feature.name, {"select": pick}, "link"), scope="row")
    return html.Tr([name, *map(html.Td, cells)])


def _verdict(confidence: float) -> html.Span:
    word = "steady" if confidence >= SOLID else "unsure" if confidence >= RECURRING else "fleeting"
    bar = html.I(html.I(style={"width": f"{confidence:.0%}"}))
    return html.Span([bar, html.B(percent(confidence)), word], className="verdict")
