from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.explain.findings import explain_shown
from mapperlab.core.analysis.explain.named import with_communities, with_group
from mapperlab.core.analysis.rowsets import Selection, encode_rows
from mapperlab.core.analysis.stages import Stages
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.examples.studies import STUDIES
from mapperlab.core.service.picks import after_pick
from mapperlab.core.service.storage.cache import StageCache
from support.comparisons import graph_of, mask, rows, table_of
from support.line import LINE_SETTINGS, X, line_pipeline

FRAME = pd.DataFrame({"x": X, "slope": -(X**2), "other": X % 2})


def test_a_node_of_the_line_against_the_rest():
    found = ml.explain(FRAME, line_pipeline().graph.nodes[0], **LINE_SETTINGS)
    assert (found.sizes, found["x"].mean_a, found["x"].mean_b) == ((7, 3), 3, 8)
    assert pd.DataFrame(found.differences).column.tolist() == ["slope", "x", "other"]


def test_a_row_counts_once_however_often_it_is_named():
    assert ml.explain(FRAME, [0, 1, 1, 2], FRAME.x > 7).sizes == (3, 2)


@pytest.mark.parametrize(
    ("settings", "circular"),
    [({"lens": "slope"}, {"x", "slope"}), ({"lens": "slope", "method": "ball"}, {"x"})],
)
def test_a_lens_is_circular_where_it_shapes_the_graph(settings, circular):
    found = ml.explain(FRAME, [0, 1], columns="x", **settings)
    assert {each.column for each in found.differences if each.circular} == circular


@pytest.mark.parametrize("given", [[10], [-1], [0.5], [True, False], "x"])
def test_bad_rows_are_refused(given):
    with pytest.raises(SettingError, match="numbers from 0 to 9"):
        ml.explain(FRAME, given)


def test_following_puts_noise_last():
    assert [each.column for each in ml.following(FRAME, **LINE_SETTINGS)][-1] == "other"


def test_the_pages_comparison_names_groups():
    pipeline = line_pipeline()
    groups = with_group([], "low", pipeline.table, mask(10, range(4)))
    assert explain_shown(pipeline, None, groups, ["low", None]).names == ("low", "the rest")
    with pytest.raises(SettingError, match="no group named 'high'"):
        explain_shown(pipeline, None, groups, ["low", "high"])


def flare_at(pipeline, row):
    selection = Selection(mask(pipeline.table.row_count, [row]), set())
    return rows(after_pick(selection, {"tool": "flare"}, pipeline).rows)


def test_the_flare_tool_selects_one_arm_of_a_star():
    steps = np.linspace(0.05, 10, 200)[:, None]
    star = np.vstack([steps * [np.cos(angle), np.sin(angle)] for angle in (0, 2.1, 4.2)])
    pipeline = ml.pipeline(star, method="ball", ball_radius=0.6)
    arm = set(flare_at(pipeline, 399))
    assert set(range(240, 400)) <= arm
    assert len(arm - set(range(200, 400))) < 30


@pytest.mark.parametrize("lengths", [(15, 4, 2), (15, 4, 4), (30, 1, 1), (9, 8, 1, 2)])
def test_the_flare_tool_selects_any_arm_from_its_tip_to_the_fork(lengths):
    arms = [np.outer(range(1, length + 1), np.eye(4)[axis]) for axis, length in enumerate(lengths)]
    points = np.vstack([np.zeros(4), *arms])
    pipeline = ml.pipeline(points, method="rips", ball_radius=1.1)
    for length, tip in zip(lengths, np.cumsum(lengths), strict=True):
        arm = list(range(tip - length + 1, tip + 1))
        for start in (arm[0], arm[-1]):
            assert flare_at(pipeline, start) == arm


def test_specks_do_not_become_groups():
    graph = graph_of([range(200), range(200, 297), [297, 298], [299]])
    groups, left_out = with_communities([], table_of(x=range(300)), graph, np.arange(4))
    assert ([group["name"] for group in groups], left_out) == (["Community 1", "Community 2"], 2)


def test_basketball_has_about_eleven_communities(shared_data):
    table = ml.case_study("basketball", shared_data / "papers")
    found = ml.communities(table, **STUDIES["basketball"].defaults)
    assert 9 <= sum(len(players) >= 10 for players in found) <= 13


def test_a_column_passed_as_the_lens_by_its_values_is_circular():
    age = np.where(X == 0, np.nan, X**2)
    frame = pd.DataFrame({"x": X, "age": age, "nearly": np.where(X == 9, 0, age)})
    found = ml.explain(frame, X < 5, lens=frame["age"], columns="x")
    assert [found[name].circular for name in frame] == [True, True, False]


def test_filled_values_are_not_compared_and_a_one_hot_column_is_circular():
    frame = pd.DataFrame({"x": np.where(X < 2, np.nan, X), "arm": list("abcabcabca"), "y": X**2})
    found = ml.explain(frame, X < 5, columns=["x", "arm"], missing="median")
    assert (found["x"].count_a, found["x"].mean_a) == (3, 3)
    assert [found[name].circular for name in frame] == [True, True, False]


def test_a_column_that_picked_the_rows_is_circular_and_does_not_lower_the_others_bar():
    age = np.arange(60.0)
    frame = pd.DataFrame({"x": age % 7, "age": age, "mass": age % 11 + age / 6})
    found = ml.explain(frame, age > 40, columns="x", picked_by="age")
    assert [found[name].circular for name in frame] == [True, True, False]
    assert found["mass"].q == found["mass"].p
    assert "which picked the rows; of the independent ones, mass" in found.summary
    with pytest.raises(SettingError, match="did you mean 'age'"):
        ml.explain(frame, age > 40, picked_by=["ages"])


def test_the_same_rows_picked_in_another_way_are_explained_afresh(tmp_path):
    pipeline = replace(
        line_pipeline({"twice": 2 * X}), stages=Stages(StageCache(tmp_path, 0, 2**30))
    )
    marks = [
        explain_shown(pipeline, encode_rows(X < 4, picked_by), None, None)["twice"].circular
        for picked_by in ([], ["twice"])
    ]
    assert marks == [False, True]
