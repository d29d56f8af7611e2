"""What an address opens: a table in the workspace, and the pipeline over it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mapperlab.core.analysis.stages import Pin, Stages
from mapperlab.core.base.errors import ChoiceNeededError, SettingError, TableError, UnreadTextError
from mapperlab.core.base.query import (
    SOURCE_KEYS,
    Query,
    parse_query,
    query_text,
    settings_from_query,
    settings_to_query,
)
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import PictureSettings, Settings
from mapperlab.core.geometry.metrics import metric_of
from mapperlab.core.geometry.points.prepare import steps_in_use
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.storage.readings import (
    Reading,
    are_alike,
    blanks_to_repeat,
    options_to_repeat,
    reading_of,
)
from mapperlab.core.service.storage.views import SharedView
from mapperlab.core.service.workspace import Source, Workspace

FIRST_EXAMPLE = "torus"
_READ_OTHERWISE = (
    "Some cells are now read otherwise than when this view was shared. The graph is the one that "
    "was shared, but its colours and statistics may differ."
)


@dataclass(frozen=True)
class View:
    """`keys` are the address's `data`, `subset` and `view`. `whole` is `source` before a subset."""

    keys: Query
    source: Source
    pipeline: Pipeline
    whole: Source

    @property
    def data(self) -> str:
        return self.keys["data"][0]

    @property
    def query(self) -> Query:
        """The address with every choice spelled out."""
        return {**self.keys, **settings_to_query(self.pipeline.settings, self.source.defaults)}


def open_source(workspace: Workspace, address: str) -> Source:
    """The table alone, for when the other settings may be at fault."""
    return _open_sources(workspace, full_query(workspace, address))[0]


def open_view(workspace: Workspace, address: str) -> View:
    """`address` is the query string, with or without its question mark."""
    query = full_query(workspace, address)
    keys = {name: query[name] for name in SOURCE_KEYS if name in query}
    source, whole = _open_sources(workspace, query)
    stages = Stages(workspace.cache, source.key)
    settings = settings_from_query(query, source.defaults)
    if source.table.joined:
        # The annotations may have settled these, which should stay if they are taken away.
        told = source.table.overrides
        settings = settings.updated({n: told[n] for n in ("transpose", "header") if n in told})
    if shared := _shared_as_read(workspace, query):
        stages = replace(stages, view=keys["view"][0], pins=_pins_for(shared, source, query))
        is_as_shared = [settings.metric] == parse_query(shared.address).get("metric")
        if is_as_shared and metric_of(settings.metric).only_asks:
            # What was shared is shown, even under a metric that would now be refused.
            source = replace(source, table=replace(source.table, any_metric=True))
    # The page runs the test against noise in the background, so no picture of it may wait for one.
    return View(keys, source, Pipeline(source.table, settings, stages, features={}), whole)


def share_view(workspace: Workspace, address: str, state: dict[str, Any]) -> str:
    """Store what `address` shows now, with the page's `state`. Returns the view's id."""
    view = open_view(workspace, address)
    # Even the settings that are at their defaults, which a later release may change.
    settings = settings_to_query(view.pipeline.settings, Settings.model_fields)
    keys = {name: texts for name, texts in view.keys.items() if name != "view"}
    spelled_out = query_text(keys | settings)
    reading, pins = _reading(workspace, view.whole), tuple(view.pipeline.pins())
    shared = SharedView(view.data, spelled_out, reading, state, pins)
    return workspace.views.add(shared, view.pipeline.settings.join)


def full_query(workspace: Workspace, address: str) -> Query:
    """With `data` filled in. A `view` alone stands for the table and settings that it holds."""
    query = dict(parse_query(address))
    keys = {name: texts[-1:] for name in SOURCE_KEYS if (texts := query.pop(name, [""]))[-1]}
    if "view" in keys:
        shared = workspace.open_shared(keys["view"][0])
        if "data" not in keys:
            query = {**parse_query(shared.address), **query}
        elif keys["data"] != [shared.data]:
            del keys["view"]
    query = {"data": [FIRST_EXAMPLE], **query, **keys}
    subset = query.get("subset")
    if subset and [workspace.store.data_of("subset", subset[0])] != query["data"]:
        del query["subset"]
    return query


def _open_sources(workspace: Workspace, query: Query) -> tuple[Source, Source]:
    if shared := _shared_as_read(workspace, query):
        whole = _open_as_shared(workspace, shared, _read_options(query))
    else:
        whole = _open_stored(workspace, query["data"][0], _read_options(query))
    return workspace.open_subset(whole, query["subset"][0]) if "subset" in query else whole, whole


def _shared_as_read(workspace: Workspace, query: Query) -> SharedView | None:
    """The address's view, unless the recipient has asked for its file to be read another way."""
    if "view" not in query:
        return None
    shared = workspace.open_shared(query["view"][0])
    return shared if _read_options(query) == _read_options(parse_query(shared.address)) else None


def _open_as_shared(workspace: Workspace, shared: SharedView, options: ReadOptions) -> Source:
    """Read the file as it was read when shared, even if this release would guess otherwise."""
    candidates = []
    for source in _ways_to_read(workspace, shared, options):
        if are_alike(_reading(workspace, source), shared.reading):
            return source
        candidates.append(source)
    for source in reversed(candidates):
        if source.table.row_count == shared.reading["rows"]:
            return _noting(source, _READ_OTHERWISE)
    raise TableError(
        f"This view was made from {shared.reading['rows']:,} rows, which this release no longer "
        f"finds in its file. Open ?data={shared.data} to start afresh."
    )


def _ways_to_read(
    workspace: Workspace, shared: SharedView, options: ReadOptions
) -> Iterator[Source]:
    """Each leaves the reader less to decide than the one before."""
    with suppress(TableError, ChoiceNeededError, SettingError):
        yield workspace.open(shared.data, options)
    with suppress(TableError, ChoiceNeededError, SettingError):
        told = options_to_repeat(shared.reading).replace(join=options.join)
        yield (source := workspace.open(shared.data, told))
        if blanks := blanks_to_repeat(source.table, shared.reading):
            yield workspace.open(shared.data, told.replace(blank=[*(told.blank or ()), *blanks]))


def _open_stored(workspace: Workspace, data: str, options: ReadOptions) -> Source:
    """A file that was taken for delimited text when it was stored is still read that way."""
    try:
        return workspace.open(data, options)
    except UnreadTextError as refusal:
        source = workspace.open(data, options.replace(separator=refusal.separator))
        note = (
            f"The file is {refusal.what}, but is read as delimited text, as when it was stored."
            " Check its rows, or upload it again."
        )
        return _noting(source, note)


def _noting(source: Source, note: str) -> Source:
    return replace(source, table=replace(source.table, notes=(note, *source.table.notes)))


def _reading(workspace: Workspace, whole: Source) -> Reading:
    return workspace.cache.hold(whole.key, "reading", None, lambda: reading_of(whole.table))


def _read_options(query: Query) -> ReadOptions:
    reading = {name: query[name] for name in ReadOptions.model_fields if name in query}
    options = vars(settings_from_query(reading, {}))
    return ReadOptions.parse({name: options[name] for name in reading})


def _pins_for(shared: SharedView, source: Source, query: Query) -> tuple[Pin, ...]:
    """The stored stages, unless the subset has changed, or a newer setting of the graph."""
    stored = parse_query(shared.address)
    sent, asked = (settings_from_query(each, source.defaults) for each in (stored, query))
    added = Settings.model_fields.keys() - stored.keys() - PictureSettings.model_fields.keys()
    was, now = (vars(each) | steps_in_use(each) for each in (sent, asked))
    # A setting that is left out of a spelled-out address is off, as it is at 0.
    unchanged = all((was[name] or None) == (now[name] or None) for name in added)
    return shared.pins if unchanged and query.get("subset") == stored.get("subset") else ()
