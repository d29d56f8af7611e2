import numpy as np
import pytest
from scipy.spatial import KDTree

import mapperlab as ml
from mapperlab.core.geometry.neighbour_graph import MOST_LANDMARKS
from mapperlab.core.output.cloud import cloud_of
from support.groups import groups_frame


def placed(table, embedding=True, **settings):
    return cloud_of(ml.pipeline(table, "pca1", embedding=embedding, **settings)).coordinates


def share_beside_their_own(coordinates, labels):
    near = KDTree(coordinates).query(coordinates, 6)[1][:, 1:]
    return np.mean(labels[near] == labels[:, None])


@pytest.mark.parametrize("rows", [600, MOST_LANDMARKS + 2000])
def test_groups_that_pca_piles_up_come_apart(rows):
    frame = groups_frame(rows)
    labels, embedded = frame["label"].to_numpy(), placed(frame)
    projected = share_beside_their_own(placed(frame, embedding=False), labels)
    assert share_beside_their_own(embedded, labels) > max(0.99, projected + 0.05)
    assert len(np.unique(embedded, axis=0)) == rows


def test_the_seed_decides_the_picture():
    frame = groups_frame()
    np.testing.assert_array_equal(placed(frame), placed(frame))
    assert not np.array_equal(placed(frame), placed(frame, seed=1))


def test_equal_rows_lie_together_and_a_row_with_a_blank_nowhere():
    points = np.random.default_rng(0).normal(size=(50, 5))
    points[1], points[2, 0] = points[0], np.nan
    coordinates = placed(points)
    np.testing.assert_array_equal(coordinates[0], coordinates[1])
    assert np.flatnonzero(np.isnan(coordinates).any(axis=1)).tolist() == [2]


@pytest.mark.parametrize(
    "points",
    [np.ones((9, 4)), np.eye(2), np.eye(3) * 1e140, np.arange(9.0)[:, None]],
)
def test_the_smallest_and_flattest_tables_have_a_place(points):
    coordinates = placed(points)
    assert coordinates.shape == (len(points), 3)
    assert np.abs(coordinates).max() < 100


def test_named_axes_come_first():
    frame = groups_frame()
    np.testing.assert_array_equal(placed(frame, axes=["m3"])[:, 0], frame["m3"])
