"""What follows the graph is the same for a sparse table and its dense twin."""

import io

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import mapperlab as ml
from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.base.errors import LimitError
from mapperlab.core.data.frames import as_table
from mapperlab.core.geometry.points import sparse_build
from mapperlab.core.output.export import sheets
from mapperlab.core.service.view import open_view, share_view
from support.workspaces import add_table, workspace_in

DICE = np.random.default_rng(0)
TYPES = np.arange(240) % 3
RATES = np.exp(DICE.normal(-1.5, 1.5, 120) + DICE.normal(0, 0.9, (3, 120)))
COUNTS = DICE.poisson(RATES[TYPES] * np.exp(DICE.normal(0, 0.7, (240, 1)))) * 1.0
# Beside the genes: a constant, a large offset, both signs, and a blank.
ODD = np.c_[np.zeros(240), 1e9 + TYPES, DICE.integers(-1, 2, 240) * 0.5, TYPES * 1.5]
ODD[4, 3] = np.nan
GENES = ["g0..g119"]


def cells(form):
    rows = pd.DataFrame({"type": pd.Categorical(np.array([*"abc"])[TYPES]), "age": TYPES + 0.5})
    columns = pd.DataFrame(index=[f"g{n}" for n in range(124)])
    return anndata.AnnData(form(np.c_[COUNTS, ODD]), rows.rename(index="c{}".format), columns)


@pytest.fixture
def twins(monkeypatch):
    monkeypatch.setattr(sparse_build, "_FEW_CELLS", 0)
    return [ml.mapper(cells(form), columns=GENES) for form in (sparse.csr_matrix, np.array)]


def read(contents):
    return pd.read_csv(io.BytesIO(contents))


@pytest.mark.parametrize("others", [None, TYPES == 1])
def test_the_explanation(twins, others):
    ours, theirs = (ml.explain(graph, TYPES == 0, others).differences for graph in twins)
    assert len(ours) == 126
    assert repr(ours) == repr(theirs)


def test_rare_genes_in_a_long_table_get_scipys_p_values():
    dice, is_first = np.random.default_rng(0), np.arange(12_000) < 1000
    counts = dice.integers(1, 4, (12_000, 9)) * (dice.random((12_000, 9)) < 2.0 ** -np.arange(9))
    found = compare(as_table(sparse.csr_array(counts)), is_first)
    expected = stats.ks_2samp(counts[is_first], counts[~is_first]).pvalue
    assert [found[f"column{n}"].p for n in range(1, 10)] == pytest.approx(expected, rel=1e-6)


def test_the_columns_that_follow_the_graph(twins):
    ours, theirs = ({each.column: each.score for each in ml.following(graph)} for graph in twins)
    assert ours == pytest.approx(theirs)
    assert ours["type"] > 0.9


def test_a_selection_is_mapped_by_itself(twins):
    tables = (graph.pipeline.table.take(np.arange(20, 120)) for graph in twins)
    ours, theirs = (ml.mapper(table, columns=GENES) for table in tables)
    assert ours.pipeline.column_points.sparse is not None
    assert np.array_equal(ours.membership.toarray(), theirs.membership.toarray())


def test_the_features(twins):
    ours, theirs = (ml.features(graph)["features"] for graph in twins)
    assert ours
    assert ours == theirs


@pytest.mark.parametrize("suffix", ["csv", "explanation.csv", "graphml", "svg"])
def test_exports_coloured_by_a_gene(twins, suffix):
    ours, theirs = (ml.export(graph, suffix, color="g7") for graph in twins)
    assert ours == theirs


def test_rows_are_written_in_blocks_and_say_which_values_they_hold(twins, monkeypatch):
    monkeypatch.setattr(sheets, "_BLOCK_CELLS", 5000)
    rows = read(ml.export(twins[0], "csv"))
    np.testing.assert_array_equal(rows.loc[:, "g0":"g123"], np.c_[COUNTS, ODD])
    assert rows["cell"].tolist() == [f"c{n}" for n in rows["row"]]
    assert set(rows["values"]) == {"untransformed"}
    assert "values" not in read(ml.export(ml.mapper(COUNTS, transform="none"), "csv"))


def test_past_the_limit_the_rows_go_without_their_measurements(twins, monkeypatch):
    whole = read(ml.export(twins[0], "csv"))
    monkeypatch.setattr(sheets, "_MOST_CELLS", 5000)
    with pytest.raises(LimitError, match="csv-without-measurements"):
        ml.export(twins[0], "csv")
    rest = whole.drop(columns=["values", *whole.loc[:, "g0":"g119"]])
    pd.testing.assert_frame_equal(read(ml.export(twins[0], "csv-without-measurements")), rest)
    assert len(read(ml.export(ml.mapper(COUNTS), "csv-without-measurements"))) == 240


def test_a_shared_view_opens_after_a_restart(twins, tmp_path):
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells(sparse.csc_matrix).write_h5ad(path := tmp_path / "cells.h5ad")
    workspace = workspace_in(tmp_path / "data")
    data = add_table(workspace, path.read_bytes()).id
    view = share_view(workspace, f"data={data}&columns={GENES[0]}&color=g7", {})
    shown = open_view(workspace_in(tmp_path / "data"), f"view={view}").pipeline
    assert shown.column_points.sparse is not None
    assert np.array_equal(shown.graph.memberships.members, twins[1].memberships.members)
    np.testing.assert_array_equal(shown.colouring.row_values, COUNTS[:, 7])
