"""When windows get the correlation metric unasked."""

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.suggestions.suggest import suggest
from mapperlab.core.base.query import query_text
from mapperlab.core.service.changes import apply_changes
from mapperlab.core.service.view import open_view, share_view
from support.series import noise_series, noisy_sine
from support.workspaces import add_table, workspace_in

SINE = noisy_sine(240, 12, 0.2, 0)


def metric(table, **settings):
    return ml.pipeline(table, **settings).points.metric.name


@pytest.mark.parametrize(
    "given", [{"window": 6}, {"window": 30, "scale": "none"}, {"window": 12, "method": "ball"}]
)
def test_windows_of_half_a_cycle_or_more_are_compared_by_shape(given):
    pipeline = ml.pipeline(SINE, **given)
    assert pipeline.settings.metric == "correlation"
    assert "every 12 rows" in pipeline.reasons["metric"]
    assert ml.pipeline(SINE, **vars(pipeline.settings)).summary == pipeline.summary


@pytest.mark.parametrize(
    "given",
    [
        {"window": 5},
        {"radius": 1},
        {"cover": "patches"},
        {"lens": "pca1"},
        {"reduce": 3},
        {"metric": "euclidean"},
        {"method": "ball", "ball_radius": 1},
    ],
)
def test_short_windows_and_settings_of_the_users_keep_the_euclidean_metric(given):
    assert metric(SINE, **{"window": 12} | given) == "euclidean"


def test_only_one_number_with_a_cycle_and_no_flat_window_gets_correlation():
    with_a_pause = SINE.mask(SINE.index.to_series().between(100, 111), 0.0, axis=0)
    assert metric(with_a_pause, window=12) == "euclidean"
    assert metric(with_a_pause, window=13) == "correlation"
    with_a_gap = SINE.assign(value=SINE["value"].mask(SINE.index.to_series().between(100, 129)))
    assert metric(with_a_gap, window=12, missing="median") == "euclidean"
    assert metric(with_a_gap, window=12, missing="drop") == "correlation"
    assert metric(SINE.assign(other=np.roll(SINE["value"], 3)), window=12) == "euclidean"
    assert metric(noise_series("AR(1)", 2000, 0), window=12) == "euclidean"


def test_other_views_keep_the_chosen_metric():
    views = list(suggest(ml.pipeline(SINE, window=12)))
    assert len(views) > 1
    assert {each.pipeline.settings.metric for each in views} == {"correlation"}


def test_the_page_chooses_as_python_does_and_a_shared_view_keeps_its_metric(tmp_path):
    workspace = workspace_in(tmp_path)
    data = f"data={add_table(workspace, SINE.to_csv(index=False).encode(), 'sine.csv').id}"
    expected = ml.pipeline(SINE, window=12).summary
    assert open_view(workspace, f"{data}&window=12").pipeline.summary == expected
    for start in ("", "&window=5"):
        address = query_text(open_view(workspace, data + start).query)
        typed = apply_changes(workspace, address, [{"window": ["12"]}], {})
        assert open_view(workspace, typed.address).pipeline.summary == expected
    view = share_view(workspace, f"{data}&window=12&cover=uniform", {})
    assert open_view(workspace, f"view={view}").pipeline.points.metric.name == "euclidean"


@pytest.mark.parametrize("windows", [("5", "", "12"), ("12", "3"), ("12", "24"), ("12", "2", "12")])
def test_the_metric_does_not_depend_on_the_windows_that_were_typed_before(tmp_path, windows):
    workspace = workspace_in(tmp_path)
    address = f"data={add_table(workspace, SINE.to_csv(index=False).encode(), 'sine.csv').id}"
    remembered = {}
    for window in windows:
        shown = query_text(open_view(workspace, address).query)
        typed = apply_changes(workspace, shown, [{"window": [window]}], remembered)
        address, remembered = typed.address, typed.remembered
    reached = open_view(workspace, address).pipeline.points.metric.name
    assert reached == metric(SINE, window=int(windows[-1]))
