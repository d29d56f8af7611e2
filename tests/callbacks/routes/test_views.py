import pytest

from support.workspaces import post_table

STATE = {"camera": {"eye": [1, 2, 3]}, "groups": [{"name": "<b>=1+1"}]}


def share(client, address):
    return client.post("/views", json={"address": address, "state": STATE})


def test_a_link_gives_its_state_and_graph_until_its_table_is_deleted(site):
    sender, recipient = site().test_client(), site().test_client()
    table = post_table(sender).json["id"]
    address = f"data={table}&lens=x&intervals=3"
    view = share(sender, address).json
    assert view["url"] == f"/?view={view['id']}"
    assert recipient.get(f"/views/{view['id']}").json["state"] == STATE
    shared = recipient.get(f"/export/graph.json?view={view['id']}").json
    assert shared["nodes"] == sender.get(f"/export/graph.json?{address}").json["nodes"]
    sender.delete(f"/tables/{table}")
    for path in (f"/views/{view['id']}", f"/export/graph.json?view={view['id']}"):
        answer = recipient.get(path)
        assert answer.status_code == 404
        assert "deleted it" in answer.json["error"]


def test_a_link_is_made_from_the_public_address(site):
    client = site(public_url="https://lab.example.org/mapper", public=True).test_client()
    assert share(client, "data=torus").json["url"].startswith("https://lab.example.org/mapper/?")


@pytest.mark.parametrize(
    "body", [[], {}, {"address": 1, "state": {}}, {"address": "overlap=7", "state": {}}]
)
def test_a_bad_share_is_refused(site, body):
    answer = site().test_client().post("/views", json=body)
    assert answer.status_code == 400
    assert answer.json["error"]


def test_a_refusal_shown_as_a_page_keeps_markup_as_text(site):
    answer = (
        site()
        .test_client()
        .get(
            "/export/graph.json?color=<img src=x>&lens=<img src=x>", headers={"Accept": "text/html"}
        )
    )
    assert answer.mimetype == "text/html"
    assert "&lt;img src=x&gt;" in answer.text
    assert "<img" not in answer.text
