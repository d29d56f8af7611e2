"""A store written in format 1, which every release must open. Fix the reader, never the fixture."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from mapperlab.core import pipeline
from mapperlab.core.errors import NotFoundError
from mapperlab.core.rowsets import decode_rows
from mapperlab.core.storage.cache import digest
from mapperlab.core.view import open_view
from support.workspaces import workspace_in

FIXTURES = Path(__file__).parents[2] / "fixtures"
WRITTEN = json.loads((FIXTURES / "store-v1.json").read_text())


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(shutil.copytree(FIXTURES / "store-v1", tmp_path / "data"))


def test_the_table_and_its_owner(workspace):
    (upload,) = workspace.uploads.owned_by(digest("c" * 32))
    assert (upload.id, upload.name) == (WRITTEN["table"], "ring.csv")
    assert workspace.open(upload.id).table.names == ("name", "x", "y", "side")
    with pytest.raises(NotFoundError, match="deleted it"):
        workspace.open(WRITTEN["deleted"])


@pytest.mark.parametrize("view", WRITTEN["views"])
def test_a_view_is_shown_as_stored_and_not_computed(workspace, view, monkeypatch):
    for stage in ("compute_lens", "build_graph", "lay_out", "reported_loops"):
        monkeypatch.setattr(pipeline, stage, None)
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
