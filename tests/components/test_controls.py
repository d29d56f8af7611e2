import pytest

import mapperlab as ml
from mapperlab.components.choices import with_label
from mapperlab.components.control_values import control_props
from mapperlab.components.controls import CONTROLS
from mapperlab.core.output.limits import slider_ranges
from support.line import X, line_pipeline


def side_bar(pipeline, **ranges):
    ranges = slider_ranges(pipeline) | ranges
    return control_props(pipeline.settings, pipeline.points.columns, ranges, pipeline.colouring)


def on_show(pipeline):
    props = side_bar(pipeline)
    return {control.id for control in CONTROLS if not props[control.id]["hidden"]}


@pytest.mark.parametrize(
    ("method", "shown"),
    [
        ("mapper", {"lens", "intervals", "overlap", "radius", "clusterer"}),
        ("ball", {"ball-radius"}),
        ("rips", {"ball-radius", "max-dim"}),
    ],
)
def test_a_method_shows_its_own_controls(method, shown):
    varying = {"lens", "intervals", "overlap", "radius", "clusterer", "ball-radius", "max-dim"}
    pipeline = ml.pipeline(X[:, None], method=method)
    assert on_show(pipeline) & varying == shown
    props = side_bar(pipeline)
    pressed = [name for name in props if props[name].get("aria-pressed") == "true"]
    assert pressed == [f"method-{method}"]


def test_a_second_lens_brings_its_own_cover():
    assert not on_show(line_pipeline()) & {"intervals-2", "overlap-2"}
    props = side_bar(line_pipeline({"y": X % 3}, lens=["x", "y"], intervals=[2, 3]))
    boxes = ["lens", "lens-2", "intervals", "intervals-2"]
    assert [props[f"{box}-input"]["value"] for box in boxes] == ["x", "y", "2", "3"]


def test_categories_have_no_mean_to_choose():
    assert "aggregate" in on_show(line_pipeline())
    assert "aggregate" not in on_show(line_pipeline({"side": [*"LR"] * 5}, color="side"))


def test_the_overlap_is_shown_in_per_cent_without_rounding_noise():
    props = side_bar(line_pipeline(overlap=0.29))
    assert (props["overlap-input"]["value"], props["overlap-slider"]["value"]) == ("29", 29)


@pytest.mark.parametrize(
    ("radius", "track"), [(1, (-1, 0, 1)), (1000, (-1, 3, 3)), (0.01, (-2, -2, 1))]
)
def test_a_logarithmic_track_stretches_to_a_typed_value(radius, track):
    slider = side_bar(line_pipeline(radius=radius), radius=(0.1, 10))["radius-slider"]
    assert (slider["min"], slider["value"], slider["max"]) == track


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("sigma must be above 0.", "Density width (sigma) must be above 0."),
        ("ball_radius must be above 0.", "ball_radius must be above 0."),
        ("A table must have rows.", "A table must have rows."),
    ],
)
def test_a_refusal_names_the_control_where_the_key_would_not(message, shown):
    assert with_label(message) == shown
