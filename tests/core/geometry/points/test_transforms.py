import numpy as np
import pytest
from scipy import stats

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.topology.graph import Fate
from support.tables import noise

AMOUNTS = np.random.default_rng(0).lognormal(size=(40, 5))
TOTALS = AMOUNTS.sum(axis=1, keepdims=True)
EXPECTED = {
    "log": np.log(AMOUNTS),
    "counts": np.log1p(AMOUNTS / TOTALS * np.median(TOTALS)),
    "clr": np.log(AMOUNTS / stats.gmean(AMOUNTS, axis=1)[:, None]),
    "rank": (AMOUNTS.argsort(axis=0).argsort(axis=0) + 1) / 40,
}


def coordinates(data, **settings):
    return ml.pipeline(data, **settings).points.coordinates


@pytest.mark.parametrize("transform", EXPECTED)
def test_each_transform_follows_its_definition_and_leaves_the_table_alone(transform):
    stages = ml.pipeline(AMOUNTS, transform=transform, color="column1")
    np.testing.assert_allclose(stages.points.coordinates, EXPECTED[transform])
    np.testing.assert_array_equal(stages.table.values, AMOUNTS)
    np.testing.assert_array_equal(stages.colouring.row_values, AMOUNTS[:, 0])
    assert "untransformed" in stages.colouring.subtitle
    assert b"untransformed" in ml.export(stages, "json")


def test_zeros():
    values = np.array([[0.0, 2], [4, 6], [8, 2]])
    logs = np.c_[np.log([1, 5, 9]), np.log([2, 6, 2])]
    np.testing.assert_allclose(coordinates(values, transform="log"), logs)
    ratios = coordinates(values, transform="clr")
    np.testing.assert_allclose(ratios[:, 0] * 2, np.log([2 / 4, 6 / 8, 10 / 4]))


@pytest.mark.parametrize("transform", ["counts", "clr"])
def test_a_row_of_zeros_has_its_own_fate(transform):
    values = AMOUNTS.copy()
    values[3], values[5, 0] = 0, np.nan
    fates = ml.ball_mapper(values, 100, transform=transform).fates
    assert {n: fate for n, fate in enumerate(fates) if fate} == {
        3: Fate.NO_COUNTS,
        5: Fate.MISSING_VALUE,
    }


@pytest.mark.parametrize("transform", ["log", "counts", "clr"])
def test_a_negative_value_is_named_and_each_answer_works(transform):
    data = {"mass": AMOUNTS[:, 0], "balance": noise(40, 1)[:, 0], "girth": AMOUNTS[:, 1]}
    with pytest.raises(ChoiceNeededError, match=r"negative values in 'balance'\.") as question:
        ml.mapper(data, transform=transform)
    for answer in question.value.choices.values():
        assert np.isfinite(coordinates(data, **{"transform": transform} | answer)).all()


def test_only_the_named_numbers_are_transformed():
    data = {"mass": AMOUNTS[:, 0], "girth": AMOUNTS[:, 1], "side": ["a", "b"] * 20}
    settings = {"columns": list(data), "transform": "log", "scale": "none"}
    some = coordinates(data, transform_columns=["girth", "side"], **settings)
    expected = np.c_[AMOUNTS[:, 0], np.log(AMOUNTS[:, 1]), np.tile(np.eye(2), (20, 1))]
    np.testing.assert_allclose(some, expected)


def test_the_most_variable_columns_are_judged_after_the_transform():
    values = AMOUNTS ** np.array([1, 3, 0.1, 2, 0.2]) * [1e9, 1, 1, 1, 1]
    points = ml.pipeline(values, transform="log", variable_columns=2).points
    assert points.encoded == ("column2", "column4")
    np.testing.assert_allclose(points.coordinates, np.log(values[:, [1, 3]]))


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (AMOUNTS, {"transform": "sqrt"}, "transform must be one of none, log"),
        (AMOUNTS[:, 0], {"transform": "clr"}, "'column1' is the only one"),
        (1 - np.eye(6), {"transform": "log", "metric": "precomputed"}, "holds distances"),
        (1 - np.eye(6), {"window": 2, "metric": "precomputed"}, "holds distances"),
        (AMOUNTS, {"window": 40}, "fewer than two windows"),
        (AMOUNTS, {"window": 900}, "fewer than two windows"),
        (AMOUNTS, {"window": 2, "order_by": "when"}, "no column named 'when'"),
    ],
)
def test_what_cannot_be_prepared(data, settings, message):
    with pytest.raises(ml.MapperLabError, match=message):
        ml.mapper(data, **settings)
