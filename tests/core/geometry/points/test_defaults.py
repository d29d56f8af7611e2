import numpy as np
import pytest
from sklearn import datasets

from mapperlab.core.base.settings import Settings
from mapperlab.core.data.frames import as_table
from mapperlab.core.data.names import compact_names
from mapperlab.core.geometry.points.build import build_points
from support.tables import noise

ROWS = 120


@pytest.fixture
def dice():
    return np.random.default_rng(3)


def chosen(data):
    points = build_points(as_table(data), Settings())
    return list(points.columns), points.scale


def block(values, name=lambda n: f"{'ABCDEFG'[n % 7]}{'XYZ'[n % 3]}{n}"):
    return {name(n): column for n, column in enumerate(values.T)}


def clinical(dice):
    return {
        "age": dice.integers(30, 80, ROWS),
        "survival": dice.exponential(8, ROWS),
        "purity": dice.random(ROWS),
        "dead": dice.integers(0, 2, ROWS),
    }


def test_only_measurements_span_the_space(dice):
    data = {
        "id": dice.permutation(ROWS) * 7,
        "mass": dice.normal(70, 9, ROWS),
        "visits": dice.integers(0, 40, ROWS),
        "sex": dice.integers(0, 2, ROWS),
        "cluster": dice.integers(0, 25, ROWS),
        "site": dice.choice(["a", "b"], ROWS),
        "day": np.datetime64("2020-01-01") + dice.integers(0, 99, ROWS),
        "constant": np.where(dice.random(ROWS) < 0.5, np.nan, 4),
        "empty": np.full(ROWS, np.nan),
    }
    assert chosen(data) == (["mass", "visits"], "standard")


def test_survey_answers_are_measurements(dice):
    answers = block(dice.integers(1, 6, (ROWS, 8)), "q{}".format)
    assert chosen(answers | {"group": dice.integers(0, 3, ROWS)}) == (list(answers), "none")


@pytest.mark.parametrize("kind", ["ratios", "logs", "counts"])
@pytest.mark.parametrize("place", ["before", "after"])
def test_a_block_of_genes_keeps_the_clinic_out(dice, kind, place):
    genes = block(
        {
            "ratios": noise(ROWS, 300) * dice.uniform(0.1, 0.6, 300),
            "logs": noise(ROWS, 300) + dice.uniform(4, 12, 300),
            "counts": dice.poisson(np.exp(dice.normal(3, 2, 300)), (ROWS, 300)),
        }[kind]
    )
    data = clinical(dice) | genes if place == "before" else genes | clinical(dice)
    columns, _ = chosen(data)
    assert set(columns) <= set(genes)
    assert len(columns) >= 295


def test_clinical_columns_scattered_among_genes(dice):
    genes = block(noise(ROWS, 300) / 4)
    others = {"BB": dice.integers(30, 80, ROWS), "DD": dice.exponential(8, ROWS)}
    assert chosen(dict(sorted((genes | others).items())))[0] == sorted(genes)


def test_an_outcome_on_the_scale_of_the_block_stays_out(dice):
    embedding = block(noise(ROWS, 40), "dim_{}".format)
    assert chosen(embedding | {"score": dice.normal(size=ROWS)}) == (list(embedding), "none")


@pytest.mark.parametrize(
    ("load", "scale"),
    [
        (datasets.load_digits, "none"),
        (datasets.load_breast_cancer, "standard"),
        (datasets.load_wine, "standard"),
    ],
)
def test_the_target_stays_out(load, scale):
    frame = load(as_frame=True).frame
    assert chosen(frame) == (list(frame.columns[:-1]), scale)


@pytest.mark.parametrize(
    ("names", "sizes", "scale"),
    [
        (["x", "y", "z"], [3, 3, 0.5], "none"),
        (["PC1", "PC2", "PC3"], [50, 5, 0.1], "none"),
        (["V1", "V2", "V3"], [1, 2, 1], "none"),
        (["V1", "V2", "V3"], [1, 200, 1], "standard"),
        (["x", "y"], [1000, 1], "standard"),
        (["height", "mass"], [9, 10], "standard"),
    ],
)
def test_columns_that_share_a_unit_are_not_scaled(names, sizes, scale):
    assert chosen(block(noise(ROWS, len(names)) * sizes, names.__getitem__)) == (names, scale)


def test_a_lattice_is_no_set_of_codes(dice):
    data = {"x": np.arange(ROWS) % 5, "y": dice.random(ROWS) * 4, "z": dice.random(ROWS)}
    assert chosen(data) == (["x", "y", "z"], "none")


def test_a_table_of_words_uses_its_categories(dice):
    data = {"name": [f"n{n}" for n in range(ROWS)], "cap": dice.choice(["flat", "bell"], ROWS)}
    assert chosen(data) == (["cap"], "none")


def test_rare_genes_stay_in_so_that_the_columns_are_one_run(dice):
    counts = dice.poisson(np.exp(dice.normal(-1, 3, 3000)), (ROWS, 3000)) * dice.choice(
        [1, 0.7], 3000
    )
    table = as_table(block(counts))
    assert len(compact_names(table, build_points(table, Settings()).columns)) == 1
