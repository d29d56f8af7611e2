"""The Export menu."""

from dash import html

from mapperlab.components.ids import Props
from mapperlab.components.parts import action, menu

CURVE_FORMATS = ("svg", "pdf", "png")
# The suffix of the file, with its label and what it holds. `selected` is `csv` for the selection.
_ENTRIES = {
    "svg": ("Figure, SVG", "As on screen, with its legend. For editing."),
    "pdf": ("Figure, PDF", "The same, for LaTeX."),
    "png": ("Figure, PNG", "The same, at 600 dots an inch."),
    "html": (
        "Interactive page, HTML",
        "One file that works offline. It discloses the settings, and each node's colour value, "
        "groups and row numbers.",
    ),
    "with-contents.html": (
        "Page with names and images, HTML",
        "The same, and it discloses some names or titles and the mean image of each node.",
    ),
    "report.html": (
        "Report, HTML",
        "The figure, a methods paragraph, the tests, the groups and the works to cite. For print.",
    ),
    "csv": (
        "All rows, CSV",
        "The table's own values, with each row's nodes, component and groups.",
    ),
    "selected": ("Selected rows, CSV", "The same, for the selection alone."),
    "without-measurements.csv": (
        "Rows without measurements, CSV",
        "Every row with its nodes, but without the columns in the distance.",
    ),
    "explanation.csv": ("Explanation, CSV", "How the columns differ in the comparison on show."),
    "features.csv": ("Features, CSV", "Each feature's confidence, and its p-value against noise."),
    "json": ("Graph, JSON", "For NetworkX, each node with its rows."),
    "graphml": ("Graph, GraphML", "For Gephi and Cytoscape, with positions and colours."),
    "kmapper.json": ("Graph, KeplerMapper", "Its dictionary, as JSON."),
    "py": ("Python script", "Builds this graph again from your file."),
}


def export_menu() -> html.Details:
    entries = [
        action([html.B(label), html.Span(about)], {"export": name}, "entry")
        for name, (label, about) in _ENTRIES.items()
    ]
    entries[3:3] = [
        action(
            [html.B(f"Survival curves, {suffix.upper()}"), html.Span("Of the comparison on show.")],
            {"export": curves_entry(suffix)},
            "entry",
            id=f"export-curves-{suffix}",
            hidden=True,
        )
        for suffix in CURVE_FORMATS
    ]
    return menu("Export", entries, "export")


def curves_entry(suffix: str) -> str:
    return f"kaplan-meier.{suffix}"


def curves_props(is_offered: bool) -> Props:
    return {f"export-curves-{suffix}": {"hidden": not is_offered} for suffix in CURVE_FORMATS}
