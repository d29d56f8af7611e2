"""What an address opens: a table in the workspace, and the pipeline over it."""

from dataclasses import dataclass

from mapperlab.core.pipeline import Pipeline
from mapperlab.core.query import (
    SOURCE_KEYS,
    Query,
    parse_query,
    settings_from_query,
    settings_to_query,
)
from mapperlab.core.stages import Stages
from mapperlab.core.storage.workspace import Source, Workspace
from mapperlab.core.table.options import ReadOptions

FIRST_EXAMPLE = "torus"


@dataclass(frozen=True)
class View:
    """`keys` are the address's `data` and, for a shared view, its `view`."""

    keys: Query
    source: Source
    pipeline: Pipeline

    @property
    def data(self) -> str:
        return self.keys["data"][0]

    @property
    def query(self) -> Query:
        """The address with every choice spelled out."""
        return {**self.keys, **settings_to_query(self.pipeline.settings, self.source.defaults)}


def open_source(workspace: Workspace, address: str) -> Source:
    """The table alone, for when the other settings may be at fault."""
    query = parse_query(address)
    reading = {name: query[name] for name in ReadOptions.model_fields if name in query}
    options = vars(settings_from_query(reading, {}))
    return workspace.open(
        _source_keys(query)["data"][0], ReadOptions.parse({name: options[name] for name in reading})
    )


def open_view(workspace: Workspace, address: str) -> View:
    """`address` is the query string, with or without its question mark."""
    query = parse_query(address)
    keys, source = _source_keys(query), open_source(workspace, address)
    stages = Stages(workspace.cache, source.key)
    settings = settings_from_query(query, source.defaults)
    return View(keys, source, Pipeline(source.table, settings, stages))


def _source_keys(query: Query) -> Query:
    given = {name: query[name][-1:] for name in SOURCE_KEYS if any(query.get(name, ()))}
    return {"data": [FIRST_EXAMPLE]} | given
