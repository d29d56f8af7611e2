"""The lines under the views: what the graph is, what is selected, and what was assumed."""

import numpy as np
from dash import html

from mapperlab.components.diagnosis import remedy_button
from mapperlab.components.ids import Id, Props, Tab
from mapperlab.components.parts import action, attributes
from mapperlab.components.time import arrows_key
from mapperlab.core.analysis.stability.remedies import Remedy
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.wording import counted
from mapperlab.core.topology.graph import Fate, Graph

_NOTHING_SELECTED = "Nothing selected. Click a node or point; Shift-drag for many."
_DROPPED_AS = {
    Fate.MISSING_VALUE: "with a missing value",
    Fate.NOISE: "as noise",
    Fate.OUTSIDE_THE_COVER: "outside the cover",
    Fate.IN_NO_BALL: "in no ball",
    Fate.NO_DISTANCE: "with no distance under this metric",
    Fate.NO_COUNTS: "with no counts",
    Fate.NO_WINDOW: "with no full window",
    Fate.BLANK_IN_WINDOW: "with a blank in their window",
    Fate.ONLY_IN_SMALL_NODES: "only in small nodes",
}


def status_bar() -> html.Div:
    summary = html.P(id=Id.SUMMARY, **attributes(aria_live="polite"))
    parts = [summary, html.P(id=Id.DROPPED), html.P(id=Id.SUGGESTION), arrows_key()]
    return html.Div(parts, className="status")


def selection_line() -> html.P:
    return html.P(_NOTHING_SELECTED, id=Id.SELECTION, **attributes(aria_live="polite"))


def summary_props(graph: Graph, loops: int, losses: str = "") -> Props:
    counts = np.bincount(graph.fates[graph.dropped], minlength=len(Fate))
    dropped = [
        action(f"{counts[fate]:,} {how}", {"select": {"fate": fate}}, "link", title="Select them")
        for fate, how in _DROPPED_AS.items()
        if counts[fate]
    ]
    including = [f"including {losses}"] if losses else []
    holes = graph.loops - loops
    hint = f"{counted(holes, 'small hole')} that larger nodes fill: not counted." if holes else ""
    return {
        Id.SUMMARY: {"children": graph.describe(loops), "title": hint},
        Id.DROPPED: {"children": ["Dropped:", *dropped, *including] if dropped else []},
    }


def offer_props(samples: Remedy, window: Remedy, second_lens: Remedy) -> Props:
    """The first of these next steps that there is."""
    offers = {
        "Are these rows genes or taxa?": samples,
        "One number over time.": window,
        "Hardly more than a path.": second_lens,
    }
    lines = [[text, remedy_button(*step, "link")] for text, step in offers.items() if step[1]]
    return {Id.SUGGESTION: {"children": lines[0] if lines else []}}


def selection_props(row_count: int, shares: Floats) -> Props:
    if not row_count:
        return {Id.SELECTION: {"children": _NOTHING_SELECTED}}
    nodes = counted(int(np.count_nonzero(shares)), "node")
    children = [
        html.B(f"{counted(row_count, 'row')} selected"),
        f" in {nodes} ",
        action("Explain", {"tab": Tab.SELECTION.slug}, "small primary"),
        action("Clear", {"select": {}}, "small"),
    ]
    return {Id.SELECTION: {"children": children}}


def notes_props(notes: tuple[str, ...]) -> Props:
    title = html.Summary(f"{counted(len(notes), 'note')} on this table")
    listing = html.Ul([html.Li(note) for note in notes])
    return {Id.NOTES: {"hidden": not notes, "children": [title, listing]}}
