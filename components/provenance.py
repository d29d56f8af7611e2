"""Two quiet lines under the graph: the columns that shape it, and what the last change reset."""

from collections.abc import Sequence
from itertools import compress

from dash import html

from mapperlab.components.choices import LABELS
from mapperlab.components.ids import Id, Props, Tab
from mapperlab.components.parts import action
from mapperlab.core.base.query import Query
from mapperlab.core.base.settings import Settings
from mapperlab.core.base.wording import counted, shortened
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.columns import default_columns
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.service.column_overview import columns_in_use

_MOST_NAMED = 6
_NOT_NUMBERS = {"id": "identifiers", "category": "categories", "text": "text", "date": "dates"}
_RESET_LABELS = LABELS | {
    "overlap": "Overlap",
    "kind": "Column kinds",
    "subset": "The mapped selection",
}


def provenance_lines() -> html.Div:
    lines = [html.P(id=Id.COLUMNS_USED), html.P(id=Id.RESET, role="status")]
    return html.Div(lines, className="provenance")


def columns_sentence(table: Table, used: Sequence[str]) -> str:
    """Names the columns in the distance, and all others with the reason why they are not."""
    reasons = {column.name: _NOT_NUMBERS.get(column.kind, "unticked") for column in table.columns}
    reasons |= dict.fromkeys(compress(table.names, columns_in_use(table, None)), "unticked")
    for reason, names in default_columns(table).left_out.items():
        reasons |= dict.fromkeys(names, reason)
    for name in used:
        del reasons[name]
    left_out: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        left_out.setdefault(reason, []).append(name)
    sentence = f"Distances use {counted(len(used), 'column')}: {_some(used)}."
    others = "; ".join(f"{_some(names)} ({reason})" for reason, names in left_out.items())
    return f"{sentence} Left out: {others}." if others else sentence


def preparation_sentence(settings: Settings, points: Points) -> str:
    """What is done to those columns, to follow `columns_sentence`."""
    steps = []
    if points.transformed:
        is_all = points.transformed == points.columns
        which = "" if is_all else f" of {_some(points.transformed)}"
        steps.append(transform_of(settings.transform).result + which)
    if 0 < (count := settings.variable_columns or 0) < len(points.columns):
        steps.append(f"the {counted(count, 'most variable column')}")
    if is_on(settings, "window"):
        steps.append(f"windows of {settings.window} rows, each shown as its first row")
    return f" Prepared as: {'; '.join(steps)}." if steps else ""


def join_sentence(table: Table) -> str:
    if (matched := table.reading.get("matched")) is None:
        return ""
    name = shortened(str(table.reading["join"]))
    return f" {name} annotates {matched:,} of {counted(table.row_count, 'row')}."


def columns_used_props(sentence: str | None) -> Props:
    change = action("Change", {"tab": Tab.COLUMNS.slug}, "link", title="Choose the columns")
    return {Id.COLUMNS_USED: {"children": [f"{sentence} ", change] if sentence else []}}


def reset_sentence(reset: Query, lost_selection: bool) -> str:
    """`reset` holds the earlier texts of the settings that a change took away."""
    parts = [
        _RESET_LABELS[name] + ("" if name == "subset" else f" (was {_some(texts)})")
        for name, texts in reset.items()
    ]
    parts += ["The selection"] * lost_selection
    return f"Reset by this change: {'; '.join(parts)}." if parts else ""


def _some(names: Sequence[str]) -> str:
    shown = [shortened(name) for name in names[:_MOST_NAMED]]
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")
