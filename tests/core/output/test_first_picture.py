"""The colour and the cloud on which a table opens."""

import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.output.cloud import cloud_of
from support.groups import groups_frame

ROWS = 120
COLUMNS = {
    "name": [f"bird {row}" for row in range(ROWS)],
    "year": [2007, 2008] * 60,
    "country": ["here"] * ROWS,
    "town": [f"town {row % 40}" for row in range(ROWS)],
    "island": ["north", "south"] * 60,
    "batch": [1, 2, 3] * 40,
    "size": ["small", "large"] * 60,
    "density": ["thin", "thick"] * 60,
    "species": ["a", "b", "c"] * 40,
    "label": list(range(20)) * 6,
    "died": [0, 1] * 60,
    "target": np.linspace(0, 1, ROWS) ** 2,
}


def frame_with(*names):
    measured = np.random.default_rng(0).normal(size=(ROWS, 3))
    return pd.DataFrame(measured, columns=[*"uvw"]).assign(**{n: COLUMNS[n] for n in names})


@pytest.mark.parametrize(
    ("names", "colour", "slices"),
    [
        (["name", "year", "country", "town"], None, 0),
        (["name", "year", "town", "island", "batch"], "island", 2),
        (["batch", "island", "species"], "species", 3),
        (["species", "died"], "died", 2),
        (["species", "label"], "label", 20),
        (["species", "target"], "target", 0),
        (["size"], "column:size", 2),
        (["density"], "column:density", 2),
    ],
)
def test_the_first_colour_is_an_outcome_else_a_class_else_a_category(names, colour, slices):
    graph = ml.mapper(frame_with(*names))
    colouring = graph.pipeline.colouring
    assert graph.settings.color == colour
    assert ("color" in graph.pipeline.reasons) == bool(colour)
    assert colouring.title == (colour or "PCA 1").removeprefix("column:")
    assert len(colouring.swatches) == slices


def test_a_column_in_the_distance_is_never_the_first_colour():
    frame = frame_with("died", "species", "island")
    assert ml.mapper(frame, columns=[*"uvw", "died", "species"]).settings.color == "island"


@pytest.mark.parametrize("given", [{"lens": "pca1"}, {"cover": "patches"}, {"method": "ball"}])
def test_a_graph_that_is_spelled_out_keeps_the_lens_and_the_projection(given):
    pipeline = ml.pipeline(groups_frame(), **given)
    assert pipeline.colouring.title == "PCA 1"
    assert cloud_of(pipeline).caption.startswith("PCA of 30 columns")


def test_the_users_own_picture_is_kept():
    frame = groups_frame()
    assert ml.pipeline(frame, color="label").colouring.shares is None
    assert ml.pipeline(frame, aggregate="max").colouring.subtitle == "maximum"
    assert ml.mapper(frame, color=np.arange(len(frame))).settings.color is None
    assert ml.mapper(frame, axes=["m0", "m1"]).settings.embedding is None
    assert not ml.pipeline(frame, embedding=False).is_embedded


def test_pies_leave_amounts_on_a_gradient():
    pipeline = ml.pipeline(frame_with("label", "year"), color="year", pies=True)
    assert pipeline.colouring.shares is None


def test_the_picture_changes_neither_the_graph_nor_its_layout():
    frame = groups_frame()
    chosen, bare = ml.pipeline(frame), ml.pipeline(frame.drop(columns="label"), embedding=False)
    assert (chosen.settings.color, chosen.settings.embedding) == ("label", True)
    assert list(map(list, chosen.graph.nodes)) == list(map(list, bare.graph.nodes))
    np.testing.assert_array_equal(chosen.layout.positions, bare.layout.positions)


def test_the_chosen_settings_give_the_same_picture_again():
    first = ml.pipeline(frame := groups_frame())
    again = ml.pipeline(frame, **vars(first.settings))
    np.testing.assert_array_equal(again.colouring.shares, first.colouring.shares)
    np.testing.assert_array_equal(cloud_of(again).coordinates, cloud_of(first).coordinates)


def test_a_projection_that_shows_much_is_kept():
    frame = groups_frame()
    frame[["m0", "m1"]] *= 6
    settings = ml.mapper(frame, scale="none").settings
    assert (settings.cover, settings.embedding) == ("patches", None)


@pytest.mark.parametrize(
    ("path", "colour"),
    [
        ("studies/penguins.csv", "species"),
        ("studies/news.parquet", "topic"),
        ("studies/gbsg2.csv", "cens"),
        ("papers/diabetes.csv", "group"),
        ("papers/nki_272.csv.gz", "eventdeath"),
    ],
)
def test_real_tables_open_on_their_class(shared_data, path, colour):
    assert ml.mapper(shared_data / path).settings.color == colour
