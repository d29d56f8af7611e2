"""The stability map, its previews, and the marks on the radius slider."""

from dataclasses import replace

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.colour_sources import with_saved
from mapperlab.callbacks.panels.watching import unwatch, watch
from mapperlab.components.graph import thumbnail_drawing
from mapperlab.components.panels.stability import StabilityChannel
from mapperlab.core.analysis.stability.reports import growing_map, plan_sweep
from mapperlab.core.analysis.stability.sweep import Sweep
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.methods.registry import radius_setting

_MAP_STEPS = 24
_STRIP_STEPS = 40
# Past this many values, or with every row a vertex, marks wait until the map is asked for.
_MARKED_UNASKED = 400_000


def register(app: Dash) -> None:
    answer_channel(app, StabilityChannel.MAP, stability_map)
    answer_channel(app, StabilityChannel.MARKS, slider_marks)
    answer_channel(app, StabilityChannel.THUMBNAIL, thumbnail)


def stability_map(request: Message) -> Message:
    view = view_at(request["address"])
    pipeline = view.pipeline
    steps = _MAP_STEPS if pipeline.method.has_cells else _STRIP_STEPS
    try:
        sweep = plan_sweep(pipeline, steps=steps)
    except SettingError as error:
        return unwatch(request) | {"message": str(error)}
    value = getattr(pipeline.settings, sweep.axes.across)
    here = {
        "intervals": (pipeline.settings.intervals or [None])[0],
        "value": value[0] if isinstance(value, tuple) else value,
    }
    answer = watch(request, view, "map", _key(pipeline, sweep), growing_map, lambda: sweep)
    return answer | {"here": here}


def slider_marks(request: Message) -> Message:
    """A strip of the map at the intervals in use."""
    view = view_at(request["address"])
    pipeline, settings = view.pipeline, view.pipeline.settings
    radius = radius_setting(settings)
    has_slider = radius and getattr(settings, radius)
    light = pipeline.points.coordinates.size <= _MARKED_UNASKED and (
        pipeline.method.has_cells or settings.landmarks
    )
    if not has_slider or not (light or request["asked"]):
        return unwatch(request)
    try:
        sweep = plan_sweep(pipeline, steps=_STRIP_STEPS)
    except SettingError:
        return unwatch(request)
    strip = replace(sweep, axes=sweep.axes._replace(counts=(None,)))
    return watch(request, view, "marks", _key(pipeline, strip), growing_map, lambda: strip)


def thumbnail(request: Message) -> Message:
    """The graph at `address`, in the colours of the one that is `shown`."""
    pipeline = view_at(request["address"]).pipeline
    shown = with_saved(view_at(request.get("shown") or request["address"]).pipeline, request)
    return thumbnail_drawing(pipeline.graph, pipeline.layout, shown.colouring_of(pipeline.graph))


def _key(pipeline: Pipeline, sweep: Sweep) -> object:
    """Without the settings that are swept, so that moving their sliders starts nothing."""
    swept = {sweep.axes.across: None} | ({"intervals": None} if sweep.axes.counts[0] else {})
    return [pipeline.graph_key | swept, sweep.axes]
