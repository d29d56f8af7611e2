"""Each fault is named by its cause, and its remedy leaves a graph with no fault."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import mapperlab as ml
from mapperlab.core.analysis.stability.cover_report import cell_rows, cover_report
from mapperlab.core.analysis.stability.remedies import second_lens
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals
from support.zoo import TUNED

STEPS = np.arange(1, 100)
CIRCLE = np.column_stack([np.cos(STEPS), np.sin(STEPS)])
NOISE = np.random.default_rng(0).normal(size=(200, 100))
SQUARE = np.random.default_rng(0).random((500, 2))
BLANKS = np.where(np.arange(500)[:, None] % 4 == [0, 9], np.nan, SQUARE)
CROWDED = np.concatenate([np.arange(95) / 100, [20, 40, 60, 80, 100]])[:, None]
TENS = 10.0 * np.arange(10)[:, None]

# The data, the settings, the kind of fault, words of its sentence, and a setting of its remedy.
FAULTS = {
    "all noise": (
        CIRCLE,
        {"lens": CIRCLE.sum(axis=1), "intervals": 10, "overlap": 0.5, "radius": 0.1}
        | {"min_samples": 5},
        *("empty", "All 99 rows are noise", "radius"),
    ),
    "sparse noise": (
        TENS,
        {"intervals": 2, "overlap": 0.5, "radius": 0.5, "min_samples": 5},
        *("empty", "closest two rows are about 10 apart", "radius"),
    ),
    "cells smaller than min_samples": (
        SQUARE,
        {"intervals": 10, "radius": 0.2, "min_samples": 400},
        *("empty", "399 other rows", "min_samples"),
    ),
    "radius in the wrong scale": (NOISE, {"radius": 0.5}, "dust", "rows are about 1", "radius"),
    "small radius": (SQUARE, {"radius": 0.02}, "dust", "radius is too small", "radius"),
    "thin slices": (SQUARE, {"intervals": 900, "radius": 0.1}, "dust", "too few rows", "intervals"),
    "patches without overlap": (
        SQUARE,
        {"cover": "patches", "intervals": 150, "overlap": 0},
        *("dust", "patches without overlap", "overlap"),
    ),
    "heavy edges": (
        SQUARE,
        {"method": "ball", "ball_radius": 0.05, "min_weight": 50},
        *("dust", "must share 50 rows", "min_weight"),
    ),
    "small balls": (
        SQUARE,
        {"method": "ball", "ball_radius": 0.01},
        *("dust", "radius is too small", "ball_radius"),
    ),
    "one ball": (
        SQUARE,
        {"method": "ball", "ball_radius": 5},
        *("giant", "One node holds 500 of the 500 rows", "ball_radius"),
    ),
    "one slice": (SQUARE, {"intervals": 1, "radius": 1}, "giant", "whole lens", "intervals"),
    "constant lens": (SQUARE, {"lens": np.ones(500)}, "giant", "same lens value", "lens"),
    "much noise": (SQUARE, {"radius": 0.05, "min_samples": 5}, "dropped", "are noise", "radius"),
    "blanks": (BLANKS, {"missing": "drop"}, "dropped", "125 of the 500 rows", "missing"),
    "narrow limits": (SQUARE, {"lens_min": 0.0}, "dropped", "outside the cover", "lens_min"),
    "few landmarks": (
        SQUARE,
        {"method": "ball", "ball_radius": 0.15, "landmarks": 3},
        *("dropped", "in no ball", "landmarks"),
    ),
    "few landmarks with small balls": (
        SQUARE,
        {"method": "ball", "ball_radius": 0.01, "landmarks": 3},
        *("dropped", "in no ball", "ball_radius"),
    ),
    "one vertex": (
        SQUARE,
        {"method": "rips", "landmarks": 1},
        *("giant", "too few landmarks", "landmarks"),
    ),
    "one landmark": (
        SQUARE,
        {"method": "ball", "landmarks": 1},
        *("giant", "too few landmarks", "landmarks"),
    ),
    "narrow listed intervals": (
        SQUARE,
        {"cover": [(0, 0.2), (0.1, 0.3)]},
        *("dropped", "outside the cover", "cover"),
    ),
    "one listed interval": (SQUARE, {"cover": [(-9, 9)]}, "giant", "whole lens", "cover"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_explained_and_mended(name):
    data, settings, kind, words, changed = FAULTS[name]
    diagnosis = ml.diagnose(data, **settings)
    assert diagnosis.kind == kind
    assert words in diagnosis.text
    assert changed in diagnosis.changes
    assert ml.diagnose(data, **settings | diagnosis.changes) is None


def test_the_closest_pair_is_quoted_for_a_forced_radius():
    assert f"about {pdist(NOISE).min():.0f} apart" in ml.diagnose(NOISE, radius=0.5).text


def test_a_crowded_cell_is_offered_the_balanced_cover():
    diagnosis = ml.diagnose(CROWDED, CROWDED[:, 0], intervals=5, overlap=0.2, radius=1)
    assert "One cell holds 96 of the 100 rows" in diagnosis.text
    assert diagnosis.text.endswith("would hold 24.")
    assert diagnosis.changes == {"cover": "balanced"}


@pytest.mark.parametrize("name", TUNED)
def test_the_defaults_raise_no_alarm(name):
    assert ml.diagnose(TUNED[name].cloud(600, 0)) is None


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("Gaussian in 10 dimensions", True),
        ("Gaussian blob", False),
        ("Y in 40 dimensions", False),
        ("ring in 40 dimensions", False),
    ],
)
def test_a_second_lens_is_offered_for_a_mere_path_through_many_columns(name, offered):
    assert bool(second_lens(ml.pipeline(TUNED[name].cloud(600, 0)))[1]) == offered


def test_the_cover_report_counts_the_rows_of_the_cells():
    pipeline = ml.pipeline(BLANKS, ["column1", "column2"], intervals=[4, 3], missing="drop")
    report = cover_report(pipeline)
    cells = cover_cells(pipeline.lens, cover_intervals(pipeline.lens, pipeline.settings))
    assert np.ravel(report["cells"]).tolist() == cells.sizes.tolist()
    assert [sum(each["histogram"]) for each in report["lenses"]] == [375, 375]
    in_cell = np.flatnonzero(cell_rows(pipeline, [2, 1]))
    assert np.array_equal(in_cell, pipeline.points.rows[cells.group(2 * 3 + 1)])
    assert cell_rows(pipeline, [None, 2]).sum() == report["lenses"][1]["rows"][2]


@pytest.mark.parametrize(("words", "told"), [("x", "1 different point"), ("xyz", "3 different")])
def test_patches_of_a_single_category_blame_the_column(words, told):
    assert told in ml.diagnose({"arm": list(words) * 50}, cover="patches").text
