"""The rates that the defaults must keep over many clouds: pytest benchmarks/shapes.py

Run it after a change to the defaults or to confidence. It is not among the tests, because shapes
that had to pass on every change would become shapes that the defaults are tuned on.
"""

import pytest

import mapperlab as ml
from support.shapes import is_right, steady
from support.zoo import BLOBS, TUNED, UNSEEN, ZOO


@pytest.mark.parametrize("shapes", [TUNED, UNSEEN], ids=["tuned on", "not tuned on"])
def test_nineteen_in_twenty_clouds_get_their_true_components_and_loops(shapes):
    clouds = [(name, rows) for name in shapes for rows in (600, 1000, 2500)]
    wrong = [(name, rows) for name, rows in clouds if not is_right(shapes[name], rows, seed=77)]
    assert len(wrong) <= 0.05 * len(clouds), wrong


@pytest.mark.parametrize(
    "name", ["small ring beside large", "three sizes of ring", "sphere", "uniform square"]
)
def test_three_hundred_rows_show_small_loops_in_strands_and_no_chance_ones_in_sheets(name):
    assert sum(is_right(ZOO[name], 300, seed) for seed in range(400, 410)) >= 8


@pytest.mark.parametrize(("rows", "fewest"), [(40, 14), (60, 18)])
def test_a_circle_of_a_few_dozen_rows_mostly_shows_its_loop(rows, fewest):
    assert sum(is_right(ZOO["ring"], rows, seed) for seed in range(20)) >= fewest


@pytest.mark.parametrize("name", BLOBS)
def test_blobs_have_no_steady_loop_or_flare(name):
    reports = [
        ml.features(BLOBS[name].cloud(rows, 0), repeats=20, against_noise=False)
        for rows in (200, 600)
    ]
    assert [steady(each, "loop") + steady(each, "flare") for each in reports] == [0, 0]


def test_the_short_flares_of_a_small_table_get_a_cover_fine_enough_to_keep_them():
    clouds = [ZOO["five flares"].cloud(300, seed) for seed in range(400, 406)]
    assert (
        sum(steady(ml.features(each, repeats=10, against_noise=False), "flare") for each in clouds)
        >= 26
    )


@pytest.mark.parametrize("name", ["unequal eight", "small ring beside large"])
def test_a_small_loop_gets_settings_with_room_on_every_side(name):
    clouds = [ZOO[name].cloud(600, seed) for seed in range(400, 406)]
    assert sum(steady(ml.features(each, against_noise=False), "loop") for each in clouds) >= 11
