"""Wiring for the Columns panel, which also serves a table that has no graph yet."""

from itertools import compress

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.ids import Props
from mapperlab.components.panels.columns import (
    CHANNEL,
    PAGE_SIZE,
    ColumnsId,
    list_props,
    pager_props,
    pending_props,
)
from mapperlab.components.panels.reading import reading_form
from mapperlab.core.base.errors import ChoiceNeededError, TableError
from mapperlab.core.base.query import settings_from_query
from mapperlab.core.data.names import compact_names
from mapperlab.core.service.column_overview import (
    after_ticks,
    columns_in_use,
    matching,
    summarise_column,
)
from mapperlab.core.service.reading_report import reading_notes
from mapperlab.core.service.view import full_query, open_source


def register(app: Dash) -> None:
    answer_channel(app, CHANNEL, describe)


def describe(request: Message) -> Message:
    """The page of columns from `first` on, among those that match `search`, after the `ticks`."""
    workspace, address, key = current_workspace(), request["address"], request["job"]
    settings = settings_from_query(full_query(workspace, address), {})
    try:
        table = open_source(workspace, address).table
    except (ChoiceNeededError, TableError) as error:
        empty: Props = {
            part: {"children": []} for part in (ColumnsId.LIST, ColumnsId.PAGER, ColumnsId.PENDING)
        }
        form = reading_form(None, settings, [str(error)], key)
        return {"props": empty | {ColumnsId.READING: {"children": form}}}

    used = columns_in_use(table, settings.columns)
    ticked = after_ticks(table, used, request["ticks"])
    specs = compact_names(table, compress(table.names, ticked)) if (ticked != used).any() else None
    found = matching(table, request["search"])
    first = request["first"] if 0 <= request["first"] < len(found) else 0
    summaries = [summarise_column(table, position) for position in found[first : first + PAGE_SIZE]]
    props = (
        list_props(summaries, ticked, bool(table.reading), key)
        | pager_props(first, len(found))
        | pending_props(int(ticked.sum()), specs)
    )
    if request["whole"]:
        form = reading_form(table, settings, reading_notes(table), key)
        props[ColumnsId.READING] = {"children": form}
    return {"props": props}
