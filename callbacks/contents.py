"""What a hovered node or point holds. It is asked for, so that no view has to carry it."""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.components.ids import Channel
from mapperlab.core.analysis.rowsets import as_mask, rows_of_nodes
from mapperlab.core.output.contents import LARGE, contents_of


def register(app: Dash) -> None:
    answer_channel(app, Channel.CONTENTS, contents)


def contents(request: Message) -> Message:
    """Of the request's `node` or `row`."""
    pipeline = view_at(request["address"]).pipeline
    if "node" in request:
        rows = rows_of_nodes(pipeline.graph, [request["node"]])
    else:
        rows = as_mask([request["row"]], pipeline.table.row_count)
    return next(contents_of(pipeline, [np.flatnonzero(rows).astype(np.int32)], LARGE))
