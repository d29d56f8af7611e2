"""Outlines and labels for the graph on screen.

They have a channel of their own, which is asked once the graph is at rest, so no slider waits.
"""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.colour_sources import with_saved
from mapperlab.components.ids import Channel
from mapperlab.components.labels import labels_drawing
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.labels.annotate import annotate
from mapperlab.core.output.labels.regions import regions_of


def register(app: Dash) -> None:
    answer_channel(app, Channel.LABELS, labels)


def labels(request: Message) -> Message:
    """`positions`, the two corners of the `room` and the `font` size are in the layout's units."""
    pipeline = with_saved(view_at(request["address"]).pipeline, request)
    places = Extras(positions=request["positions"]).shown_positions(pipeline)
    room = np.array(request["room"], float)
    if room.shape != (2, 2) or not ((np.abs(room) < 1e9).all() and 0 < request["font"] < 1e9):
        raise SettingError("Labels need the two corners of their room, and a font size.")
    radii, regions = pipeline.layout.diameters / 2, regions_of(pipeline)
    return labels_drawing(annotate(pipeline.graph, places, radii, regions, request["font"], room))
