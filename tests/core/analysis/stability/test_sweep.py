import json
from dataclasses import replace

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.stability.radii import labels_by_radius, sparse_radius
from mapperlab.core.analysis.stability.reports import growing_map, plan_sweep
from mapperlab.core.analysis.stability.sweep import outline, sweep_cells
from mapperlab.core.analysis.stability.text import sweep_text
from mapperlab.core.base.errors import LimitError, SettingError, StoppedError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.space import pair_distances, premeasured
from mapperlab.core.topology.clusters.dbscan import dbscan_cells
from mapperlab.core.topology.methods.registry import build_graph
from support.spaces import METRICS, awkward_points, points_of
from support.zoo import ZOO

LOLLIPOP = ZOO["lollipop"].cloud(500, 0)


@pytest.mark.parametrize("min_samples", [1, 4])
@pytest.mark.parametrize("shape", ["blobs", "lattice", "duplicates", "curve"])
@pytest.mark.parametrize("metric", METRICS)
def test_shared_labels_equal_those_of_each_radius_alone(metric, shape, min_samples, monkeypatch):
    monkeypatch.setattr("mapperlab.core.analysis.stability.radii._BATCH", 50)
    points, distances = awkward_points(metric, shape, seed=min_samples)
    rng = np.random.default_rng(0)
    cells = Groups.of([np.flatnonzero(rng.random(len(points)) < p) for p in (0.5, 0, 0.1, 1, 0)])
    # Each radius is exactly the distance of some pair.
    radii = np.unique(np.quantile(distances, np.linspace(0, 1, 30) ** 4, method="lower"))
    radii = radii[radii > 0].tolist() or [1.0]
    settings = GraphSettings(min_samples=min_samples)
    expected = [dbscan_cells(points, cells, radius, min_samples).tolist() for radius in radii]
    for covers in (1, 2):
        sparse = sparse_radius(points, radii, settings, covers)
        shared = labels_by_radius(points, cells, radii, settings, sparse)
        assert [labels.tolist() for labels in shared] == expected


def test_radii_that_change_nothing_are_not_clustered_again():
    cells = Groups.of([range(6)])
    radii = [0.5, 1, 2, 3, 4, 5, 6, 7, 8]
    points, settings = points_of([0, 1, 2, 10, 11, 12]), GraphSettings()
    sparse = sparse_radius(points, radii, settings, covers=1)
    labels = list(labels_by_radius(points, cells, radii, settings, sparse))
    assert all(each is labels[1] for each in labels[2:-1])
    assert [len(set(each)) for each in labels] == [6, 2, 2, 2, 2, 2, 2, 2, 1]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"radius": 1, "overlap": 0.7, "cover": "balanced"},
        {"lens": ["pca1", "pca2"], "min_samples": 4},
        {"lens_min": 0, "min_weight": 3, "merge": True},
        {"cover": [(-1e9, 0), (0, 1e9)]},
        {"clusterer": "single"},
        {"clusterer": "hdbscan", "lens": ["pca1", "pca2"]},
        {"method": "ball"},
        {"method": "rips"},
        {"method": "reeb"},
    ],
    ids=str,
)
def test_each_cell_is_what_the_sliders_give_there(settings):
    report = ml.sweep(LOLLIPOP, steps=7, **settings)
    assert json.loads(json.dumps(report)) == report
    resolved = vars(ml.pipeline(LOLLIPOP, **settings).settings)
    for count, cells in list(zip(report["intervals"], report["cells"], strict=True))[::3]:
        for value, cell in zip(report["values"], cells, strict=True):
            there = resolved | {"intervals": count, report["across"]: value}
            pipeline = ml.pipeline(LOLLIPOP, **there)
            kinds = [each["kind"] for each in ml.features(LOLLIPOP, repeats=0, **there)["features"]]
            assert cell == {
                "nodes": pipeline.graph.node_count,
                "edges": len(pipeline.graph.edges),
                "components": pipeline.graph.components,
                "loops": pipeline.loops,
                "flares": kinds.count("flare"),
                "rows": len(LOLLIPOP) - len(pipeline.graph.dropped),
            }


@pytest.mark.parametrize("metric", [name for name in METRICS if name != "precomputed"])
@pytest.mark.parametrize(
    "settings",
    [{"min_samples": 3}, {"clusterer": "single"}, {"clusterer": "hdbscan"}, {"method": "ball"}],
    ids=str,
)
def test_a_wide_table_is_measured_once_and_keeps_its_ties(metric, settings):
    random = np.random.default_rng(0)
    wide = (random.random((150, 160)) < 0.02) * 0.3 + 0.1 * np.tri(150, 160)
    wide[7, 0] = np.nan
    pipeline = ml.pipeline(wide, metric=metric, **settings)
    points, sweep = pipeline.points, plan_sweep(pipeline, steps=4)
    everyone = np.arange(len(points))
    exact = pair_distances(points, everyone.repeat(len(points)), np.tile(everyone, len(points)))
    assert np.array_equal(premeasured(points).distances.ravel(), exact)
    if sweep.axes.across != "overlap":
        ties = np.unique(np.quantile(exact[exact > 0], [0.02, 0.05, 0.2], method="lower"))
        sweep = replace(sweep, axes=sweep.axes._replace(values=tuple(ties)))
    sweep = replace(sweep, axes=sweep.axes._replace(counts=sweep.axes.counts[:2]))
    for row, column, cell in sweep_cells(sweep):
        there = sweep.at(sweep.axes.counts[row], sweep.axes.values[column])
        assert cell == outline(points, build_graph(points, sweep.lens, there))


def test_the_axes_do_not_follow_the_sliders():
    one, other = (plan_sweep(ml.pipeline(LOLLIPOP, intervals=n, radius=n)) for n in (5, 30))
    assert one.axes == other.axes


def test_the_map_fills_in_and_reports_its_progress():
    shares, sweep = [], plan_sweep(ml.pipeline(LOLLIPOP))
    with running(Job(report=lambda label, share: shares.append((label, share)))):
        records = list(growing_map(sweep))
    known = [sum(cell is not None for row in each["cells"] for cell in row) for each in records]
    assert known == list(range(0, 201, 20))
    assert shares == sorted(shares)
    assert shares[0] == ("Sweeping", 0)


def test_a_sweep_can_be_stopped():
    def check():
        raise StoppedError("Cancelled.")

    steps = growing_map(plan_sweep(ml.pipeline(LOLLIPOP)))
    with running(Job(check=check)), pytest.raises(StoppedError):
        list(steps)


def test_a_graph_past_a_limit_leaves_the_other_cells():
    points = np.random.default_rng(0).random((4000, 2))
    small, large = ml.sweep(points, method="rips", ball_radius=1, values=[0.02, 5])["cells"][0]
    assert small["nodes"] == 4000
    assert "edges" in large["refused"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"counts": [0]}, SettingError, "intervals must"),
        ({"values": [-1]}, SettingError, "radius must"),
        ({"values": []}, SettingError, "at least one value"),
        ({"steps": 1}, SettingError, "steps must"),
        ({"counts": [5], "method": "ball"}, SettingError, "no count of intervals"),
        ({"counts": range(1, 1000)}, LimitError, "at most 10,000 cells"),
    ],
)
def test_bad_axes_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        ml.sweep(LOLLIPOP, **arguments)


def test_the_text_has_a_line_for_each_radius():
    line = np.arange(10.0)[:, None]
    report = ml.sweep(line, counts=[2, 1], values=[1.5, 0.5], overlap=0.5, min_samples=1)
    assert sweep_text(report, "components").splitlines() == [
        "Components, by count of intervals",
        "radius   1   2",
        "0.5     10  10",
        "1.5      1   1",
    ]


def test_a_large_map_counts_the_noise_that_makes_a_node_large_enough(monkeypatch):
    monkeypatch.setattr("mapperlab.core.analysis.stability.sweep._MOST_ROWS_TO_KEEP_NOISE", 0)
    line = np.array([0, 1, 2, 10, 20, 21, 22, 23, 24.0])[:, None]
    settings = {"intervals": 1, "radius": 1, "min_samples": 2, "keep_noise": True, "min_size": 4}
    graph = ml.mapper(line, scale="none", **settings)
    assert ml.sweep(graph, counts=[1], values=[1])["cells"][0][0]["nodes"] == len(graph.nodes) == 2
