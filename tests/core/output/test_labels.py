"""Outlines and labels of groups, features and categories."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.path import Path

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.naming import suggested_name
from mapperlab.core.analysis.rowsets import rows_of_nodes
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.examples.studies import STUDIES
from mapperlab.core.output.labels.annotate import annotate
from mapperlab.core.output.labels.regions import regions_of
from support.line import X, line_pipeline

RANDOM = np.random.default_rng(0)
KINDS = np.repeat(["ash", "birch", "cedar"], 100)
BLOBS = pd.DataFrame(
    RANDOM.normal(size=(300, 2)) + np.repeat([(0, 0), (12, 0), (0, 12)], 100, axis=0),
    columns=["u", "v"],
).assign(species=KINDS)


@pytest.fixture(scope="module")
def disc():
    return ml.ball_mapper(np.random.default_rng(1).random((1500, 2)), radius=0.1).pipeline


def annotated(pipeline, groups, room=None):
    layout, regions = pipeline.layout, regions_of(pipeline.with_groups(groups))
    return annotate(pipeline.graph, layout.positions, layout.diameters / 2, regions, 16, room)


def labels_in(svg):
    texts = ElementTree.fromstring(svg).findall(".//*[@id='labels']/{*}text")
    return sorted(text.text for text in texts)


def assert_apart(labels):
    for a, b in combinations(labels, 2):
        assert (np.abs(a.centre - b.centre) >= (a.size + b.size) / 2).any()


def test_fifty_labels_cover_neither_each_other_nor_a_node(disc):
    groups = {f"a long name, number {n}": rows_of_nodes(disc.graph, [n]) for n in range(50)}
    labels = annotated(disc, groups).labels
    assert {" ".join(label.lines) for label in labels} == set(groups)
    assert_apart(labels)
    for label in labels:
        gaps = np.maximum(np.abs(disc.layout.positions - label.centre) - label.size / 2, 0)
        assert (np.hypot(*gaps.T) >= disc.layout.diameters / 2).all()


def test_in_a_small_room_labels_stay_inside_and_apart_or_are_left_out(disc):
    groups = {f"number {n}": rows_of_nodes(disc.graph, [n]) for n in range(50)}
    labels = annotated(disc, groups, np.array([[-150.0, -100], [150, 100]])).labels
    assert 5 < len(labels) < 50
    assert_apart(labels)
    assert all((np.abs(label.centre) + label.size / 2 <= (150, 100)).all() for label in labels)


def test_an_outline_holds_its_nodes_and_no_other_even_in_two_places(disc):
    places = disc.layout.positions
    chosen = np.abs(places[:, 0]) > 0.6 * np.abs(places[:, 0]).max()
    found = annotated(disc, {"sides": rows_of_nodes(disc.graph, np.flatnonzero(chosen))})
    (border,) = found.borders
    windings = sum(Path(ring).contains_points(places).astype(int) for ring in border.rings)
    np.testing.assert_array_equal(windings % 2 == 1, chosen)
    assert sorted(np.sign(label.leader[1, 0]) for label in found.labels) == [-1, 1]


@pytest.mark.parametrize(
    ("rows", "name", "nodes", "outlined"),
    [
        (X < 7, "g", [0], True),
        (X < 5, "g", [0], True),
        (X < 9, "g", [0, 1], True),
        (X > 7, "g", [1], False),
        ((X > 7) | (X < 1), "g (2 of its 3 rows)", [1], False),
    ],
)
def test_a_group_lies_in_its_whole_nodes_or_where_it_is_the_majority(rows, name, nodes, outlined):
    (region,) = regions_of(line_pipeline().with_groups({"g": rows}))
    assert (region.name, region.outlined) == (name, outlined)
    assert np.flatnonzero(region.shares).tolist() == nodes


def strand_with_twigs():
    """Three crowded stretches of a line, and two twigs of three rows, one of a and one of b."""
    mixes = {0: (45, 30, 25), 2: (10, 20, 70), 4: (10, 20, 70), 6: (3, 0, 0), 8: (0, 3, 0)}
    cells = [(x, kind) for x, counts in mixes.items() for kind in np.repeat([*"abc"], counts)]
    frame = pd.DataFrame(cells, columns=["x", "kind"])
    settings = {"columns": "x", "scale": "none", "color": "kind", "labels": "color"}
    return frame, ml.ball_mapper(frame, radius=1, **settings).pipeline


def test_a_category_is_labelled_where_its_rows_are_and_never_at_a_twig():
    _, pipeline = strand_with_twigs()
    nodes = {each.name: np.flatnonzero(each.shares).tolist() for each in regions_of(pipeline)}
    assert nodes == {"a": [0], "c": [1, 2]}


def test_a_group_that_is_the_majority_only_in_a_twig_is_not_outlined_there():
    frame, pipeline = strand_with_twigs()
    region = regions_of(pipeline.with_groups({"g": (frame.kind == "b").to_numpy()}))[0]
    assert (region.name, region.outlined) == ("g (30 of its 73 rows)", False)
    assert np.flatnonzero(region.shares).tolist() == [0]


def test_evenly_mixed_categories_get_no_labels():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.random(3000), "site": random.choice([*"abc"], 3000)})
    assert regions_of(ml.pipeline(frame, "x", columns="x", color="site", labels="color")) == []


def test_a_group_inside_another_keeps_its_colour():
    groups = {"inner": X < 2, "outer": X < 7}
    colouring = line_pipeline(color="saved_groups").with_groups(groups).colouring
    assert [swatch.label for swatch in colouring.swatches] == ["inner", "outer", "in none"]
    np.testing.assert_allclose(colouring.shares * 7, [[2, 5, 0], [0, 4, 3]])


def test_a_first_graph_names_its_categories_and_a_spelled_out_one_does_not():
    graph = ml.mapper(BLOBS)
    assert labels_in(graph._repr_svg_()) == ["ash", "birch", "cedar"]
    assert labels_in(ml.export(graph, "svg", labels="none", groups={"g": KINDS == "ash"})) == []
    assert labels_in(ml.export(ml.mapper(BLOBS, "u", color="species"), "svg")) == []


def test_a_group_named_after_its_category_is_labelled_once():
    figure = ml.export(ml.mapper(BLOBS), "svg", groups=[KINDS == "birch"])
    assert labels_in(figure) == ["ash", "birch", "cedar"]


def test_features_that_beat_noise_are_labelled_and_colour_the_graph():
    pipeline = ml.pipeline(BLOBS, color="supported_features")
    assert labels_in(ml.export(pipeline, "svg")) == [f"Component {n}" for n in (1, 2, 3)]
    assert np.bincount(pipeline.colouring.row_values.astype(int)).tolist() == [100] * 3


def test_a_name_stays_text_in_every_figure():
    name, pipeline = "<b>$\\frac{$ & \x07</svg>", line_pipeline()
    figures = {s: ml.export(pipeline, s, groups={name: X < 7}) for s in ("svg", "html", "pdf")}
    assert labels_in(figures["svg"]) == [name.replace("\x07", " ")]
    assert b"<b>" not in figures["html"]
    assert figures["pdf"] != ml.export(pipeline, "pdf")


def test_a_name_is_the_dominant_category_or_the_strongest_differences():
    table = ml.pipeline(BLOBS.assign(w=BLOBS.v + RANDOM.normal(size=300) * 9)).table
    assert suggested_name(table, KINDS == "birch") == "birch"
    assert suggested_name(table, KINDS == "birch", ["birch"]) == "birch, high u"
    numbers = ml.pipeline(BLOBS[["u", "v"]]).table
    assert suggested_name(numbers, KINDS == "birch") == "high u, low v"
    assert suggested_name(numbers, np.arange(300) % 2 == 0, ["Group 1"]) == "Group 2"
    coded = ml.pipeline(BLOBS.assign(species=np.repeat([*"ABC"], 100))).table
    assert suggested_name(coded, KINDS == "ash") == "species A"
    digits = ml.pipeline({"u": np.arange(300) % 7.5, "target": np.arange(300) // 30}).table
    assert suggested_name(digits, np.arange(300) // 30 == 3) == "target 3"
    paired = ml.pipeline(BLOBS.assign(species=(KINDS == "ash") * 1)).table
    assert suggested_name(paired, KINDS != "ash") == "species 0"


@pytest.mark.parametrize("groups", [[1, 2, 3], "tip", {"tip": [10]}])
def test_groups_that_are_no_rows_are_refused(groups):
    with pytest.raises(SettingError, match=r"groups must be|Rows are numbers"):
        ml.export(line_pipeline(), "svg", groups=groups)


def test_the_command_takes_nodes_communities_and_exported_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    BLOBS.to_csv("trees.csv", index=False)

    def run(*flags):
        return CliRunner().invoke(main, ["graph", "trees.csv", "--labels", "groups", *flags])

    run("--group", "a=b=0,1", "--group", "c=1", "-o", "rows.csv")
    run("--groups", "rows.csv", "-o", "again.svg")
    assert labels_in((tmp_path / "again.svg").read_bytes()) == ["a=b", "c"]
    run("--groups", "communities", "-o", "all.svg")
    assert len(labels_in((tmp_path / "all.svg").read_bytes())) >= 3
    assert "takes node numbers" in run("--group", "tip").stderr
    assert "the columns row and groups" in run("--groups", "trees.csv").stderr


def test_exported_groups_are_read_back_beside_the_tables_own_columns_of_those_names(tmp_path):
    table, rows, again = (str(tmp_path / name) for name in ("table.csv", "rows.csv", "again.csv"))
    BLOBS.assign(row=np.arange(300) % 7, groups=KINDS).to_csv(table, index=False)
    command = ["graph", table, "--columns", "u", "--columns", "v"]
    CliRunner().invoke(main, [*command, "--group", "tip=0", "-o", rows])
    CliRunner().invoke(main, [*command, "--groups", rows, "-o", again])
    assert set(pd.read_csv(again).groups_2.dropna()) == {"tip"}
    pd.testing.assert_frame_equal(pd.read_csv(again), pd.read_csv(rows))


def test_the_basketball_study_opens_with_its_positions_labelled(shared_data):
    table = ml.case_study("basketball", shared_data / "papers")
    figure = ml.export(ml.pipeline(table, **STUDIES["basketball"].defaults), "svg")
    assert set(labels_in(figure)) == {"C", "PF", "PG", "SF", "SG"}
