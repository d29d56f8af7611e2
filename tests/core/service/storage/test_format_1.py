"""A store written in format 1, which every release must open. Fix the reader, never the fixture."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mapperlab.app import create_app
from mapperlab.callbacks.view import draw
from mapperlab.core.analysis.rowsets import decode_rows
from mapperlab.core.base import query
from mapperlab.core.base.errors import NotFoundError, TableError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data import read
from mapperlab.core.service import view as view_module
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.service.view import open_view
from mapperlab.core.topology.methods.registry import METHODS
from support.workspaces import workspace_in

pytestmark = pytest.mark.usefixtures("no_engine")

FIXTURES = Path(__file__).parents[3] / "fixtures"
WRITTEN = json.loads((FIXTURES / "store-v1.json").read_text())
FIRST = next(iter(WRITTEN["views"]))


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(shutil.copytree(FIXTURES / "store-v1", tmp_path / "data"))


def test_the_table_and_its_owner(workspace):
    (upload,) = workspace.uploads.owned_by(digest("c" * 32))
    assert (upload.id, upload.name) == (WRITTEN["table"], "ring.csv")
    assert workspace.open(upload.id).table.names == ("name", "x", "y", "side")
    with pytest.raises(NotFoundError, match="deleted it"):
        workspace.open(WRITTEN["deleted"])


def check_shown(workspace, view):
    shown, state = open_view(workspace, f"view={view}").pipeline, workspace.open_shared(view).state
    table, graph = shown.table, shown.graph
    # A weighted sum, so that rows which have changed places are noticed.
    first_column = table.column_values(shown.points.columns[0]) @ np.arange(table.row_count)
    assert WRITTEN["views"][view] == {
        "state": state,
        "sizes": graph.memberships.sizes.tolist(),
        "row_sums": [rows.sum() for rows in graph.nodes],
        "edges": graph.edges.tolist(),
        "loops": shown.loops,
        "positions": shown.layout.positions.round(3).tolist(),
        "first_column": pytest.approx(first_column, abs=1e-3),
        "lens_sum": pytest.approx(shown.lens.sum(), abs=1e-5),
    }
    assert np.flatnonzero(decode_rows(state["selection"], table.row_count)).tolist() == [*range(5)]
    assert not any("read otherwise" in note for note in table.notes)


@pytest.mark.parametrize("view", WRITTEN["views"])
def test_a_view_is_shown_as_stored_and_drawn(workspace, view):
    check_shown(workspace, view)
    with create_app(workspace).server.app_context():
        assert draw({"address": f"view={view}", "has": {}, "selection": None})["graph"]


def later_reader(monkeypatch, guesses=None, change=lambda table: table):
    """One that guesses otherwise where it is told nothing, or that `change`s every table."""
    today = read.read_table

    def read_table(path, options, *more):
        told = options.model_dump(exclude_none=True)
        return change(today(path, options.parse((guesses or {}) | told), *more))

    monkeypatch.setattr(read, "read_table", read_table)


@pytest.mark.parametrize(
    "guesses", [{"header": False}, {"separator": "tab"}, {"encoding": "cp1252", "kind": "y=text"}]
)
def test_a_reader_that_guesses_otherwise_is_told_how_the_file_was_read(
    workspace, monkeypatch, guesses
):
    later_reader(monkeypatch, guesses)
    for view in WRITTEN["views"]:
        check_shown(workspace, view)


def test_the_order_of_levels_is_no_part_of_the_format(workspace, monkeypatch):
    def reverse_levels(table):
        *others, side = table.columns
        values = np.column_stack([table.values[:, :-1], 1 - table.values[:, -1]])
        columns = (*others, replace(side, levels=side.levels[::-1]))
        return replace(table, columns=columns, values=values)

    later_reader(monkeypatch, change=reverse_levels)
    check_shown(workspace, FIRST)


def test_other_cells_are_noticed(workspace, monkeypatch):
    later_reader(monkeypatch, change=lambda table: replace(table, values=table.values[::-1]))
    assert "read otherwise" in open_view(workspace, f"view={FIRST}").pipeline.notes[0]
    with pytest.raises(AssertionError):
        check_shown(workspace, FIRST)


def test_other_rows_are_refused(workspace, monkeypatch):
    later_reader(monkeypatch, change=lambda table: table.take(range(39)))
    with pytest.raises(TableError, match="made from 40 rows"):
        open_view(workspace, f"view={FIRST}")


def test_a_later_setting_unpins_the_graph_only_when_it_is_used(workspace, monkeypatch):
    class Later(Settings):
        smoothing: int = 0

    for module in (query, view_module):
        monkeypatch.setattr(module, "Settings", Later)
    mapper = METHODS["mapper"]
    monkeypatch.setitem(
        METHODS, "mapper", replace(mapper, settings=(*mapper.settings, "smoothing"))
    )
    check_shown(workspace, FIRST)
    assert not open_view(workspace, f"view={FIRST}&smoothing=1").pipeline.stages.pins


def test_a_later_setting_of_the_picture_keeps_the_stored_graph(workspace):
    stored = open_view(workspace, f"view={FIRST}").pipeline
    embedded = open_view(workspace, f"view={FIRST}&embedding=true").pipeline
    assert (stored.is_embedded, embedded.is_embedded) == (False, True)
    assert len(embedded.stages.pins) == len(stored.stages.pins) > 0
    np.testing.assert_array_equal(embedded.layout.positions, stored.layout.positions)
