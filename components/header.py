"""The top bar: what is open, how to open something else, and how to take it away."""

from dash import html

from mapperlab.components.export import export_menu
from mapperlab.components.ids import Id, Props
from mapperlab.components.panels.selection import subset_note
from mapperlab.components.parts import action, menu
from mapperlab.components.share import share_button
from mapperlab.components.studies import study_entries
from mapperlab.core.base.query import query_text
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.data.examples.studies import STUDIES


def header() -> html.Header:
    examples = [
        action([html.B(each.title), html.Span(each.about)], {"open": _address(name)}, "entry")
        for name, each in EXAMPLES.items()
    ]
    return html.Header(
        [
            html.H1("MapperLab"),
            menu("Examples", [*examples, *study_entries()], Id.EXAMPLE),
            action("Upload a table", {"tool": "upload"}, "primary", id=Id.UPLOAD),
            menu("My tables", [], Id.RECENT),  # `assets/page/recent.js` lists them.
            html.P(id=Id.TITLE),
            subset_note(),
            share_button(),
            export_menu(),
            action("◐", {"tool": "theme"}, id=Id.THEME, aria_label="Switch between light and dark"),
        ],
        className="top",
    )


def _address(name: str) -> str:
    """A blank setting is chosen from the data."""
    example = EXAMPLES[name]
    unset = example.defaults if example.opens_unset else ()
    return query_text({"data": [name]} | {setting: [""] for setting in unset})


def title_props(data: str, title: str) -> Props:
    known = EXAMPLES.get(data) or STUDIES.get(data)
    about = known.about if known else ""
    return {Id.TITLE: {"children": title}, Id.ABOUT: {"children": about}}
