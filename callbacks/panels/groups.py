"""Wiring for named groups, and for mapping a selection by itself."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.panels.selection import SelectionChannel, subset_props
from mapperlab.core.explain.findings import communities
from mapperlab.core.explain.named import group_masks, renamed, with_communities, with_group
from mapperlab.core.explain.picks import Selection
from mapperlab.core.explain.remap import part_address, whole_address
from mapperlab.core.rowsets import decode_rows
from mapperlab.core.wording import counted


def register(app: Dash) -> None:
    answer_channel(app, SelectionChannel.GROUPS, edit_groups)
    answer_channel(app, SelectionChannel.REMAP, remap)


def edit_groups(request: Message) -> Message:
    """The browser holds the groups. Apply its `edits`, and count each group's rows."""
    pipeline = view_at(request["address"]).pipeline
    table, groups, note = pipeline.table, request["groups"], ""
    for edit in request["edits"]:
        match edit:
            case {"save": name, "selection": token}:
                groups = with_group(groups, name, table, *Selection.of(token, table.row_count))
            case {"rename": old, "to": new}:
                groups = renamed(groups, old, new)
            case {"communities": resolution}:
                before, community_of = len(groups), communities(pipeline, resolution)
                groups, left_out = with_communities(groups, table, pipeline.graph, community_of)
                note = f"Saved {counted(len(groups) - before, 'new group')}"
                note += f"; left out the {left_out:,} smallest." if left_out else "."
    sizes = [int(rows.sum()) for rows in group_masks(groups, table).values()]
    return {"groups": groups, "sizes": sizes, "note": note}


def remap(request: Message) -> Message:
    """With a selection, the address that maps it. Without, the way out of the present part."""
    view = view_at(request["address"])
    rows = view.source.table.row_count
    if "selection" in request:
        selected = decode_rows(request["selection"], rows)
        return {"part": part_address(current_workspace(), view, selected)}
    return {"whole": whole_address(view), "props": subset_props(rows, view.whole.table.row_count)}
