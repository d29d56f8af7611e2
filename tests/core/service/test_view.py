import numpy as np
import pytest

from mapperlab.core.analysis import graph_pipeline
from mapperlab.core.base.errors import NotFoundError
from mapperlab.core.base.query import query_text
from mapperlab.core.output import pipeline
from mapperlab.core.service.view import open_view, share_view
from support.workspaces import add_table, workspace_in

SETTINGS = "columns=x&scale=none&intervals=2&overlap=0.5&radius=1.5"


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(tmp_path)


@pytest.fixture
def data(workspace):
    return add_table(workspace).id


def nodes(workspace, address):
    return [rows.tolist() for rows in open_view(workspace, address).pipeline.graph.nodes]


def test_a_shared_view_needs_no_engine(workspace, data, monkeypatch):
    address = f"data={data}&{SETTINGS}"
    sent = open_view(workspace, address).pipeline
    view = share_view(workspace, address, {})
    for stage in ("compute_lens", "build_graph"):
        monkeypatch.setattr(graph_pipeline, stage, None)
    monkeypatch.setattr(pipeline, "lay_out", None)
    link = open_view(workspace, f"view={view}")
    for opened in (link, open_view(workspace, query_text(link.query))):
        np.testing.assert_equal(opened.pipeline.lens, sent.lens)
        np.testing.assert_equal(opened.pipeline.graph.nodes, sent.graph.nodes)
        np.testing.assert_equal(opened.pipeline.layout, sent.layout)


def test_a_recipient_who_changes_a_setting_changes_only_their_own_graph(workspace, data):
    link = f"view={share_view(workspace, f'data={data}&lens=x&{SETTINGS}', {})}"
    assert len(nodes(workspace, f"{link}&intervals=3")) == 3
    assert nodes(workspace, f"{link}&skip_rows=0&header=true") == nodes(workspace, link)
    assert nodes(workspace, link) == [[0, 1, 2, 3, 4, 5, 6], [3, 4, 5, 6, 7, 8, 9]]


def test_a_view_or_subset_of_another_table_is_left_behind(workspace, data):
    view = share_view(workspace, f"data={data}", {})
    subset = workspace.subsets.add(data, np.arange(5), 10)
    assert open_view(workspace, f"data=torus&view={view}&subset={subset}").keys == {
        "data": ["torus"]
    }


def test_a_subset_is_mapped_shared_and_deleted_with_its_table(workspace, data, tmp_path):
    subset = workspace.subsets.add(data, np.array([2, 3, 4, 9]), 10)
    assert workspace.subsets.add(data, np.array([2, 3, 4, 9]), 10) == subset
    link = f"view={share_view(workspace, f'data={data}&subset={subset}&lens=x&{SETTINGS}', {})}"
    view = open_view(workspace_in(tmp_path), link)
    assert view.source.table.column_values("x").tolist() == [2.5, 3.5, 4.5, 9.5]
    assert view.whole.table.row_count == 10
    assert nodes(workspace, link) == [[0, 1, 2], [3]]
    assert (
        open_view(workspace, f"data={data}&{link}&lens=x&{SETTINGS}").pipeline.graph.row_count == 10
    )
    workspace.delete(data, "me")
    assert not [*tmp_path.glob("views/*"), *tmp_path.glob("subsets/*")]


def test_a_subset_is_not_taken_from_other_rows(workspace, data):
    subset = workspace.subsets.add(data, np.arange(5), 10)
    with pytest.raises(NotFoundError, match="chosen among 10, but the file is now read as 8"):
        open_view(workspace, f"data={data}&subset={subset}&skip_rows=3")


@pytest.mark.parametrize(
    ("view", "message"), [("a" * 32, "no such view"), ("a" * 20, "cut short"), ("..", "cut short")]
)
def test_a_dead_link_says_what_happened(workspace, view, message):
    with pytest.raises(NotFoundError, match=message):
        open_view(workspace, f"view={view}")


def test_a_damaged_view_is_never_shown_wrong(workspace, data, tmp_path):
    view = share_view(workspace, f"data={data}", {})
    pin = tmp_path / "views" / view / "pin-0.npz"
    pin.write_bytes(pin.read_bytes()[:-30])
    with pytest.raises(NotFoundError, match="damaged"):
        open_view(workspace, f"view={view}")
