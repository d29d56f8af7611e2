"""The Columns panel: how the file was read, what each column is, and which ones are used."""

from enum import StrEnum
from typing import Any, get_args

from dash import dcc, html

from mapperlab.components.ids import Props
from mapperlab.components.panels.reading import choice_box
from mapperlab.components.parts import PLOT_TEXT, action, attributes, svg_address
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.read_options import Kind
from mapperlab.core.base.wording import counted
from mapperlab.core.service.column_overview import ColumnSummary

CHANNEL = "columns"
PAGE_SIZE = 20


class ColumnsId(StrEnum):
    READING = "columns-reading"
    SEARCH = "columns-search"
    PAGER = "columns-pager"
    PENDING = "columns-pending"
    LIST = "columns-list"


def panel() -> html.Div:
    search = html.Label(
        [
            html.Span("Find", className="help"),
            dcc.Input(id=ColumnsId.SEARCH, type="text", placeholder="name, kind or first..last"),
        ],
        className="row",
    )
    tools = [
        search,
        action("Tick all found", {"tickFound": True}, "small"),
        action("Untick all found", {"tickFound": False}, "small"),
        html.Div(id=ColumnsId.PAGER, className="row"),
        html.Div(id=ColumnsId.PENDING, className="row"),
    ]
    listing = [html.Div(tools, className="buttons"), html.Div(id=ColumnsId.LIST)]
    parts = [html.Div(id=ColumnsId.READING), html.Div(listing, className="column-listing")]
    return html.Div(parts, className="columns-layout")


def list_props(
    summaries: list[ColumnSummary], ticked: Mask, can_change_kind: bool, key: str
) -> Props:
    """A new `key` makes the browser forget what was picked in the boxes before."""
    titles = ("Use", "Column", "Kind", "Missing", "Histogram", "Values")
    rows = [_row(each, bool(ticked[each.position]), can_change_kind) for each in summaries]
    table = html.Table(
        [html.Thead(html.Tr([html.Th(title) for title in titles])), html.Tbody(rows)], key=key
    )
    return {ColumnsId.LIST: {"children": table if rows else []}}


def pager_props(first: int, found: int) -> Props:
    last = min(first + PAGE_SIZE, found)
    parts: list[Any] = [
        html.Span(f"{first + 1:,}–{last:,} of {found:,}" if found else "None found")
    ]
    if found > PAGE_SIZE:
        turns = (("‹", "Previous", -PAGE_SIZE, not first), ("›", "Next", PAGE_SIZE, last == found))
        for mark, title, step, is_end in turns:
            command, label = {"showColumnsFrom": first + step}, f"{title} columns"
            rules = {"id": f"columns-{title.lower()}", "disabled": is_end, "aria_label": label}
            parts.append(action(mark, command, "small", **rules))
    return {ColumnsId.PAGER: {"children": parts}}


def pending_props(count: int, specs: tuple[str, ...] | None) -> Props:
    """`specs` are the ticked columns, if they are not the ones in use."""
    parts: list[Any] = [html.Span(f"{count:,} in use", className="help")]
    if specs is not None:
        label = f"Use {counted(count, 'column')}"
        parts = [
            action(label, {"changeTable": {"columns": specs}}, "small primary", disabled=not count),
            action("Undo", {"forgetTicks": True}, "small"),
        ]
    return {ColumnsId.PENDING: {"children": parts}}


def _row(summary: ColumnSummary, is_ticked: bool, can_change_kind: bool) -> html.Tr:
    name, kind = summary.column.name, summary.column.kind
    tick = action(
        None,
        {"tickColumn": summary.position},
        "tick",
        id=f"column-tick-{summary.position}",
        role="checkbox",
        aria_checked=str(is_ticked).lower(),
        aria_label=f"Use {name}",
        title="Shift-click for a range",
    )
    box = choice_box(
        {each: each for each in get_args(Kind)},
        kind,
        id=f"column-kind-{summary.position}",
        **attributes(data_column=name, aria_label=f"Kind of {name}"),
    )
    return html.Tr(
        [
            html.Td(tick),
            html.Th(name, scope="row", title=name),
            html.Td(box if can_change_kind else kind),
            html.Td(f"{summary.missing:,}" if summary.missing else "", className="missing"),
            html.Td(html.Img(src=_histogram(summary.bars), alt=f"Histogram of {name}")),
            html.Td(summary.extent, title=summary.extent),
        ]
    )


def _histogram(bars: list[int]) -> str:
    """A bar that is not empty is always visible, so that a lone outlier shows."""
    tallest = max(bars, default=1)
    path = "".join(
        f"M{5 * n + 2} 18v-{max(18 * bar / tallest, 1.5):.1f}" for n, bar in enumerate(bars) if bar
    )
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="18" viewBox="0 0 100 18"'
        ' preserveAspectRatio="none">'
        f'<path d="{path}" stroke="{PLOT_TEXT}" stroke-width="4"/></svg>'
    )
    return svg_address(svg.encode())
