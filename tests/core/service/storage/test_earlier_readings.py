"""Views that release 0.1.0 stored of files that are now read otherwise. Never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest

from mapperlab.core.analysis import graph_pipeline
from mapperlab.core.base.query import query_text
from mapperlab.core.output import pipeline
from mapperlab.core.service.storage.readings import are_alike, reading_of
from mapperlab.core.service.view import open_view, share_view
from support.tables import noted
from support.workspaces import add_table, workspace_in

FIXTURES = Path(__file__).parents[3] / "fixtures"
WRITTEN = json.loads((FIXTURES / "store-v1-readings.json").read_text())


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(shutil.copytree(FIXTURES / "store-v1-readings", tmp_path / "data"))


@pytest.mark.parametrize("name", WRITTEN)
def test_a_view_opens_as_it_was_shared_and_can_be_shared_again(workspace, monkeypatch, name):
    for stage in ("compute_lens", "build_graph", "loops_and_growth"):
        monkeypatch.setattr(graph_pipeline, stage, None)
    monkeypatch.setattr(pipeline, "lay_out", None)
    written = WRITTEN[name]
    link = f"view={written['view']}"
    spelled_out = query_text(open_view(workspace, link).query)
    for address in (link, spelled_out, f"view={share_view(workspace, spelled_out, {})}"):
        shown = open_view(workspace, address).pipeline
        assert written == written | {
            "rows": shown.table.row_count,
            "columns": list(shown.points.columns),
            "points": shown.points.rows.tolist(),
            "nodes": [rows.tolist() for rows in shown.graph.nodes],
            "edges": shown.graph.edges.tolist(),
        }
        assert not noted(shown, "read otherwise")


@pytest.mark.parametrize("name", ["ring.off", "ring.arff"])
def test_an_upload_that_was_taken_for_delimited_text_still_opens_that_way(workspace, name):
    shown = open_view(workspace, f"data={WRITTEN[name]['data']}").source.table
    assert shown.row_count == WRITTEN[name]["rows"]
    assert noted(shown, "read as delimited text")


@pytest.mark.parametrize("name", ["ring.off", "ring.arff"])
def test_the_same_file_uploaded_again_is_read_by_its_format(workspace, name):
    content = workspace.uploads.get(WRITTEN[name]["data"]).path.read_bytes()
    upload = add_table(workspace, content, name)
    restarted = workspace_in(workspace.options.data_dir)
    restarted.cache.forget(upload.id)
    shown = open_view(restarted, f"data={upload.id}").source.table
    assert (shown.row_count, shown.names[:2], shown.notes) == (12, ("x", "y"), ())


def uploaded_then_and_now(workspace, path, text):
    path.write_text(text)
    workspace.add_file(path, earlier := workspace.file_id(path))
    about = workspace.store.folder("table", earlier) / "about.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"format": 1}))
    workspace.cache.forget(earlier)
    workspace.add_file(path, again := workspace.file_id(path))
    return earlier, again


def test_a_lens_stays_alphabetical_in_an_upload_of_that_release_and_only_there(workspace, tmp_path):
    text = "x,dose\n" + "".join(f"{n / 7},{['low', 'medium', 'high'][n % 3]}\n" for n in range(30))
    uploads = uploaded_then_and_now(workspace, tmp_path / "doses.csv", text)
    for each in (workspace, workspace_in(workspace.options.data_dir)):
        lenses = [open_view(each, f"data={data}&lens=dose").pipeline.lens for data in uploads]
        assert [lens[:3, 0].tolist() for lens in lenses] == [[1, 2, 0], [0, 1, 2]]


def test_censored_cells_stay_missing_in_an_upload_of_that_release_and_only_there(
    workspace, tmp_path
):
    text = "a,b\n<0.5,1.5\n0.75,2.5\n1.25,4.5\n"
    earlier, again = uploaded_then_and_now(workspace, tmp_path / "assay.csv", text)

    def table(address):
        return open_view(workspace, address).source.table

    assert table(f"data={earlier}").cells("a")[0] is None
    assert table(f"data={earlier}").overrides == {"keep_censored": False}
    assert table(f"data={earlier}&keep_censored=true").cells("a")[0] == 0.5
    assert table(f"data={again}").cells("a")[0] == 0.5
    assert table(f"data={WRITTEN['zeros.csv']['data']}").overrides == {}


@pytest.mark.parametrize(
    "name",
    [
        *("censored.csv", "starred.csv", "alleles.csv", "births.csv", "units.csv"),
        *("short.csv", "lone.csv", "sums.csv", "typed.xlsx", "subtotals.csv"),
    ],
)
def test_an_upload_keeps_its_rows_and_cells_and_builds_the_same_graph(workspace, name):
    written = WRITTEN[name]
    shared = workspace.open_shared(written["view"])
    shown = open_view(workspace, shared.address).pipeline
    assert are_alike(reading_of(shown.table), shared.reading)
    assert [rows.tolist() for rows in shown.graph.nodes] == written["nodes"]
    assert shown.graph.edges.tolist() == written["edges"]


@pytest.mark.parametrize(("name", "rows"), [("starred.csv", 24), ("alleles.csv", 48)])
def test_rows_that_start_with_a_star_return_in_a_new_upload(workspace, name, rows):
    upload = add_table(workspace, workspace.uploads.get(WRITTEN[name]["data"]).path.read_bytes())
    assert len(open_view(workspace, f"data={upload.id}").source.table) == rows
