"""The other views as a background job finds them, and as a request reads them back."""

from collections.abc import Iterator
from dataclasses import dataclass

from mapperlab.core.analysis.suggestions.suggest import left_open, suggest
from mapperlab.core.base.query import Query, setting_texts, settings_from_query
from mapperlab.core.base.records import Record
from mapperlab.core.base.settings import Settings, SpaceSettings
from mapperlab.core.output.layout.place import Layout
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import Graph


@dataclass(frozen=True)
class OtherView:
    """`changes` adopt it, and `basis` is then the `basis_of` the page's settings."""

    title: str
    about: str
    summary: str
    changes: Query
    basis: Query
    graph: Graph
    layout: Layout


def basis_of(settings: Settings) -> Query:
    """The settings of a page on which its other views depend."""
    names = (*SpaceSettings.model_fields, "seed")
    return {name: setting_texts(name, getattr(settings, name)) for name in names}


def plan_views(page: Pipeline) -> Pipeline:
    """The first graph of the page's rows and columns, ready to be sent to another process."""
    # An address says reduce=0 beside any lens, so that is no sign of the user's wish.
    return left_open(page, reduce=page.given.reduce or None, layout=None).without_cache()


def growing_views(first: Pipeline) -> Iterator[Record]:
    """All the views so far, after each one. They have no colours, which may yet change."""
    record: Record = {}
    for number, view in enumerate(suggest(first)):
        pipeline = view.pipeline
        parts = {
            "text": {
                "title": view.title,
                "about": view.about,
                "summary": pipeline.summary,
                "changes": {name: setting_texts(name, v) for name, v in view.choices.items()},
                "basis": basis_of(pipeline.settings),
            },
            "graph": pipeline.graph.to_record(),
            "layout": pipeline.layout._asdict(),
        }
        for part, values in parts.items():
            record |= {f"{number} {part} {name}": value for name, value in values.items()}
        yield record | {"count": number + 1}


def views_in(record: Record) -> Iterator[OtherView]:
    for number in range(record["count"]):
        text, graph, layout = (_part(record, f"{number} {p} ") for p in ("text", "graph", "layout"))
        settings = settings_from_query(text["changes"], {})
        yield OtherView(**text, graph=Graph.from_record(graph, settings), layout=Layout(**layout))


def _part(record: Record, prefix: str) -> Record:
    return {name.removeprefix(prefix): v for name, v in record.items() if name.startswith(prefix)}
