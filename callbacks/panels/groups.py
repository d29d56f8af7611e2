"""Wiring for named groups, and for mapping a selection by itself."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.panels.selection import SelectionChannel, subset_props
from mapperlab.core.analysis.explain.findings import communities, graph_columns
from mapperlab.core.analysis.explain.named import group_masks, renamed, with_communities, with_group
from mapperlab.core.analysis.naming import suggested_name
from mapperlab.core.analysis.rowsets import decode_rows, picking_columns
from mapperlab.core.base.wording import counted
from mapperlab.core.service.remap import part_address, whole_address


def register(app: Dash) -> None:
    answer_channel(app, SelectionChannel.GROUPS, edit_groups)
    answer_channel(app, SelectionChannel.NAME, offer_name)
    answer_channel(app, SelectionChannel.REMAP, remap)


def edit_groups(request: Message) -> Message:
    """The browser holds the groups. Apply its `edits`, and count each group's rows."""
    pipeline = view_at(request["address"]).pipeline
    table, groups, note = pipeline.table, request["groups"], ""
    for edit in request["edits"]:
        # In a part that is mapped by itself, what picked the part has picked its groups too.
        inherited = set().union(*map(picking_columns, edit.get("within", ())))
        match edit:
            case {"save": name, "selection": token}:
                rows = decode_rows(token, table.row_count)
                name = name.strip() or suggested_name(table, rows, [g["name"] for g in groups])
                groups = with_group(groups, name, table, rows, picking_columns(token) | inherited)
            case {"rename": old, "to": new}:
                groups = renamed(groups, old, new)
            case {"communities": resolution}:
                before, community_of = len(groups), communities(pipeline, resolution)
                groups, left_out = with_communities(
                    groups, table, pipeline.graph, community_of, graph_columns(pipeline) | inherited
                )
                for name, rows in group_masks(groups[before:], table).items():
                    taken = [group["name"] for group in groups]
                    groups = renamed(groups, name, suggested_name(table, rows, taken))
                note = f"Saved {counted(len(groups) - before, 'new group')}"
                note += f"; left out the {left_out:,} smallest." if left_out else "."
    sizes = [int(rows.sum()) for rows in group_masks(groups, table).values()]
    return {"groups": groups, "sizes": sizes, "note": note}


def offer_name(request: Message) -> Message:
    table = view_at(request["address"]).pipeline.table
    rows = decode_rows(request["selection"], table.row_count)
    return {"name": suggested_name(table, rows, request["taken"])}


def remap(request: Message) -> Message:
    """With a selection, the address that maps it. Without, the way out of the present part."""
    view = view_at(request["address"])
    rows = view.source.table.row_count
    if "selection" in request:
        selected = decode_rows(request["selection"], rows)
        return {"part": part_address(current_workspace(), view, selected)}
    return {"whole": whole_address(view), "props": subset_props(rows, view.whole.table.row_count)}
