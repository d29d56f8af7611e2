"""The test against noise: valid on noise under any settings, and powerful on known shapes."""

import io
import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.noise.copies import copy_number, noise_like
from mapperlab.core.analysis.noise.cuts import greatest_isolation, isolation
from mapperlab.core.analysis.noise.links import local_links
from mapperlab.core.analysis.noise.null import (
    of_a_sheet,
    strongest,
    strongest_of_noise,
)
from mapperlab.core.analysis.noise.strengths import feature_strengths
from mapperlab.core.analysis.noise.verdict import NOTHING, p_values, plan_trial
from mapperlab.core.analysis.stability.reports import features_of
from mapperlab.core.analysis.stability.text import features_text
from support.spaces import points_of
from support.zoo import ZOO


def supported(report):
    return Counter(e["kind"] for e in report["features"] + report["communities"] if e["supported"])


def past_a_sheet(graph):
    """The loops and flares that are stronger than a sheet's, which takes no copies to find."""
    pipeline = graph.pipeline
    points, features = plan_trial(pipeline).points, features_of(pipeline)
    least = dict(zip(("loop", "flare"), of_a_sheet(len(points))[1:], strict=True))
    measured = zip(features, feature_strengths(points, local_links(points), features), strict=True)
    return Counter(e.kind for e, strength in measured if strength > least.get(e.kind, np.inf))


def noise(rows, columns, seed):
    """Correlated columns, with a few large components as a real table has."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(rows, columns)) / np.arange(1, columns + 1)
    return scores @ rng.normal(size=(columns, columns)) + rng.normal(size=columns)


@pytest.mark.parametrize("shape", [(200, 5), (40, 300)], ids=["long", "wide"])
def test_a_copy_has_exactly_the_mean_and_the_covariance_of_the_table(shape):
    values = noise(*shape, seed=0)
    copy = copy_number(noise_like(points_of(values)), 0, 0).coordinates
    assert np.allclose(copy.mean(axis=0), values.mean(axis=0))
    assert np.allclose(np.cov(copy.T), np.cov(values.T))
    assert abs(np.corrcoef(copy[:, 0], values[:, 0])[0, 1]) < 0.5


def test_noise_is_no_stronger_than_its_copies():
    """The table's strongest group must have a uniform rank among those of its copies."""
    ranks, significant = [], 0
    for seed in range(60):
        points = points_of(noise(80, (3, 12, 200)[seed % 3], seed))
        own = strongest(local_links(points))
        copies = strongest_of_noise(noise_like(points), own, 0)
        ranks.append((copies[:9, 0] < own[0]).mean())
        significant += p_values(own, copies).min() <= 0.05
    assert 0.38 < np.mean(ranks) < 0.62
    assert significant <= 3


def test_the_search_and_the_direct_measure_agree_on_a_group():
    values = np.random.default_rng(0).normal(size=(200, 2))
    values[:80] += 30
    links = local_links(points_of(values)).fine
    assert greatest_isolation(links) == isolation(links, np.arange(200) < 80) > 100


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"cover": "patches"},
        {"lens": "density"},
        {"lens": "centrality", "metric": "correlation", "clusterer": "single"},
        {"lens": ["pca1", "pca2"], "cover": "balanced", "intervals": 15, "clusterer": "single"},
        {"method": "ball"},
    ],
    ids=str,
)
def test_noise_has_no_supported_feature(settings):
    reports = [ml.features(noise(300, 7, seed), repeats=4, **settings) for seed in range(3)]
    assert [each["verdict"] for each in reports] == [NOTHING] * 3


def test_a_steady_split_that_an_outcome_lens_makes_by_itself_is_no_finding():
    points = noise(400, 3, 0)
    for outcome in (np.arange(400) % 2, points[:, 0] > np.median(points[:, 0])):
        report = ml.features(points, 1.0 * outcome, intervals=4, radius=1e3, repeats=5)
        assert [each["confidence"] for each in report["features"]] == [1, 1]
        assert report["verdict"] == NOTHING


@pytest.mark.parametrize("name", ["uniform square", "uniform cube", "Swiss roll"])
def test_the_chance_holes_of_a_sheet_are_not_supported(name):
    report = ml.features(ZOO[name].cloud(1000, 0), cover="patches", repeats=4)
    assert not supported(report)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("ring with outliers", "1 loop beats noise."),
        ("eight in 100 dimensions", "2 loops beat noise."),
        ("Y", "3 flares beat noise."),
        ("lollipop", "1 loop and 1 flare beat noise."),
        ("nested rings", "2 groups and 2 loops beat noise."),
    ],
)
def test_true_features_are_supported(name, verdict):
    report = ml.features(ZOO[name].cloud(600, 1), repeats=5)
    assert report["verdict"].startswith(verdict)
    assert {each["p"] for each in report["features"] if each["supported"]} == {0.03}
    assert report == json.loads(json.dumps(report))


def test_chance_loops_are_not_supported_beside_a_true_one():
    points = ZOO["annulus"].cloud(1200, 0)
    report = ml.features(points, cover="patches", intervals=150, overlap=0.6, repeats=4)
    loops = [each for each in report["features"] if each["kind"] == "loop"]
    assert len(loops) > 2
    assert [each["name"] for each in loops if each["p"] <= 0.05] == ["Loop 1"]


def test_the_cap_that_a_lens_cuts_off_a_thick_ring_is_no_flare_though_the_table_has_a_fork():
    rng = np.random.default_rng(0)
    points = np.vstack(
        [ZOO["thick ring"].draw(rng, 900), ZOO["Y"].draw(rng, 300) + np.array([9, 0])]
    )
    points += rng.normal(size=points.shape) * np.repeat([0.2, 0.07], [900, 300])[:, None]
    report = ml.features(points, points[:, 0], scale="none", intervals=80, radius=0.3, repeats=2)
    flares = [
        (e["rows"][0] >= 900, e["p"] <= 0.05) for e in report["features"] if e["kind"] == "flare"
    ]
    assert sorted(flares) == [(False, False)] * 2 + [(True, True)] * 3


def test_a_ring_that_an_outcome_lens_doubles_counts_once():
    points = ZOO["ring"].cloud(1200, 0)
    graph = ml.mapper(points, ["pca1", np.arange(1200) % 2.0], intervals=[8, 2], overlap=[0.3, 0])
    assert graph.lasting_loops == 2
    assert past_a_sheet(graph) == {"loop": 1}


@pytest.mark.parametrize(("width", "loops"), [(0.12, 0), (1, 1)], ids=["slit", "hole"])
def test_a_long_way_round_is_no_hole_unless_it_is_wide(width, loops):
    """Two threads with rows 0.02 apart, which meet at both ends."""
    along = np.linspace(0, 3, 151)
    across = np.minimum(width / 2, np.minimum(along, 3 - along))
    points = np.r_[np.c_[along, across], np.c_[along, -across][1:-1]]
    graph = ml.mapper(points, "pca1", scale="none", intervals=6, radius=0.035, min_samples=1)
    assert graph.lasting_loops == 1
    assert past_a_sheet(graph)["loop"] == loops


def test_a_loop_counts_though_the_graph_joins_its_arms_before_they_meet():
    assert past_a_sheet(ml.mapper(ZOO["theta"].cloud(3000, 0))) == {"loop": 2}


def test_a_flare_counts_though_it_holds_the_fork():
    assert past_a_sheet(ml.mapper(ZOO["Y in 40 dimensions"].cloud(600, 1))) == {"flare": 3}


def test_the_end_of_an_arm_that_chance_has_thinned_is_no_group():
    assert supported(ml.features(ZOO["trident"].cloud(600, 0), repeats=2)) == {"flare": 4}


def test_the_four_fates_of_a_lineage_are_supported_and_its_chance_loops_are_not(shared_data):
    report = ml.features(ml.read_table(shared_data / "studies/krumsiek.csv"), repeats=6)
    assert supported(report) == {"flare": 4}
    ends = [159, 319, 479, 639]
    flares = [each["rows"] for each in report["features"] if each["supported"]]
    assert sorted(np.intersect1d(rows, ends).tolist() for rows in flares) == [[e] for e in ends]


def test_rings_of_a_few_patches_recur(shared_data):
    graph = ml.mapper(np.load(shared_data / "labelled/coil20.npz")["points"])
    listed = ml.features(graph, repeats=10, against_noise=False)["features"]
    assert sum(e["kind"] == "loop" and e["confidence"] >= 0.5 for e in listed) >= 11
    assert past_a_sheet(graph)["loop"] >= 11


def test_groups_that_touch_are_found_as_communities():
    points = np.random.default_rng(0).normal(size=(1000, 10))
    points[:500, 0] += 6
    report = ml.features(points, scale="none", cover="patches", repeats=2)
    assert supported(report) == {"community": 2}
    for each in report["communities"]:
        assert not each["supported"] or abs(np.mean(np.array(each["rows"]) < 500) - 0.5) > 0.4


def test_a_two_humped_column_is_said_to_explain_its_groups_and_a_direction_is_not():
    points = np.random.default_rng(0).normal(size=(400, 40))
    column, direction = points.copy(), points.copy()
    column[:200, 0] += 14
    direction[:100, :20] += 3
    direction[100:200, 20:] += 3
    direction[200:300, ::2] += 3
    one, other = (ml.features(each, scale="none", repeats=4) for each in (column, direction))
    assert one["verdict"].endswith("columns alone could explain them.")
    assert other["verdict"] == "4 groups beat noise."


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        (100, {"metric": "jaccard"}, "does not suit the jaccard metric"),
        (100, {"metric": "braycurtis"}, "does not suit the braycurtis metric"),
        (20, {}, "needs 30 distinct rows"),
    ],
)
def test_what_cannot_be_tested_gets_no_p_value(rows, settings, words):
    counts = np.random.default_rng(0).poisson(1.0, (rows, 12))
    report = ml.features(counts, repeats=2, **settings)
    assert words in report["verdict"]
    assert {(each["p"], each["supported"]) for each in report["features"]} == {(None, None)}


def test_a_large_table_is_tested_on_a_sample_and_blank_rows_shift_nothing():
    points = ZOO["three blobs"].cloud(2600, 0)
    points[:100, 0] = np.nan
    report = ml.features(points, missing="drop", repeats=2)
    assert supported(report) == {"component": 3}
    assert "sample of 2,000 rows" in report["note"]


def test_the_text_and_the_export_give_the_p_values():
    graph = ml.mapper(ZOO["ring"].cloud(300, 0))
    lines = features_text(ml.features(graph)).splitlines()
    assert lines[1].split()[-3:] == ["1.00", "not", "supported"]
    assert lines[2].split()[-2:] == ["0.03", "supported"]
    sheet = pd.read_csv(io.BytesIO(ml.export(graph, "features")), index_col="name")
    assert sheet.loc["Loop 1", ["p", "supported"]].tolist() == [0.03, True]
