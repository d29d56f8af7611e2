"""What the side bar shows for a graph: values, slider ranges, and which controls apply."""

import math
from typing import Any

from mapperlab.components.choices import VALUES
from mapperlab.components.controls import CONTROLS, LOG_STEP, Control
from mapperlab.components.ids import Props
from mapperlab.core.analysis.contents.images import FEWEST_PIXELS
from mapperlab.core.analysis.time.timeline import has_time
from mapperlab.core.base.query import setting_texts
from mapperlab.core.base.settings import Settings
from mapperlab.core.geometry.metrics import metric_of
from mapperlab.core.geometry.points.block import WIDE
from mapperlab.core.geometry.points.prepare import OFF, is_on
from mapperlab.core.output.colours import SIZE, Colouring
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.lenses.registry import LENSES
from mapperlab.core.topology.methods.registry import (
    METHOD_SETTINGS,
    method_of,
    most_lenses,
    settings_in_use,
)

Range = tuple[float, float]

_OF_LENSES = {name for lens in LENSES.values() for name in lens.settings} - {"seed"}
_SPLIT_BY_LENS = {control.name for control in CONTROLS if control.lens}
_LINK_RADIUS = "A smaller one joins only close neighbours."
_UNDER_PATCHES = {
    "lens": "Choose one to slice along it instead.",
    "intervals": "More patches show finer detail.",
    "overlap": "More overlap joins more patches.",
}


def control_props(
    settings: Settings,
    columns: tuple[str, ...],
    ranges: dict[str, Range],
    colouring: Colouring,
    has_codes: bool = False,
) -> Props:
    """`columns` are the entries to tick in the Columns menu.

    `has_codes` says that the colour's numbers stand for classes.
    """
    props: Props = {}
    idle = _without_effect(settings, colouring, has_codes)
    for control in CONTROLS:
        value: Any = columns if control.name == "columns" else getattr(settings, control.name)
        if value and control.name in _SPLIT_BY_LENS:
            value = value[control.lens] if control.lens < len(value) else None
        is_slider = control.kind.endswith("slider")
        shown = _applies(control, settings) and control.name not in idle
        shown = shown and not (is_slider and value is None)
        props[control.id] = {"hidden": not shown}
        if control.kind == "buttons":
            for each in VALUES[control.name]:
                props[control.part(each)] = {"aria-pressed": str(each == value).lower()}
        elif shown:
            props[control.part("input")] = {"value": _input_value(control, value)}
        if shown and is_slider:
            props[control.part("slider")] = _slider(control, value, ranges[control.name])
        if control.name in ("method", "radius", "ball_radius", *_UNDER_PATCHES):
            props[control.part("help")] = {"children": _help(control, settings)}
        if control.name == "color":
            # With no lens on show, "The lens" would name nothing.
            named = value is None and not most_lenses(settings)
            placeholder = colouring.title if named else control.placeholder
            props[control.part("input")]["placeholder"] = placeholder
    return props


def table_control_props(pipeline: Pipeline) -> Props:
    """Some controls appear only for a table that they suit, or once they have been set."""
    settings, points = pipeline.settings, pipeline.points
    of_series = ("order_by", "series_by", "arrows")
    is_ordered = is_on(settings, "window") or any(getattr(settings, name) for name in of_series)
    suits = {
        # A few columns are better chosen by name.
        "variable_columns": len(points.columns) >= WIDE and not points.metric.reads_distances,
        "image": len(pipeline.table.columns) >= FEWEST_PIXELS,
        **dict.fromkeys(of_series, has_time(pipeline) or is_ordered),
    }
    return {
        control.id: {"hidden": not (suits[control.name] or getattr(settings, control.name))}
        for control in CONTROLS
        if control.name in suits
    }


def _help(control: Control, settings: Settings) -> str | None:
    usual = Settings.model_fields[control.name].description
    method = method_of(settings)
    if control.name == "method":
        return method.about
    if control.name == "radius":
        return _LINK_RADIUS if clusterer_of(settings).follows_links else usual
    if control.name == "ball_radius":
        return usual if method.nodes_are_balls else "Landmarks this close are linked."
    if method.has_cells and not most_lenses(settings):
        return _UNDER_PATCHES[control.name]
    if control.name != "lens":
        return usual
    if control.lens:
        return "A second quantity, which cuts each slice into tiles."
    if most_lenses(settings) > 1 and len(lenses := settings.lens or ()) > 1:
        # The second lens's own control is folded away.
        second = LENSES[lenses[1]].title if lenses[1] in LENSES else lenses[1]
        return f"Rows are sliced along this and a second lens, {second.removeprefix('column:')}."
    return usual


def _without_effect(settings: Settings, colouring: Colouring, has_codes: bool) -> set[str]:
    overruled = {
        "aggregate": colouring.shares is not None or settings.color == SIZE,
        "scale": not metric_of(settings.metric).scaled,
        "reduce": not metric_of(settings.metric).suits_components,
        "pies": not has_codes,
        "embedding": bool(settings.axes),
        **dict.fromkeys(OFF, metric_of(settings.metric).reads_distances),
        "transform_columns": not is_on(settings, "transform"),
        "overlay": method_of(settings).nodes_are_vertices,
    }
    return {name for name, is_overruled in overruled.items() if is_overruled}


def _applies(control: Control, settings: Settings) -> bool:
    lenses = settings.lens or ()
    if control.lens:
        return most_lenses(settings) > 1 and (control.name == "lens" or len(lenses) > 1)
    if control.name == "lens":
        return method_of(settings).most_lenses > 0 or settings.layout == "lens"
    if control.name in _OF_LENSES:
        in_use = [LENSES[name] for name in (*lenses, settings.color) if name in LENSES]
        read = (*settings_in_use(settings), *(name for lens in in_use for name in lens.settings))
        return control.name in read or (control.name == "neighbors" and bool(settings.embedding))
    return control.name not in METHOD_SETTINGS or control.name in settings_in_use(settings)


def _input_value(control: Control, value: Any) -> Any:
    if control.kind == "several":
        return list(value or ())
    if control.kind == "menu":
        return setting_texts(control.name, value)[0] or None
    if isinstance(value, float):
        return f"{value * control.unit:.{4 if control.unit > 1 else 6}g}"
    return " ".join(setting_texts(control.name, value))


def _slider(control: Control, value: float, limits: Range) -> dict[str, float]:
    """The track stretches to hold a value that was typed beyond it."""
    low, here, high = (number * control.unit for number in (limits[0], value, limits[1]))
    if control.kind == "log-slider":
        # The thumb lies on a step. From between two, an arrow key could give the same value again.
        steps = (round(math.log10(number) / LOG_STEP) for number in (low, here, high))
        low, here, high = (round(step * LOG_STEP, 3) for step in steps)
        return {"min": min(low, here), "max": max(high, here), "value": here}
    return {"min": min(low, round(here)), "max": max(high, round(here)), "value": round(here)}
