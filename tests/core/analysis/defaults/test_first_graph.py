"""What a table opens on when nothing is set, and what stays as it is when something is."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

import mapperlab as ml
from mapperlab.core.analysis.defaults import first_graph
from support.first_graph import ring_count, scores

DIGITS, LABELS = load_digits(return_X_y=True)
NOISE = np.random.default_rng(0).normal(size=(400, 8))


def nodes(graph):
    return [node.tolist() for node in graph.nodes]


def test_digits_open_on_patches_that_keep_their_classes_and_rows():
    graph = ml.mapper(DIGITS)
    chosen = graph.settings
    assert (chosen.cover, chosen.clusterer, chosen.reduce) == ("patches", "neighbors", 50)
    assert {"cover", "reduce", "intervals", "overlap", "radius"} <= graph.pipeline.reasons.keys()
    found = scores(DIGITS, LABELS, graph)
    assert min(found["structure"], found["together"]) >= 0.95
    assert found["class kept"] == 1
    assert nodes(ml.mapper(DIGITS, **vars(chosen))) == nodes(graph)


def test_labels_have_no_part_in_the_choice():
    frame = pd.DataFrame(DIGITS[:500]).add_prefix("pixel")
    labelled = frame.assign(outcome=[f"digit {each}" for each in LABELS[:500]])
    assert nodes(ml.mapper(labelled)) == nodes(ml.mapper(frame))


@pytest.mark.parametrize("unit", [2.0**-300, 2.0**300])
def test_the_choice_does_not_depend_on_the_unit(unit):
    assert nodes(ml.mapper(DIGITS[:500] * unit)) == nodes(ml.mapper(DIGITS[:500]))


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "precomputed"])
def test_the_choice_is_made_under_the_users_metric(metric):
    table = cdist(DIGITS[:500], DIGITS[:500]) if metric == "precomputed" else DIGITS[:500]
    chosen = ml.mapper(table, metric=metric).settings
    assert (chosen.cover, chosen.metric, chosen.reduce) == ("patches", metric, 0)


@pytest.mark.parametrize(
    "given",
    [
        {"lens": "pca1"},
        {"intervals": 8},
        {"overlap": 0.4},
        {"radius": 25},
        {"min_samples": 3},
        {"cover": "balanced"},
        {"clusterer": "single"},
        {"lens_min": -20},
        {"method": "ball"},
    ],
    ids=str,
)
def test_a_setting_of_slices_keeps_them_and_the_columns(given):
    chosen = ml.mapper(DIGITS[:400], **given).settings
    assert (chosen.lens, chosen.reduce, chosen.keep_noise) == (("pca1",), 0, None)
    assert chosen.cover == given.get("cover", "uniform")
    assert chosen.clusterer == given.get("clusterer", "dbscan")


@pytest.mark.parametrize("seed", range(4))
def test_noise_is_a_path_of_all_its_rows_without_flares(seed):
    graph = ml.mapper(np.random.default_rng(seed).normal(size=(300, 8)))
    assert (graph.components, graph.loops, len(graph.dropped)) == (1, 0, 0)
    assert [each["kind"] for each in ml.features(graph, repeats=0)["features"]] == ["component"]


@pytest.mark.parametrize("radius", [1.8, 3])
def test_kept_noise_joins_the_nodes_of_the_nearest_clustered_row(radius):
    settings = {"intervals": 6, "overlap": 0.4, "radius": radius, "min_samples": 4}
    dropping, keeping = (ml.mapper(NOISE, keep_noise=each, **settings) for each in (False, True))
    placed = np.flatnonzero(dropping.fates == 0)
    assert len(placed) < len(NOISE)
    leaders = placed[cdist(NOISE, NOISE[placed]).argmin(axis=1)]
    assert np.array_equal(keeping.membership.toarray(), dropping.membership.toarray()[leaders])
    assert np.array_equal(keeping.edges, dropping.edges)


def test_a_large_table_in_many_dimensions_is_spared_dbscan(monkeypatch):
    monkeypatch.setattr(first_graph, "_MOST_ROWS_FOR_DBSCAN", 300)
    assert [ml.mapper(each).settings.cover for each in (NOISE, NOISE[:, :2])] == [
        "patches",
        "uniform",
    ]


@pytest.mark.parametrize(
    "table",
    [
        np.ones((30, 60)),
        np.eye(9),
        np.eye(70),
        np.tile(np.eye(8), (40, 1)),
        np.random.default_rng(0).integers(2, size=(500, 6)),
        np.vstack([DIGITS[:200], np.full(64, 1e12)]),
        DIGITS[:2],
    ],
    ids=["equal", "simplex", "wide simplex", "repeats", "bits", "stray", "two rows"],
)
@pytest.mark.parametrize("given", [{}, {"cover": "patches"}], ids=str)
@pytest.mark.filterwarnings("error")
def test_degenerate_tables_open(table, given):
    graph = ml.mapper(table, **given)
    assert len(graph.dropped) <= 1
    assert graph.lasting_loops <= graph.loops


def test_most_objects_of_coil20_are_rings(shared_data):
    table = np.load(shared_data / "labelled/coil20.npz")
    assert ring_count(table["labels"], ml.mapper(table["points"])) >= 12


def test_no_blood_cell_is_dropped(shared_data):
    table = np.load(shared_data / "labelled/pbmc.npz")
    found = scores(table["points"], table["labels"], ml.mapper(table["points"]))
    assert found["structure"] >= 0.9
    assert found["class kept"] == 1


def test_radii_to_sweep_on_a_table_are_in_the_units_of_its_columns():
    axes = {"counts": [8], "values": [20, 30]}
    assert ml.sweep(DIGITS[:400], **axes) == ml.sweep(DIGITS[:400], "pca1", **axes)
