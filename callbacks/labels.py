"""Outlines and labels for the graph on screen, and the groups and features that colour it.

They have a channel of their own, which is asked once the graph is at rest, so no slider waits.
"""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import GroupsNeededError, Message, answer_channel, view_at
from mapperlab.components.ids import Channel
from mapperlab.components.labels import labels_drawing
from mapperlab.core.analysis.explain.named import MAX_GROUPS, group_masks
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export.drawing import shown_positions
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.labels.annotate import annotate
from mapperlab.core.output.labels.regions import regions_of
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.storage.cache import digest


def register(app: Dash) -> None:
    answer_channel(app, Channel.LABELS, labels)


def labels(request: Message) -> Message:
    """`positions`, the two corners of the `room` and the `font` size are in the layout's units."""
    pipeline = with_saved(view_at(request["address"]).pipeline, request)
    places = shown_positions(pipeline, Extras(positions=request["positions"]))
    room = np.array(request["room"], float)
    if room.shape != (2, 2) or not ((np.abs(room) < 1e9).all() and 0 < request["font"] < 1e9):
        raise SettingError("Labels need the two corners of their room, and a font size.")
    radii, regions = pipeline.layout.diameters / 2, regions_of(pipeline)
    return labels_drawing(annotate(pipeline.graph, places, radii, regions, request["font"], room))


def with_saved(pipeline: Pipeline, request: Message) -> Pipeline:
    """With the browser's `groups`, and with its `features` if they are those of this graph.

    The groups of a large table weigh a megabyte, so the browser names them by a random
    `groupsKey`, and sends them only to a process that does not have them in its memory.
    """

    def decode() -> dict[str, Mask]:
        if "groups" not in request:
            raise GroupsNeededError("The request names groups that it does not hold.")
        return group_masks(request["groups"][:MAX_GROUPS], pipeline.table)

    if key := request.get("groupsKey"):
        pipeline = pipeline.with_groups(pipeline.stages.hold("groups", {"key": key}, decode))
    if (features := request.get("features")) and features["graph"] == graph_digest(pipeline):
        nodes = {each["name"]: np.array(each["nodes"], np.int32) for each in features["found"]}
        pipeline = pipeline.with_features(nodes)
    return pipeline


def graph_digest(pipeline: Pipeline) -> str:
    return digest(pipeline.stages.table_key, pipeline.graph_key)
