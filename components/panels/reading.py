"""How a file was read, with a box to override each decision."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from dash import html

from mapperlab.components.parts import action, attributes
from mapperlab.core.base.query import as_texts
from mapperlab.core.base.read_options import (
    ENCODINGS,
    JOIN_OPTIONS,
    KEEP_OPTIONS,
    SEPARATORS,
    ReadOptions,
)
from mapperlab.core.base.wording import counted
from mapperlab.core.data.table import Table

_YES_OR_NO = {"true": "yes", "false": "no"}
_TEXT, _GRIDS = ("text",), ("text", "workbook")
_WITH_TEXT_CELLS = (*_GRIDS, "arff", "json", "jsonl")
# Offered only for a file that has such rows or cells.
_WHERE_FOUND = (*KEEP_OPTIONS, "keep_censored")
# For each option: its title, the formats that it applies to, and its values' labels.
_OVERRIDES: dict[str, tuple[str, tuple[str, ...], dict[str, str]]] = {
    "sheet": ("Sheet", ("workbook",), {}),
    "layer": ("Layer", ("anndata",), {}),
    "separator": ("Separator", _TEXT, {name: name for name in SEPARATORS}),
    "decimal": ("Decimal mark", _GRIDS, {"point": "point", "comma": "comma"}),
    "header": ("Header", _GRIDS, _YES_OR_NO),
    "skip_rows": ("Rows to skip", _GRIDS, {str(count): str(count) for count in range(21)}),
    "encoding": ("Encoding", _TEXT, {name: title for title, name in ENCODINGS.items()}),
    "date_order": (
        "Dates",
        _WITH_TEXT_CELLS,
        {"dmy": "day first", "mdy": "month first", "ymd": "year first"},
    ),
    "keep_subtotals": ("Keep subtotals", _GRIDS, _YES_OR_NO),
    "keep_censored": ("Read <5 as 5", _WITH_TEXT_CELLS, _YES_OR_NO),
    "transpose": (
        "Transposed",
        (*_GRIDS, "parquet", "npy", "anndata", "10x", "mtx", "gct"),
        _YES_OR_NO,
    ),
    "keep_descriptions": ("Keep descriptions", (*_GRIDS, "parquet"), _YES_OR_NO),
    "join_on": ("Key", (), {}),
    "join_repeats": (
        "Repeated keys",
        (),
        {"first": "first row", "last": "last row", "blank": "blank"},
    ),
}


def choice_box(labels: Mapping[str, str], chosen: str, **props: Any) -> html.Select:
    options = [html.Option(label, value=v, selected=v == chosen) for v, label in labels.items()]
    return html.Select(options, **props)


def reading_form(
    table: Table | None, options: ReadOptions, notes: Sequence[str], key: str
) -> html.Div:
    """Without a `table` the file could not be read, and every override of text is offered."""
    reading = table.reading if table else {"format": "text"}
    title = "The file cannot be read yet"
    if table:
        title = f"{counted(table.row_count, 'row')}, {counted(len(table.columns), 'column')}"
    fields = [
        _field(name, reading, options)
        for name, (_, formats, _) in _OVERRIDES.items()
        if reading.get("format") in formats
        and (name not in _WHERE_FOUND or name in reading or getattr(options, name))
    ]
    remarks = html.Ul([html.Li(note) for note in notes], className="help")
    joining = _joining(reading, options) if reading else []
    parts = [html.H2(title), html.Div(fields, className="overrides"), *joining, remarks]
    return html.Div(parts, key=key)


def _joining(reading: Mapping[str, object], options: ReadOptions) -> list[html.Div]:
    if not options.join:
        hint = "A second file, such as a sheet of samples. Its columns colour and explain."
        button = action("Add annotations", {"tool": "join"}, "small", id="join", title=hint)
        return [html.Div(button, className="joined")]
    remove = action("Remove", {"changeTable": dict.fromkeys(JOIN_OPTIONS)}, "link", id="unjoin")
    names = [name for name in ("join_on", "join_repeats") if name in reading or vars(options)[name]]
    return [
        html.Div([html.B(str(reading.get("join", "Annotations"))), remove], className="joined"),
        html.Div([_field(name, reading, options) for name in names], className="overrides"),
    ]


def _field(name: str, reading: Mapping[str, object], options: ReadOptions) -> html.Label:
    title, _, labels = _OVERRIDES[name]
    if name in ("sheet", "layer"):
        labels = {each: each for each in cast(list[str], reading[f"{name}s"])}
    if name == "join_on":
        labels = {each: each for each in cast(list[str], reading.get("join_keys", []))}
    chosen, found = as_texts(getattr(options, name))[0], as_texts(reading.get(name))[0]
    if ReadOptions.model_fields[name].default is None:
        automatic = f"Auto: {labels.get(found, found)}" if found and not chosen else "Auto"
        labels = {"": automatic} | labels
    labels = labels | {chosen: labels.get(chosen, chosen)}
    box = choice_box(labels, chosen, id=f"reading-{name}", **attributes(data_option=name))
    return html.Label([html.Span(title, className="help"), box])
