"""The one selection: every view sets it through here, and is told how to show it."""

from textwrap import shorten

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.ids import Channel
from mapperlab.components.parts import typed_array
from mapperlab.components.status import selection_props
from mapperlab.core.analysis.rowsets import Selection, selected_shares
from mapperlab.core.base.wording import counted
from mapperlab.core.output.cloud import cloud_of, drawn_members
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.picks import after_pick

_LONGEST_LIST = 600


def register(app: Dash) -> None:
    answer_channel(app, Channel.SELECT, select)
    answer_channel(app, Channel.PREVIEW, select)


def select(request: Message) -> Message:
    """Apply `picks` in order. Each names rows, and the address whose graph it was made on."""
    pipeline = view_at(request["address"]).pipeline
    selection = Selection.of(request.get("selection"), pipeline.table.row_count)
    missed: list[str] = []
    for pick in request["picks"]:
        elsewhere = pick.get("address", request["address"]) != request["address"]
        seen = view_at(pick["address"]).pipeline if elsewhere else pipeline
        selection = after_pick(selection, pick, seen)
        missed += selection.missed
    names = shorten(", ".join(missed), _LONGEST_LIST, placeholder=" …")
    note = f"Found no row for {counted(len(missed), 'label')}: {names}"
    return highlight(pipeline, selection) | {"note": note if missed else None}


def highlight(pipeline: Pipeline, selection: Selection) -> Message:
    rows = selection.rows
    count = int(np.count_nonzero(rows))
    if not count:
        return {"token": None, "count": 0, "props": selection_props(0, np.empty(0))}
    shares = selected_shares(pipeline.graph, rows)
    drawn = np.concatenate([cloud_of(pipeline).sample, drawn_members(pipeline)[1]])
    return {
        "token": selection.token,
        "count": count,
        "shares": typed_array(shares, "f4"),
        "points": typed_array(np.flatnonzero(rows[drawn]), "i4"),
        "props": selection_props(count, shares),
    }
