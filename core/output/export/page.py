"""The figure as one interactive HTML file that needs no server and no network."""

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.query import settings_to_query
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.output.contents import SMALL, contents_of, images_of, names_of
from mapperlab.core.output.export.drawing import draw
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.graphs import as_json
from mapperlab.core.output.export.svg import markup
from mapperlab.core.output.pipeline import Pipeline

ROWS_LISTED = 200
_NO_CONTENTS = "It holds no row's identifier and"


def html_with_contents(pipeline: Pipeline, extras: Extras) -> bytes:
    """A format of its own, because the plain page promises to name nobody."""
    return html(pipeline, extras, with_contents=True)


def html(pipeline: Pipeline, extras: Extras, with_contents: bool = False) -> bytes:
    drawing, graph = draw(pipeline, extras), pipeline.graph
    nodes = [
        {"size": len(rows), "rows": pipeline.table.source_rows(rows[:ROWS_LISTED]), "facts": facts}
        for rows, facts in zip(graph.nodes, _facts(pipeline, extras), strict=True)
    ]
    if with_contents:
        for node, contents in zip(nodes, contents_of(pipeline, graph.nodes, SMALL), strict=True):
            node |= contents
    settings = (
        f"<dt>{name}</dt><dd>{escape(', '.join(texts))}</dd>"
        for name, texts in settings_to_query(pipeline.settings, {"method": None}).items()
        if name not in ReadOptions.model_fields
    )
    folder = files("mapperlab.core.output.export")
    script = folder.joinpath("page.js").read_text("utf-8")
    page = Template(folder.joinpath("page.html").read_text("utf-8")).substitute(
        summary=escape(drawing.description),
        figure=markup(drawing),
        settings="".join(settings),
        disclosure=escape(_disclosure(pipeline, extras, with_contents)),
        # No "<" is left to end the element that holds it.
        data=as_json({"nodes": nodes, "edges": graph.edges}).decode().replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _facts(pipeline: Pipeline, extras: Extras) -> list[list[str]]:
    graph, colouring = pipeline.graph, pipeline.colouring
    facts = []
    for node, rows in enumerate(graph.nodes):
        checkpoint()
        lines = [colouring.describe(float(colouring.node_values[node]))]
        if colouring.shares is not None:
            pairs = zip(colouring.swatches, colouring.shares[node] * len(rows), strict=True)
            lines += [f"{swatch.label}: {count:,.0f}" for swatch, count in pairs if count]
        for name, group in extras.groups.items():
            if count := np.count_nonzero(group[rows]):
                lines.append(f"In the group {name}: {count:,}")
        facts.append([*lines, f"Component {graph.component_of[node]}"])
    return facts


def _disclosure(pipeline: Pipeline, extras: Extras, with_contents: bool) -> str:
    along = ", its mean lens value" if pipeline.layout.axis else ""
    groups = ", its share of each named group" if extras.groups else ""
    groups += ", how much of it was selected" if extras.selection is not None else ""
    groups += ", its count of new rows" if extras.placed is not None else ""
    lone = int(np.count_nonzero(pipeline.graph.memberships.sizes == 1))
    text = (
        "This file holds the graph, the settings with the column names in them, and for each node "
        f"its size, up to {ROWS_LISTED} of its row numbers{along}{groups} and its colour "
        f"({pipeline.colouring.title}, {pipeline.colouring.subtitle}), with the colours' "
        "range or categories over all rows. "
        f"{_contents_disclosed(pipeline) if with_contents else _NO_CONTENTS}"
        " no other column, unless one is the colour or the axis. "
        "A small node says much about its few rows"
    )
    return text + (f", and {lone:,} of these nodes hold a single row." if lone else ".")


def _contents_disclosed(pipeline: Pipeline) -> str:
    named = " and ".join(column.name for column in names_of(pipeline))
    parts = [f"the {named} of a few of its rows"] * bool(named)
    parts += ["its mean image"] * bool(images_of(pipeline))
    return f"For each node it also holds {', and '.join(parts)}, but" if parts else _NO_CONTENTS
