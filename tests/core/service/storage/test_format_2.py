"""A store of format 2, and the way to it from format 1. Fix the reader, never the fixture."""

import io
import json
import shutil
from pathlib import Path

import pytest

from mapperlab.core.data import read
from mapperlab.core.service.view import open_view
from support.tables import noted
from support.workspaces import workspace_in

pytestmark = pytest.mark.usefixtures("no_engine")

FIXTURES = Path(__file__).parents[3] / "fixtures"
WRITTEN = json.loads((FIXTURES / "store-v2.json").read_text())


def copy_of(name, tmp_path):
    return workspace_in(shutil.copytree(FIXTURES / name, tmp_path / "data"))


def shown_table(workspace, name):
    written = WRITTEN["views"][name]
    shown = open_view(workspace, f"view={written['view']}").pipeline
    assert [rows.tolist() for rows in shown.graph.nodes] == written["nodes"]
    assert shown.graph.edges.tolist() == written["edges"]
    assert not noted(shown.table, "read otherwise")
    return shown.table


def check_annotations(table):
    assert table.row_labels([0, 1, 5]) == ["S0", "S1", "S5"]
    assert table.cells("age", [0, 1, 5]) == [None, 21.5, 70.5]
    assert table.cells("seen", [2]) == ["2020-02-03"]


@pytest.mark.parametrize("name", ["joined", "subset"])
def test_a_view_keeps_its_annotations(tmp_path, name):
    check_annotations(shown_table(copy_of("store-v2", tmp_path), name))


def test_an_upload_is_read_by_its_format(tmp_path):
    assert shown_table(copy_of("store-v2", tmp_path), "mesh").mesh.shape == (4, 3)


def test_a_reader_that_guesses_otherwise_is_told_how_the_annotations_were_read(
    tmp_path, monkeypatch
):
    today = read.read_table

    def read_table(path, options, *more):
        guess = {"decimal": options.decimal or "point"} if WRITTEN["sheet"] in path.parts else {}
        return today(path, options.replace(**guess), *more)

    monkeypatch.setattr(read, "read_table", read_table)
    check_annotations(shown_table(copy_of("store-v2", tmp_path), "joined"))


def test_deleting_the_table_takes_its_annotations_views_and_subsets(tmp_path):
    workspace = copy_of("store-v2", tmp_path)
    workspace.delete(WRITTEN["table"], workspace.uploads.get(WRITTEN["table"]).owner)
    left = [len([*(tmp_path / "data" / kind).iterdir()]) for kind in ("tables", "views", "subsets")]
    assert left == [1, 1, 0]


def test_format_1_becomes_2_with_its_first_new_item_and_keeps_every_byte(tmp_path):
    earlier = json.loads((FIXTURES / "store-v1.json").read_text())
    workspace, data = copy_of("store-v1", tmp_path), tmp_path / "data"
    assert (data / "format").read_text() == "1\n"
    names = workspace.open(earlier["table"]).table.cells("name")
    sheet = io.BytesIO(f"name,dose\n{names[1]},2.5\n{names[0]},1.5\n".encode())
    added = workspace.add_upload(sheet, "doses.csv", "me", data=earlier["table"])
    assert (data / "format").read_text() == "2\n"

    for path in (FIXTURES / "store-v1").glob("*/*/*"):
        assert (data / path.relative_to(FIXTURES / "store-v1")).read_bytes() == path.read_bytes()
    restarted = workspace_in(data)
    joined = open_view(restarted, f"data={earlier['table']}&join={added.id}").source.table
    assert joined.cells("dose")[:3] == [1.5, 2.5, None]
    for view, written in earlier["views"].items():
        assert (
            open_view(restarted, f"view={view}").pipeline.graph.edges.tolist() == written["edges"]
        )
