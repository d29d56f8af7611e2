"""New rows on an existing graph."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.placing import place
from mapperlab.core.geometry.metrics import METRICS
from mapperlab.core.geometry.points.transforms import TRANSFORMS
from mapperlab.core.topology.covers.registry import COVERS

MEASURED = [f"m{letter}" for letter in "abcdefgh"]
SLICES = {"lens": "pca1", "intervals": 6, "overlap": 0.3, "clusterer": "single"}


def cohort(seed, count=300):
    """A ring in eight columns of positive numbers in different units."""
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi, (count, 1))
    values = 3 + np.cos(angles + np.arange(8)) + random.normal(0, 0.05, (count, 8))
    return pd.DataFrame(values * np.arange(1, 9), columns=MEASURED)


def assert_lands_in_its_own_nodes(graph, rows):
    placement = graph.place(rows)
    assert (placement.membership != graph.membership).nnz == 0
    assert placement.fates.tolist() == graph.fates.tolist()


def manhattan(one, other):
    return np.abs(one - other).sum()


CASES = [
    {},
    *({"method": method} for method in ("ball", "rips", "reeb")),
    {"method": "rips", "landmarks": 40},
    *({"cover": cover, "intervals": 8, "overlap": 0.3} for cover in COVERS),
    *(
        {"metric": metric, **SLICES}
        for metric in ("manhattan", "chebyshev", "cosine", "correlation")
    ),
    {"metric": "braycurtis", "method": "ball"},
    {"metric": manhattan, "reduce": 3, **SLICES},
    *({"transform": transform, **SLICES} for transform in TRANSFORMS),
    {"transform": "log", "transform_columns": ["ma", "mc"], "scale": "robust", "method": "ball"},
    {"variable_columns": 5, "reduce": 2, "method": "ball"},
    {**SLICES, "lens": ["ma", "pca2"], "min_size": 3},
    {"lens": "mb", "intervals": 6, "radius": 0.3, "min_samples": 3, "keep_noise": True},
]


@pytest.mark.parametrize("settings", CASES, ids=lambda case: "-".join(map(str, case)))
def test_own_rows_and_their_like_fit_and_strangers_do_not(settings):
    first, second = cohort(0), cohort(1)
    graph = ml.mapper(first, **settings)
    assert_lands_in_its_own_nodes(graph, first[MEASURED[::-1]])
    assert len(graph.place(second).unplaced) <= 0.06 * len(second)
    shifted = second + np.array([30, 0, 0, 0, 0, 0, 0, 90])
    assert not any(graph.place(shifted))
    noise = second.apply(np.random.default_rng(0).permutation)
    assert len(graph.place(noise).unplaced) >= 0.95 * len(noise)


@pytest.mark.parametrize("metric", [name for name in METRICS if METRICS[name].only_asks])
def test_metrics_that_count(metric):
    random = np.random.default_rng(0)
    types = random.random((3, 60)) < 0.5
    first, second = (types[np.arange(300) % 3] ^ (random.random((2, 300, 60)) < 0.05)).astype(float)
    graph = ml.ball_mapper(first, radius=0.35, metric=metric)
    assert_lands_in_its_own_nodes(graph, first)
    assert len(graph.place(second).unplaced) < 15
    assert not any(graph.place(random.random((50, 60)) < 0.5))


def test_nothing_is_fitted_to_the_new_rows():
    first, second = cohort(0), cohort(1, 40)
    second.loc[0, "ma"] = np.nan
    graph = ml.mapper(first, transform="log", scale="standard", missing="median", **SLICES)
    logs = np.log(first)
    old, new = (
        (np.log(each.fillna(first.median())) - logs.mean()) / logs.std(ddof=0)
        for each in (first, second)
    )
    placement = graph.place(second)
    assert placement.distances == pytest.approx(cdist(new, old).min(axis=1))
    assert placement.nearest.tolist() == cdist(new, old).argmin(axis=1).tolist()
    assert [graph.place(second[row : row + 1])[0] for row in (0, 7)] == [placement[0], placement[7]]


def test_ranks_are_those_of_scipy():
    values = np.random.default_rng(0).integers(0, 9, (50, 3))
    points = ml.pipeline(values, transform="rank", scale="none").points
    assert points.coordinates.tolist() == (rankdata(values, axis=0) / 50).tolist()


def test_balls_vertices_and_slices_go_by_their_definitions():
    first, second = cohort(0).to_numpy(), cohort(1).to_numpy()
    balls, vertices = ml.ball_mapper(first, radius=6), ml.rips(first, 6, landmarks=30)
    for graph, holds in (
        (balls, lambda lengths: lengths <= 6),
        (vertices, lambda lengths: lengths == lengths.min(axis=1, keepdims=True)),
    ):
        placement = graph.place(second)
        near = placement.distances <= placement.reach
        expected = holds(cdist(second, first[graph.origins])) & near[:, None]
        assert (placement.membership.toarray() == expected).all()

    first, second = (cohort(seed).assign(died=np.arange(300) % 2) for seed in (0, 1))
    graph = ml.mapper(first, "died", columns=MEASURED, intervals=2, overlap=0.1, radius=9)
    placement = graph.place(second)
    assert len(placement.unplaced) < 30
    assert all(nodes in ([], [died]) for nodes, died in zip(placement, second["died"], strict=True))
    assert graph.place(second.assign(died=7)).reasons.count("outside the cover") > 290


@pytest.mark.parametrize("metric", ["euclidean", "hamming"])
def test_categories_are_matched_by_their_words(metric):
    first = pd.DataFrame({"site": ["a", "b", "7"] * 9, "smokes": ["no", "yes", "yes"] * 9})
    graph = ml.ball_mapper(first, radius=0.1, columns=["site", "smokes"], metric=metric)
    assert list(graph.place(first[1:2])) == [[1]]
    assert list(graph.place(io.StringIO("smokes,site\nYes,7\nYes,7\n"))) == [[2], [2]]
    strange = graph.place(pd.DataFrame({"site": ["z", None], "smokes": ["no", "no"]}))
    assert (list(strange), strange.reasons[1]) == ([[], []], "missing value")
    assert "'site' has a value that the graph's table lacks" in strange.notes[-1]


def test_windows_are_cut_from_the_new_series(shared_data):
    months = pd.read_csv(shared_data / "studies/elnino.csv", parse_dates=["date"])
    graph = ml.mapper(months[:600], window=12, metric="correlation")
    assert_lands_in_its_own_nodes(graph, months[:600])
    placement = graph.place(months[600:].iloc[::-1])
    assert placement.reasons[:11] == ["no window"] * 11
    assert len(placement.unplaced) <= 11 + 6
    assert placement.to_pandas().index[0] == 731


def test_a_table_of_distances_takes_distances_to_its_rows():
    first, second = cohort(0), cohort(1, 50)
    graph = ml.ball_mapper(cdist(first, first), radius=6, metric="precomputed")
    expected = ml.ball_mapper(first.to_numpy(), radius=6).place(second.to_numpy())
    assert list(graph.place(cdist(second, first))) == list(expected)


def test_a_sparse_table_is_placed_a_part_at_a_time(monkeypatch):
    monkeypatch.setattr("mapperlab.core.geometry.points.sparse_build._FEW_CELLS", 0)
    monkeypatch.setattr(place, "_CELLS_AT_ONCE", 5000)
    random = np.random.default_rng(0)
    counts = sparse.csr_array(random.poisson(random.gamma(0.3, 3, (3, 80))[np.arange(200) % 3]))
    graph = ml.mapper(counts, transform="counts", variable_columns=50, reduce=5, **SLICES)
    assert graph.pipeline.column_points.sparse is not None
    assert_lands_in_its_own_nodes(graph, counts)


def test_each_row_that_fits_nowhere_has_its_reason():
    graph = ml.mapper(cohort(0), transform="log", **SLICES)
    rows = cohort(0)[:4].copy()
    rows.loc[1:, "ma"] = [np.nan, 0, 1e9]
    placement = graph.place(rows)
    assert placement.reasons == [
        None,
        "missing value",
        "beyond the transform",
        "far from every row",
    ]
    assert list(graph.place(rows[1:2])) == [[]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (cohort(1).rename(columns={"mc": "mcc"}), "lack 1 column .*'mc'; did you mean 'mcc'"),
        (cohort(1).assign(mc="high"), "'mc' holds numbers .* words such as 'high'"),
        (np.ones((3, 5)), "have 5 columns"),
    ],
    ids=["missing", "words", "array"],
)
def test_columns_that_do_not_match_are_named(rows, cause):
    with pytest.raises(ml.MapperLabError, match=cause):
        ml.mapper(cohort(0), **SLICES).place(rows)


def test_a_mesh_needs_its_coordinates():
    torus = ml.example("torus")
    assert_lands_in_its_own_nodes(ml.mapper(torus, "x", method="reeb"), torus)
    with pytest.raises(ml.MapperLabError, match="where on the mesh"):
        ml.reeb(torus.mesh, torus.column_values("x")).place([[0.5]])


def test_the_command_writes_the_rows_and_the_figure(tmp_path):
    first, second, figure = (str(tmp_path / name) for name in ("a.csv", "b.csv", "c.svg"))
    cohort(0).to_csv(first, index=False)
    rows = pd.concat([cohort(1, 20), cohort(1, 2) + 50]).assign(note="=1+1")
    rows.to_csv(second, index=False)
    graph = ml.mapper(first)
    placement = graph.place(second)
    result = CliRunner().invoke(main, ["place", first, second])
    written = pd.read_csv(io.StringIO(result.stdout), dtype=str, keep_default_na=False)
    assert [list(map(int, each.split())) for each in written["nodes"]] == list(placement)
    assert (written["unplaced"][21], written["note"][0]) == ("far from every row", "'=1+1")
    assert placement.summary in result.stderr
    CliRunner().invoke(main, ["place", first, second, "-o", figure])
    assert (tmp_path / "c.svg").read_bytes() == ml.export(graph, "svg", placed=placement)
    assert "New rows in a node" in (tmp_path / "c.svg").read_text("utf-8")
    assert CliRunner().invoke(main, ["place", first, second, "-o", second]).exit_code == 1


@pytest.mark.parametrize("tenth", [0, 3])
def test_held_back_digits_are_predicted_as_well_as_the_others(shared_data, tenth):
    with np.load(shared_data / "labelled/mnist.npz") as file:
        images, digits = (
            file["points"].astype(float),
            np.unique(file["labels"], return_inverse=True)[1],
        )
    held = np.arange(len(images)) % 10 == tenth
    graph = ml.mapper(images[~held])
    votes = graph.membership.T @ np.eye(10)[digits[~held]]
    shares = votes / votes.sum(axis=1, keepdims=True)

    def rate(membership, truth):
        """A row in no node counts as wrong."""
        return np.mean(
            ((membership @ shares).argmax(axis=1) == truth) & (membership.sum(axis=1) > 0)
        )

    own, placed = (
        rate(graph.membership, digits[~held]),
        rate(graph.place(images[held]).membership, digits[held]),
    )
    assert own > 0.8
    assert abs(placed - own) <= 0.03
    assert not any(
        graph.place(np.random.default_rng(0).uniform(0, images.max(), (100, images.shape[1])))
    )


def test_the_command_says_how_to_answer_a_question_about_the_new_file(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n3000,4001\n4001,3002\n3536,3535\n")
    (tmp_path / "b.tsv").write_text("x\ty\n3,000\t4,001\n4,001\t3,002\n3,536\t3,535\n")
    command = ["place", str(tmp_path / "a.csv"), str(tmp_path / "b.tsv"), "--method", "ball"]
    assert "--new-reading decimal=point" in CliRunner().invoke(main, command).stderr
    answered = CliRunner().invoke(main, [*command, "--new-reading", "decimal=point"])
    assert "Placed 3 of 3" in answered.stderr
