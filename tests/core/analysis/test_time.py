"""Moves between overlapping nodes, their direction, and the arrows in figures."""

import re
from itertools import combinations, groupby

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.sparse import csr_array
from scipy.stats import binomtest

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.time.passages import flows_of
from mapperlab.core.base.errors import ChoiceNeededError

CORNERS = np.array([[0, 0], [0, 9], [9, 9], [9, 0]], float)


def ring(turns, count=600):
    angles = np.linspace(0, 2 * np.pi * turns, count)
    noise = np.random.default_rng(0).normal(0, 0.03, (count, 2))
    frame = pd.DataFrame(np.column_stack([np.cos(angles), np.sin(angles)]) + noise)
    return frame.set_axis(["x", "y"], axis=1).assign(date=pd.date_range("2020", periods=count))


def at_corners(corners, **columns):
    """Node i is corner i, if the corners first come in that order."""
    return pd.DataFrame(CORNERS[corners], columns=["x", "y"]).assign(**columns)


def corner_moves(frame, **settings):
    return ml.moves(ml.ball_mapper(frame, radius=1, columns=["x", "y"], scale="none", **settings))


def arrows_in(figure):
    layer = re.search('<g id="arrows".*?</g>', figure.decode(), re.DOTALL)
    return layer[0].count("<path") if layer else 0


@pytest.mark.parametrize("seed", range(5))
def test_the_moves_are_those_of_the_definition(seed):
    held = np.random.default_rng(seed).random((300, 4)) < 0.4
    held[-1] = False
    expected = np.zeros((4, 4), int)
    for a, b in combinations(range(4), 2):
        for _, stay in groupby(held[:, [a, b]].tolist(), any):
            alone = [a if in_a else b for in_a, in_b in stay if in_a != in_b]
            if alone and alone[0] != alone[-1]:
                expected[alone[0], alone[-1]] += 1
    flows, found = flows_of(csr_array(held)), np.zeros((4, 4), int)
    found[tuple(flows.pairs.T)], found[tuple(flows.pairs.T[::-1])] = flows.forward, flows.back
    assert found.tolist() == expected.tolist()


def test_one_pair_has_the_sign_test_s_p_value():
    frame = at_corners([0, 1] * 15 + [1, 0] * 3, patient=np.arange(36) // 2, visit=[1, 2] * 18)
    moves = corner_moves(frame)
    assert (moves.arrows.tolist(), moves.forward[0], moves.back[0]) == ([[0, 1]], 15, 3)
    assert moves.q[0] == pytest.approx(binomtest(3, 18).pvalue)


@pytest.mark.parametrize("turns", [2, -40])
@pytest.mark.parametrize("method", ["mapper", "ball", "rips"])
def test_arrows_turn_the_way_that_a_slow_or_a_fast_series_does(turns, method):
    frame = ring(turns).sample(frac=1, random_state=0)
    own = {"rips": {"landmarks": "greedy", "ball_radius": 1.2}, "ball": {"ball_radius": 0.5}}
    graph = ml.mapper(frame, method=method, **own.get(method, {}))
    centres = graph.membership.T @ (frame["x"] + 1j * frame["y"]).to_numpy()
    sources, targets = centres[ml.moves(graph).arrows.T]
    angles = np.angle(targets / sources) * np.sign(turns)
    assert (angles > 0).all()
    assert angles.sum() > 1.5 * np.pi


def test_a_meaningless_date_and_a_pendulum_have_no_arrows():
    frame = ring(10)
    graph = ml.mapper(frame.assign(date=np.random.default_rng(0).permutation(frame["date"])))
    assert "no direction beyond chance" in ml.moves(graph).summary
    assert arrows_in(ml.export(graph, "svg")) == 0
    assert not len(ml.moves(frame, columns="x").arrows)


def test_no_move_joins_two_subjects():
    days = pd.date_range("2020", periods=80)
    frame = at_corners([0, 1, 2, 3] * 20, date=days)
    assert len(corner_moves(frame).arrows) == 4
    assert corner_moves(frame.assign(patient=np.arange(80) // 2)).pairs.tolist() == [[0, 1], [2, 3]]
    assert not len(corner_moves(frame.assign(patient=[f"p{n}" for n in range(80)])).pairs)
    mostly_once = np.arange(80) // 4 * 3 + [0, 0, 1, 2] * 20
    assert corner_moves(frame.assign(patient=mostly_once)).pairs.tolist() == [[0, 1]]


def test_rows_of_one_time_have_no_order():
    frame = at_corners([0, 1, 2, 3] * 20, date=pd.date_range("2020", periods=20).repeat(4))
    with pytest.raises(ChoiceNeededError, match="Times repeat in 'date'"):
        corner_moves(frame)
    assert arrows_in(ml.export(ml.ball_mapper(frame, radius=1), "svg")) == 0
    moves = corner_moves(frame, series_by="none")
    assert (len(moves.pairs), moves.tied) == (0, 60)


def test_a_series_that_is_measured_twice_at_each_time_keeps_its_moves():
    once = at_corners([0, 1, 2, 3] * 20, date=pd.date_range("2020", periods=80))
    moves = corner_moves(pd.concat([once, once], ignore_index=True), series_by="none")
    assert (len(moves.arrows), moves.tied) == (4, 80)


def test_a_time_that_built_the_graph_gives_arrows_only_on_request():
    frame = ring(1).drop(columns="date").assign(time=np.random.default_rng(0).random(600))
    graph = ml.mapper(frame, "time", columns=["x", "time"])
    assert (ml.moves(graph).circular, arrows_in(ml.export(graph, "svg"))) == (("time",), 0)
    assert ml.mapper(frame, order_by="time").pipeline.points.columns == ("x", "y")
    assert arrows_in(ml.export(ml.mapper(frame, "time", columns="time"), "svg", arrows=True))


def test_without_a_time_the_error_says_what_to_set():
    with pytest.raises(ml.MapperLabError, match="order_by"):
        ml.moves(ring(3).drop(columns="date"))


def test_the_command_writes_the_moves_and_lights_a_range(tmp_path):
    path, figure = tmp_path / "ring.csv", tmp_path / "ring.svg"
    ring(20).rename(columns={"date": "<i>&$x$"}).to_csv(path, index=False)
    graph = ml.mapper(path)
    moves = ml.moves(graph)
    lines = CliRunner().invoke(main, ["moves", str(path)]).stdout.splitlines()
    drawn = [list(map(int, line.split(",")[:2])) for line in lines if line.endswith("true")]
    assert sorted(drawn) == sorted(moves.arrows.tolist())

    rows = moves.during("2020-01-03", "2020-01-05")
    assert rows.tolist() == [2, 3, 4]
    ranged = ["--from", "2020-01-03", "--to", "2020-01-05", "-o", str(figure)]
    CliRunner().invoke(main, ["moves", str(path), *ranged])
    assert figure.read_bytes() == ml.export(graph, "svg", selection=rows)
    assert arrows_in(figure.read_bytes()) == len(drawn) > 0
    assert b"&lt;i&gt;&amp;$x$" in figure.read_bytes()
    assert arrows_in(ml.export(graph, "svg", arrows=False)) == 0


def test_words_for_times_go_by_their_meaning():
    frame = at_corners([0, 1] * 15, patient=np.arange(30) // 2, seen=["week 2", "week 10"] * 15)
    assert corner_moves(frame, order_by="seen").arrows.tolist() == [[0, 1]]


def test_a_follow_up_time_orders_nothing(shared_data):
    with pytest.raises(ml.MapperLabError, match="No column gives a time"):
        ml.moves(shared_data / "studies/gbsg2.csv")
