"""Which tables are transformed unasked, and that the choice can be spelled out or refused."""

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import mapperlab as ml
from mapperlab.core.analysis.suggestions.suggest import suggest
from mapperlab.core.base.query import query_text
from mapperlab.core.service.changes import apply_changes
from mapperlab.core.service.reading_report import inspect_table
from mapperlab.core.service.view import open_view, share_view
from support.workspaces import add_table, workspace_in

DICE = np.random.default_rng(0)
TYPES = np.arange(240) % 3
RATES = np.exp(DICE.normal(-1.5, 1.5, 2100) + DICE.normal(0, 0.5, (3, 2100)))
COUNTS = DICE.poisson(RATES[TYPES] * np.exp(DICE.normal(0, 0.7, (240, 1))))
SEEN = DICE.random((240, 200)) < DICE.uniform(0.02, 0.5, (240, 1))
HOMES = pd.DataFrame(
    {
        "rooms": np.exp(DICE.normal(5, 1, 300)),
        "slope": DICE.normal(0, 1, 300),
        "age": DICE.uniform(1, 50, 300),
    }
)


@pytest.mark.parametrize(
    "form", [np.asarray, sparse.csr_array, lambda x: pd.DataFrame(x).add_prefix("gene")]
)
def test_counts_open_on_their_types_and_not_on_their_depth(form):
    graph = ml.mapper(form(COUNTS))
    settings = graph.settings
    assert (settings.transform, settings.variable_columns, settings.scale) == (
        "counts",
        2000,
        "none",
    )
    assert {"transform", "variable_columns"} <= graph.pipeline.reasons.keys()
    assert sum(np.bincount(TYPES[rows]).max() for rows in graph.nodes) > 0.99 * graph.membership.nnz


def test_bulk_counts_are_known_without_zeros_or_uneven_totals():
    counts = np.random.default_rng(0).poisson(500 * RATES[TYPES[:24]]) + 1
    genes = pd.DataFrame(counts).add_prefix("ENSG")
    assert ml.pipeline(genes).settings.transform == "counts"


@pytest.mark.parametrize("form", [np.asarray, lambda x: pd.DataFrame(x).add_prefix("ENSG")])
def test_tpm_is_prepared_like_counts_and_its_logarithms_and_shares_are_not(form):
    random = np.random.default_rng(0)
    levels = random.poisson(20 * RATES[TYPES[:24]]) / random.lognormal(0, 0.6, 2100)
    shares = levels / levels.sum(axis=1, keepdims=True)
    assert ml.pipeline(form(1e6 * shares)).settings.transform == "counts"
    for values in (np.log2(1e6 * shares + 1), shares):
        assert ml.pipeline(form(values)).points.transformed == ()


def test_real_counts(shared_data):
    (path,) = (shared_data / "formats/10x").glob("matrix*")
    assert ml.pipeline(io.mmread(path).T).settings.transform == "counts"


@pytest.mark.parametrize(
    "values",
    [
        SEEN * 1,
        SEEN * DICE.integers(1, 6, SEEN.shape),
        SEEN * DICE.choice([1, 2, 3, 4, 5], SEEN.shape, p=[0.6, 0.2, 0.1, 0.05, 0.05]),
        SEEN * DICE.integers(1, 256, SEEN.shape),
        np.log1p(COUNTS[:, :200]),
        COUNTS[:, :200] - 1,
        DICE.poisson(RATES[0, :200], (240, 200)),
        HOMES.to_numpy(),
        HOMES.assign(rooms=np.r_[DICE.normal(50, 5, 299), 900]),
        HOMES.assign(rooms=HOMES["rooms"] - 100),
    ],
    ids=[
        *("flags", "ratings", "low ratings", "pixels", "logged", "signed", "equal totals"),
        *("array", "one stray", "negative"),
    ],
)
def test_other_tables_are_left_alone(values):
    assert ml.pipeline(values).points.transformed == ()


@pytest.mark.parametrize("data", [COUNTS[:, :200], HOMES], ids=["counts", "skewed"])
@pytest.mark.parametrize(
    "settings",
    [
        {"scale": "none"},
        {"metric": "euclidean"},
        {"lens": "pca1"},
        {"radius": 3},
        {"intervals": 5},
        {"method": "ball", "ball_radius": 3},
        {"transform": "none"},
    ],
    ids=str,
)
def test_nothing_is_transformed_under_a_setting_that_would_change_its_meaning(data, settings):
    assert ml.pipeline(data).points.transformed
    assert ml.pipeline(data, **settings).points.transformed == ()


def test_the_report_on_a_table_names_the_transform_of_its_first_graph():
    defaults = inspect_table(ml.pipeline(HOMES).table)["defaults"]
    assert (defaults["transform"], defaults["transform_columns"]) == ("log", ("rooms",))


def test_a_lens_function_sees_the_counts_themselves():
    totals = ml.pipeline(COUNTS, lambda rows: rows.sum(axis=1)).lens[:, 0]
    np.testing.assert_array_equal(totals, COUNTS.sum(axis=1))


def test_housing_has_no_giant_node(shared_data):
    graph = ml.mapper(shared_data / "studies/housing.csv.gz")
    skewed = "total_rooms", "total_bedrooms", "population", "households"
    assert (graph.settings.transform, graph.settings.transform_columns) == ("log", skewed)
    assert max(map(len, graph.nodes)) < graph.row_count / 10


def test_the_settings_of_each_suggested_view_keep_the_transform():
    first = ml.pipeline(COUNTS[:, :200])
    views = list(suggest(first))
    assert len(views) > 1
    for view in views:
        assert nodes(ml.mapper(first.table, **view.needed(first.given))) == nodes(
            view.pipeline.graph
        )


def opened(folder, frame):
    workspace = workspace_in(folder)
    data = add_table(workspace, frame.to_csv(index=False).encode()).id
    return workspace, open_view(workspace, f"data={data}")


def nodes(graph):
    return [rows.tolist() for rows in graph.memberships.split()]


@pytest.mark.parametrize("frame", [HOMES, pd.DataFrame(COUNTS).add_prefix("gene")])
def test_the_address_and_the_script_rebuild_the_graph(tmp_path, frame, monkeypatch):
    workspace, first = opened(tmp_path / "first", frame)
    address = query_text(first.query)
    assert len(address) < 500
    assert first.pipeline.points.transformed
    frame.to_csv(tmp_path / "table.csv", index=False)
    monkeypatch.setattr("sys.argv", ["script", str(tmp_path / "table.csv")])
    exec(ml.export(first.pipeline, "py"), script := {})
    for again in (open_view(workspace, address).pipeline, script["pipeline"]):
        assert again.points_key == first.pipeline.points_key
        assert nodes(again.graph) == nodes(first.pipeline.graph)


def test_a_change_of_transform_takes_its_columns_and_scale_along_and_gives_them_back(tmp_path):
    workspace, first = opened(tmp_path, HOMES)
    ranked = apply_changes(workspace, query_text(first.query), [{"transform": ["rank"]}], {})
    stages = open_view(workspace, ranked.address).pipeline
    assert (stages.points.transformed, stages.settings.scale) == (tuple(HOMES), "none")
    back = apply_changes(workspace, ranked.address, [{"transform": ["log"]}], ranked.remembered)
    assert open_view(workspace, back.address).query == first.query


def test_a_shared_view_keeps_its_pins_until_a_step_is_turned_on(tmp_path):
    workspace, first = opened(tmp_path, HOMES)
    view = share_view(workspace, f"data={first.data}&scale=standard", {})
    shared = open_view(workspace, f"view={view}").pipeline
    assert shared.points.transformed == ()
    for change, is_same in {"transform=none&window=1": True, "transform=rank": False}.items():
        changed = open_view(workspace, f"view={view}&{change}").pipeline
        assert (changed.graph_key == shared.graph_key) == is_same
