"""The thumbnails of the other views."""

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.colour_sources import with_saved
from mapperlab.callbacks.panels.watching import watch
from mapperlab.components.graph import thumbnail_drawing
from mapperlab.components.panels.other_views import CHANNEL
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.other_views import (
    OtherView,
    basis_of,
    growing_views,
    plan_views,
    views_in,
)
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.topology.graph import Graph


def register(app: Dash) -> None:
    answer_channel(app, CHANNEL, other_views)


def other_views(request: Message) -> Message:
    """`origin` is what the last answer said: the address that the views were made for, and the
    bases under which they stay. Adopting a view may change the metric, and must not replace them.
    """
    page, origin = view_at(request["address"]), request.get("origin")
    shown = with_saved(page.pipeline, request)
    stays = origin and digest(page.source.key, basis_of(page.pipeline.settings)) in origin["bases"]
    address = origin["address"] if origin and stays else request["address"]
    made_for = page if address == request["address"] else view_at(address)
    basis = basis_of(made_for.pipeline.settings)
    answer = watch(
        request, made_for, CHANNEL, basis, growing_views, lambda: plan_views(made_for.pipeline)
    )
    record = answer.pop("record", None)
    views = list(views_in(record)) if record else []
    bases = [digest(page.source.key, each) for each in (basis, *(view.basis for view in views))]
    return answer | {
        "origin": {"address": address, "bases": bases},
        "views": [_card(view, shown) for view in views],
    }


def _card(view: OtherView, page: Pipeline) -> Message:
    return {
        "title": view.title,
        "about": view.about,
        "summary": view.summary,
        # A colour that was left out would follow the new lens.
        "changes": {**view.changes, "color": [page.colour_name]},
        "isShown": _are_equal(view.graph, page.graph),
        "drawing": thumbnail_drawing(view.graph, view.layout, page.colouring_of(view.graph)),
    }


def _are_equal(one: Graph, other: Graph) -> bool:
    return (
        np.array_equal(one.edges, other.edges)
        and np.array_equal(one.memberships.offsets, other.memberships.offsets)
        and np.array_equal(one.memberships.members, other.memberships.members)
    )
