"""The Selection panel: tools on the left, the explanation in the middle, groups on the right."""

from enum import StrEnum
from typing import Any

from dash import dcc, html

from mapperlab.components.ids import Props
from mapperlab.components.panels.survival import survival_toggle
from mapperlab.components.parts import action, attributes, text_box
from mapperlab.components.time import time_tools
from mapperlab.core.analysis.explain.named import LONGEST_NAME
from mapperlab.core.base.wording import counted


class SelectionId(StrEnum):
    SEARCH = "row-search"
    RANGE_ADDRESS = "range-address"
    RANGE_COLUMN = "range-column"
    RANGE_LOW = "range-low"
    RANGE_HIGH = "range-high"
    EXPLANATION = "explanation"
    COLUMN_SEARCH = "explanation-search"
    GROUP_NAME = "group-name"
    GROUPS = "groups"
    GROUPS_NOTE = "groups-note"
    SUBSET = "subset-note"


class SelectionChannel(StrEnum):
    EXPLAIN = "explain"
    GROUPS = "groups"
    NAME = "group-name"
    REMAP = "remap"


_TOOLS = {
    "component": ("Component", "Everything connected to the selection"),
    "flare": ("Flare", "The whole branch that the selection lies on"),
    "community": ("Community", "The closely knit nodes around the selection"),
    "neighbours": ("Neighbours", "One more step along the edges"),
    "path": ("Path", "The shortest way between two selected nodes"),
    "invert": ("Invert", "All rows that are not selected"),
}
_RESOLUTIONS = {"1": "medium", "0.4": "large", "2.5": "small"}


def panel() -> html.Div:
    return html.Div([_tools(), _findings(), _groups()], className="explore")


def subset_note() -> html.P:
    """Stands in the top bar while a selection is mapped by itself."""
    return html.P(id=SelectionId.SUBSET, hidden=True)


def subset_props(rows: int, whole_rows: int) -> Props:
    back = action("← Back", {"tool": "unmap"}, "small", title="Back to where these were selected")
    return {SelectionId.SUBSET: {"children": [f"{rows:,} of {counted(whole_rows, 'row')}", back]}}


def _tools() -> html.Section:
    extend = [
        action(label, {"extend": tool}, "small", title=hint, id=f"select-{tool}")
        for tool, (label, hint) in _TOOLS.items()
    ]
    search = [text_box(SelectionId.SEARCH, "Find rows by label"), _submit("Find")]
    limits = [text_box(SelectionId.RANGE_LOW, "From"), text_box(SelectionId.RANGE_HIGH, "To")]
    by_range = [
        html.Label("Select a range", htmlFor=SelectionId.RANGE_COLUMN, id="range-label"),
        dcc.Dropdown(id=SelectionId.RANGE_COLUMN, placeholder="Column", clearable=False),
        dcc.Store(id=SelectionId.RANGE_ADDRESS),
        html.Div(limits, className="row"),
        html.Div(
            [
                _submit("Select"),
                _submit(
                    "Narrow",
                    name="narrow",
                    id="select-narrow",
                    title="Keep only the selected rows in this range",
                ),
            ],
            className="tool-grid",
        ),
    ]
    return html.Section(
        [
            html.H2("Extend the selection"),
            html.Div(extend, className="tool-grid"),
            time_tools(),
            _form("search", search, "row"),
            _form("range", by_range, "stack"),
        ],
        className="stack",
    )


def _findings() -> html.Section:
    def side(number: int, label: str) -> html.Select:
        return html.Select(id=f"compare-{number}", **attributes(aria_label=label))

    bar: list[Any] = [
        html.H2("Compare"),
        side(0, "The first group"),
        "with",
        side(1, "The second group"),
        survival_toggle(),
        action("What should I colour by?", {"tool": "following"}, "small", id="following"),
        text_box(SelectionId.COLUMN_SEARCH, "Find a column"),
    ]
    return html.Section(
        [html.Div(bar, className="buttons"), html.Div(id=SelectionId.EXPLANATION, tabIndex=-1)],
        className="findings",
    )


def _groups() -> html.Section:
    name = text_box(SelectionId.GROUP_NAME, "Name the selection", maxLength=LONGEST_NAME)
    resolution = html.Select(
        [html.Option(label, value=value) for value, label in _RESOLUTIONS.items()],
        id="community-resolution",
        title="The size of communities",
        **attributes(aria_label="The size of communities"),
    )
    every = action(
        "Save communities",
        {"tool": "communities"},
        "small",
        title="Part the graph into closely knit sets of nodes, and save each as a group",
    )
    remap = action(
        "Map the selection by itself",
        {"tool": "remap"},
        "small",
        id="remap",
        title="Build a new graph from the selected rows alone, to see finer structure",
    )
    return html.Section(
        [
            html.H2("Groups"),
            _form("group", [name, _submit("Save", id="save-group")], "row"),
            html.Ul(id=SelectionId.GROUPS),
            html.P(id=SelectionId.GROUPS_NOTE, className="help", role="status"),
            html.Div([every, resolution], className="buttons"),
            remap,
        ],
        className="stack",
    )


def _form(name: str, children: list[Any], className: str) -> html.Form:
    """Submitting it, by its button or by Enter, is the script's event `submit:<name>`."""
    return html.Form(children, className=className, **attributes(data_form=name))


def _submit(label: str, **props: Any) -> html.Button:
    return html.Button(label, type="submit", className="button small", **props)
