from collections import Counter

import pytest

from mapperlab.app import create_app
from mapperlab.components.ids import Id
from mapperlab.components.notice import notice_page
from mapperlab.components.page import page
from support.components import within
from support.workspaces import workspace_in


@pytest.fixture(scope="module")
def parts():
    return [part for part in within(page()) if hasattr(part, "id")]


def test_no_id_is_used_twice_and_the_frame_is_whole(parts):
    counts = Counter(part.id for part in parts)
    assert [name for name, count in counts.items() if count > 1] == []
    assert set(Id) <= set(counts)


@pytest.mark.parametrize("attribute", ["aria-controls", "aria-labelledby"])
def test_what_a_screen_reader_is_pointed_to_exists(parts, attribute):
    named = {name for part in within(page()) for name in getattr(part, attribute, "").split()}
    assert named
    assert named <= {part.id for part in parts}


@pytest.mark.parametrize("method", ["mapper", "ball", "rips", "reeb"])
def test_a_view_sets_only_properties_that_the_page_has(parts, tmp_path, method):
    """The browser ignores a wrong id or property without a word."""
    client = create_app(workspace_in(tmp_path)).server.test_client()
    request = {"address": f"data=circle&method={method}", "has": {}, "selection": None}
    props = client.post("/channels/view", json=request | {"job": "a" * 32}).json["props"]
    known = {part.id: part.available_properties for part in parts}
    given = [(element, name) for element in props for name in props[element]]
    assert (Id.SUMMARY, "children") in given
    assert set(props) <= set(known)
    for element, name in given:
        assert name in known[element] or f"{name.partition('-')[0]}-*" in known[element]


def test_a_notice_keeps_markup_as_text():
    notice = notice_page("<i>", "<script>", home='/"><b>')
    assert not any(tag in notice for tag in ("<i>", "<script>", "<b>"))
    assert "<h1>&lt;i&gt;</h1><p>&lt;script&gt;</p>" in notice
