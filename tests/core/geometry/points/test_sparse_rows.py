"""A sparse table gives the points, the graph and the explanation of its dense twin."""

import numpy as np
import pytest
from scipy import sparse

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError, LimitError
from mapperlab.core.data import limits
from mapperlab.core.geometry.points import centred, reduce, sparse_build, sparse_rows
from mapperlab.core.geometry.points.transforms import transform_of

DICE = np.random.default_rng(0)
TYPES = np.arange(240) % 3
RATES = np.exp(DICE.normal(-1.5, 1.5, 300) + DICE.normal(0, 0.7, (3, 300)))
COUNTS = DICE.poisson(RATES[TYPES] * np.exp(DICE.normal(0, 0.7, (240, 1))))
COUNTS[:, 5], COUNTS[:, 6] = 0, COUNTS[:, 6] + 1
EMPTY_ROW = COUNTS * (np.arange(240) != 7)[:, None]


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(sparse_build, "_FEW_CELLS", 0)
    monkeypatch.setattr(centred, "_BLOCK_CELLS", 9000)
    monkeypatch.setattr(sparse_rows, "_BLOCK_ENTRIES", 1000)


@pytest.fixture
def too_large_to_be_dense(monkeypatch):
    """The few rows that tell counts from other values still fit."""
    monkeypatch.setattr(limits, "MAX_CELLS", COUNTS.size)
    monkeypatch.setattr("mapperlab.core.analysis.defaults.preparation._JUDGED_CELLS", 0)
    return sparse.csr_array(np.r_[COUNTS, COUNTS[::-1] + (COUNTS > 3)])


def assert_twins(values, **settings):
    ours, theirs = (ml.pipeline(form(values), **settings) for form in (sparse.csc_array, np.array))
    np.testing.assert_allclose(ours.points.coordinates, theirs.points.coordinates, 1e-6, 1e-6)
    assert (ours.notes, ours.points.encoded) == (theirs.notes, theirs.points.encoded)
    assert (ours.graph.fates == theirs.graph.fates).all()
    assert np.array_equal(ours.graph.memberships.members, theirs.graph.memberships.members)
    assert np.array_equal(ours.graph.edges, theirs.graph.edges)
    return ours


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (COUNTS, {}),
        (EMPTY_ROW, {"variable_columns": 80}),
        (COUNTS, {"transform": "log", "variable_columns": 100, "scale": "standard"}),
        (COUNTS, {"transform": "none", "scale": "standard", "reduce": 0}),
        (np.c_[COUNTS, np.full(240, 0.1), 1e9 + TYPES], {"scale": "standard"}),
        (COUNTS > 0, {"variable_columns": 150}),
        (EMPTY_ROW, {"metric": "cosine", "reduce": 9}),
        (COUNTS, {"columns": ["column90..column200", "column1..column50"]}),
    ],
)
def test_the_same_graph_from_the_entries_alone(values, settings):
    assert assert_twins(values, **settings).column_points.sparse is not None


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (COUNTS, {"transform": "clr"}),
        (COUNTS, {"transform": "log", "transform_columns": ["column1..column99"]}),
        (COUNTS, {"scale": "robust"}),
        (COUNTS, {"metric": "correlation", "variable_columns": 30}),
        (COUNTS, {"window": 2, "variable_columns": 30}),
        (np.where(COUNTS.max() == COUNTS, np.nan, COUNTS), {}),
    ],
)
def test_the_same_graph_where_a_step_needs_the_zeros(values, settings):
    assert_twins(values, **settings)


def test_the_same_estimated_components(monkeypatch):
    monkeypatch.setattr(reduce, "_LARGEST_EXACT", 20)
    monkeypatch.setattr(reduce, "FITTED_ROWS", 200)
    assert "randomised" in assert_twins(COUNTS).notes[-1]


def test_a_negative_value_is_named():
    with pytest.raises(ChoiceNeededError, match="negative values in 'column1'"):
        ml.mapper(sparse.csr_array(np.c_[-COUNTS[:, 6], COUNTS]), transform="log")


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("transform", ["counts", "log"])
def test_what_was_fitted_prepares_the_rows_again(form, transform):
    settings = {"transform": transform, "variable_columns": 90, "scale": "standard", "reduce": 5}
    points = ml.pipeline(form(COUNTS), **settings).points
    fitted = points.fitted
    values = transform_of(transform).apply(COUNTS[:3].astype(float), fitted.transform)
    values = (values[:, fitted.kept] - fitted.centres) / fitted.spreads
    np.testing.assert_allclose(
        (values - fitted.mean) @ fitted.axes, points.coordinates[:3], 0, 1e-6
    )


@pytest.mark.parametrize(
    ("settings", "way_out"),
    [
        ({"transform": "clr"}, "clr transform needs all 480 by 300 cells.*Choose counts or log"),
        ({"reduce": 0}, "Set variable_columns"),
        ({"lens": "column1"}, "reduce=50"),
        ({"scale": "robust"}, "Choose standard"),
    ],
)
def test_past_the_limit_the_way_out_is_named(too_large_to_be_dense, settings, way_out):
    with pytest.raises(LimitError, match=way_out):
        ml.mapper(too_large_to_be_dense, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"reduce": 0, "variable_columns": 40},
        {"lens": "column1", "reduce": 5},
        {"transform": "rank", "columns": ["column1..column40"]},
    ],
)
def test_the_ways_out_work(too_large_to_be_dense, settings):
    assert ml.mapper(too_large_to_be_dense, **settings).node_count
