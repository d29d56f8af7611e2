"""Ordered categories keep their order wherever they are shown."""

import anndata
import numpy as np
import pandas as pd
import pyreadstat
import pytest

import mapperlab as ml
from mapperlab.core.analysis.explain.distributions import paired_distributions
from mapperlab.core.data.table import Table
from mapperlab.core.output.colours import GRADIENT, PALETTE

ROWS = 60
SIZES = ["whelp", "adult", "elder"]


def frame(levels, cells=None):
    cells = np.resize(levels, ROWS) if cells is None else cells
    return pd.DataFrame({"x": np.arange(ROWS) ** 0.5, "c": cells})


def swatches(table, **settings):
    given = {"columns": "x", "lens": "x", "intervals": 2, "radius": 9, "color": "c"}
    return ml.pipeline(table, **given | settings).colouring.swatches


def legend(table):
    return [swatch.label for swatch in swatches(table)]


@pytest.mark.parametrize(
    "text",
    [
        "January,February,April,August",
        "Mon,Tue,Thu,Sun",
        "Stage 0,Stage IA,Stage IB,Stage II,Stage IV,Stage IX,Not staged",
        "T1,T1a,T2,T10",
        "very low,low,medium,high,very high",
        "low risk,high risk",
        "strongly disagree,disagree,neutral,agree,strongly agree",
        "day -7,day -1,day 2,day 10",
        "dose 0.25,dose 0.5,dose 10",
        "age <18,age 18-64,age >64",
        "high school,low income,may,medium",
    ],
)
def test_words_are_shown_in_the_order_of_their_meaning(text):
    levels = text.split(",")
    table = ml.pipeline(frame(levels[::-1])).table
    assert legend(table) == levels
    halves = np.arange(ROWS) < 30, np.arange(ROWS) >= 30
    assert list(paired_distributions(table, "c", halves).labels) == levels


def test_each_row_and_bar_keeps_its_own_level():
    cells = ["low"] * 10 + ["medium"] * 20 + ["high"] * 29 + [None]
    pipeline = ml.pipeline(frame([], cells), "x", color="c")
    colouring = pipeline.colouring
    assert list(map(colouring.label, colouring.row_values)) == [*cells[:-1], "missing"]
    bars = paired_distributions(pipeline.table, "c", (np.arange(ROWS) < 30, np.arange(ROWS) >= 30))
    np.testing.assert_allclose(bars.shares, [[1 / 3, 2 / 3, 0], [0, 0, 1]])


def test_a_scale_runs_along_the_gradient_and_other_categories_do_not():
    colours = [each.colour for each in swatches(frame(["high", "low", "medium", "other"]))]
    assert colours[:3] == list(GRADIENT[::4])
    assert colours[3] not in GRADIENT
    assert [each.colour for each in swatches(frame(["a", "b", "c"]))] == list(PALETTE[:3])


def test_a_declared_order_is_kept_from_pandas_anndata_and_the_cache(tmp_path):
    cells = pd.Categorical(np.resize([*SIZES, None], ROWS), ["unused", *SIZES], ordered=True)
    ordered = frame([], cells)
    table = ml.pipeline(ordered).table
    assert legend(table) == legend(Table.from_record(table.to_record())) == [*SIZES, "missing"]
    assert legend(frame([], cells.as_unordered())) == [*sorted(SIZES), "missing"]
    obs = ordered.set_axis(ordered.index.astype(str))
    stored = anndata.AnnData(np.random.default_rng(0).random((ROWS, 3)), obs)
    with anndata.settings.override(allow_write_nullable_strings=True):
        stored.write_h5ad(tmp_path / "cells.h5ad")
    assert legend(stored) == legend(tmp_path / "cells.h5ad") == [*SIZES, "missing"]


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_follow_their_codes(tmp_path, suffix):
    write, path = getattr(pyreadstat, f"write_{suffix}"), tmp_path / f"survey.{suffix}"
    write(frame([3, 1, 2]), str(path), variable_value_labels={"c": dict(enumerate(SIZES, 1))})
    assert swatches(path) == tuple(zip(SIZES, PALETTE, strict=False))


@pytest.mark.parametrize(
    ("levels", "declared"),
    [(["low", "medium", "high"], False), (["day 2", "day 10", "day 11"], False), (SIZES, True)],
)
def test_a_lens_runs_along_the_order_in_the_graph_on_its_axis_and_for_new_rows(levels, declared):
    cells = np.resize(levels, ROWS)
    table = frame(levels, pd.Categorical(cells, levels, ordered=True) if declared else cells)
    graph = ml.mapper(table, "c", columns="x", intervals=2, overlap=0.5, radius=9)
    assert [{*cells[rows]} for rows in graph.nodes] == [{*levels[:2]}, {*levels[1:]}]
    assert graph.place(table[:3]).membership.toarray().tolist() == [[1, 0], [1, 1], [0, 1]]
    apart = ml.mapper(table, "c", columns="x", intervals=3, overlap=0, radius=9, layout="lens")
    figure = ml.export(apart, "svg", color="x").decode()
    assert sorted(levels, key=lambda level: figure.index(f">{level}<")) == levels
