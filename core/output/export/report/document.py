"""The report as one HTML file that loads nothing, runs nothing and prints well."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from string import Template

import numpy as np

from mapperlab.core.base.query import as_texts, settings_to_query
from mapperlab.core.base.wording import counted
from mapperlab.core.output.export.drawing import draw
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.report import groups
from mapperlab.core.output.export.report.markup import bullets, element, figure, section, table
from mapperlab.core.output.export.report.methods import methods_paragraph
from mapperlab.core.output.export.report.noise import against_noise
from mapperlab.core.output.export.report.works import Bibliography
from mapperlab.core.output.export.script import settings_that_count
from mapperlab.core.output.export.svg import markup
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import DROPPED_BECAUSE

_MOST_ROWS_LISTED = 50
_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "scikit-learn": "scikit-learn"}


def report(pipeline: Pipeline, extras: Extras) -> bytes:
    works = Bibliography()
    named, origin = groups.reported_groups(pipeline, extras, works)
    extras = replace(extras, groups=named, selection=None)
    picture = figure(markup(draw(pipeline, extras)), _caption(pipeline, bool(named)))
    noise = against_noise(pipeline, extras, works)
    apart, survival = (
        part(pipeline, extras, works) for part in (groups.differences, groups.survival)
    )
    analyses = filter(None, [noise.methods, origin, apart.methods, survival.methods])
    methods = methods_paragraph(pipeline, works), " ".join(analyses)
    libraries = ", ".join(f"{name} {version(package)}" for name, package in _LIBRARIES.items())
    sections = [
        picture,
        section("Methods", *(element("p", paragraph) for paragraph in methods)),
        section("Rows left out", *_left_out(pipeline)),
        noise.html,
        apart.html,
        survival.html,
        section("Settings", *_settings(pipeline)),
        section("Notes", bullets(pipeline.notes)),
        section(
            "Works to cite",
            bullets([f"MapperLab {version('mapperlab')}, with {libraries}.", *works.references]),
        ),
    ]
    source = "" if extras.source == Extras.source else f": {extras.source}"
    title = f"MapperLab report{source}"
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.substitute(
        title=element("title", title), heading=element("h1", title), sections="\n".join(sections)
    ).encode()


def _caption(pipeline: Pipeline, has_groups: bool) -> str:
    colouring = pipeline.colouring
    colour = f"{colouring.title}, {colouring.subtitle}"
    outlines = " Labels mark the groups." * (has_groups and pipeline.settings.labels != "none")
    return f"{pipeline.summary}. {pipeline.method.caption}. The colour shows {colour}.{outlines}"


def _left_out(pipeline: Pipeline) -> Iterator[str]:
    graph, lines = pipeline.graph, []
    for fate, reason in DROPPED_BECAUSE.items():
        if len(rows := np.flatnonzero(graph.fates == fate).astype(np.int32)):
            listed = ", ".join(map(str, pipeline.table.source_rows(rows[:_MOST_ROWS_LISTED])))
            lines.append(
                [reason, f"{len(rows):,}", listed + ", …" * (len(rows) > _MOST_ROWS_LISTED)]
            )
    if not lines:
        yield element("p", f"None: all {counted(graph.row_count, 'row')} are in the graph.")
        return
    losses = pipeline.losses and f" They include {pipeline.losses}."
    share = f"{len(graph.dropped):,} of {counted(graph.row_count, 'row')}"
    yield element("p", f"The graph leaves out {share}.{losses}")
    yield table(["Reason", "Rows", "Row numbers, from 0"], lines)


def _settings(pipeline: Pipeline) -> Iterator[str]:
    texts = settings_to_query(pipeline.settings, {"method": None, "seed": None})
    names = {"method", "seed", *settings_that_count(pipeline)}
    lines = [
        [name, ", ".join(texts[name]), pipeline.reasons.get(name, "")]
        for name in texts
        if name in names
    ]
    read = {name: ", ".join(as_texts(value)) for name, value in pipeline.table.overrides.items()}
    reading = [[name, text, ""] for name, text in read.items() if text]
    width = 3 if any(reason for *_, reason in lines) else 2
    headings = ["Setting", "Value", "If MapperLab chose it, why"]
    yield table(headings[:width], (line[:width] for line in reading + lines))
    yield element("p", "Every other setting has its default, or no effect on this graph.", "small")
