"""The Export menu."""

from dash import html

from mapperlab.components.ids import Props
from mapperlab.components.parts import action, menu

CURVE_FORMATS = {suffix: f"survival-{suffix}" for suffix in ("svg", "pdf", "png")}
_WITH_CONTENTS = "html-with-contents"
# The name of the format, with its label and what it holds. `selected` is `csv` for the selection.
_ENTRIES = {
    "svg": ("Figure, SVG", "As on screen, with its legend. For editing."),
    "pdf": ("Figure, PDF", "The same, for LaTeX."),
    "png": ("Figure, PNG", "The same, at 600 dots an inch."),
    "report": (
        "Report, HTML",
        "The figure, a methods paragraph, the tests, the groups and the works to cite. For print.",
    ),
    **{
        name: (f"Survival curves, {suffix.upper()}", "Of the comparison on show.")
        for suffix, name in CURVE_FORMATS.items()
    },
    "html": (
        "Interactive page, HTML",
        "One file that works offline. It discloses the settings, and each node's colour value, "
        "groups and row numbers.",
    ),
    _WITH_CONTENTS: (
        "Page with names and images, HTML",
        "The same, and it discloses some names or titles and the mean image of each node.",
    ),
    "csv": (
        "All rows, CSV",
        "The table's own values, with each row's nodes, component and groups.",
    ),
    "selected": ("Selected rows, CSV", "The same, for the selection alone."),
    "csv-without-measurements": (
        "Rows without measurements, CSV",
        "Every row with its nodes, but without the columns in the distance.",
    ),
    "explanation.csv": ("Explanation, CSV", "How the columns differ in the comparison on show."),
    "features": ("Features, CSV", "Each feature's confidence, and its p-value against noise."),
    "json": ("Graph, JSON", "For NetworkX, each node with its rows."),
    "graphml": ("Graph, GraphML", "For Gephi and Cytoscape, with positions and colours."),
    "kmapper.json": ("Graph, KeplerMapper", "Its dictionary, as JSON."),
    "py": ("Python script", "Builds this graph again from your file."),
}


def export_menu() -> html.Details:
    at_first = export_props(has_survival=False, has_contents=False)
    entries = [
        action(
            [html.B(label), html.Span(about)],
            {"export": name},
            "entry",
            id=_entry_id(name),
            **at_first.get(_entry_id(name), {}),
        )
        for name, (label, about) in _ENTRIES.items()
    ]
    return menu("Export", entries, "export")


def export_props(has_survival: bool, has_contents: bool) -> Props:
    """Some entries are offered only for a table that has what they need."""
    offered = dict.fromkeys(CURVE_FORMATS.values(), has_survival) | {_WITH_CONTENTS: has_contents}
    return {_entry_id(name): {"hidden": not is_offered} for name, is_offered in offered.items()}


def _entry_id(name: str) -> str:
    return f"export-{name.replace('.', '-')}"
