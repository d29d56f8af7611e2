import re
import shutil
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from support.dashboard import CY, PatientDashboard, launch, link_of
from support.nginx import nginx
from support.servers import free_port, gunicorn, serving

NODES = "[node.id(), node.position('x'), node.position('y'), node.style('background-color')]"


@pytest.fixture
def ring(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 300)
    rows = np.c_[np.cos(angles), np.sin(angles), np.sin(3 * angles) / 4]
    np.savetxt(tmp_path / "ring.csv", rows, delimiter=",", header="x,y,z", comments="")
    return tmp_path / "ring.csv"


def pull(dashboard, start, shift):
    mouse = dashboard.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(start[0] + shift[0], start[1] + shift[1], steps=5)
    mouse.up()


def arrange(dashboard, file):
    """Change one of each thing that a link must bring back."""
    dashboard.upload(file).type("intervals", 7).choose("color", "z").wait_for_cloud()
    before = picture(dashboard)
    pull(dashboard, dashboard.node_place(1), (30, -25))
    dashboard.click_node(5).show_tab("selection")
    dashboard.page.fill("#group-name", "The far side")
    dashboard.page.press("#group-name", "Enter")
    dashboard.until("mapperlab.groups.length")
    dashboard.settle().wait_for_cloud().click_node(3)
    box = dashboard.page.locator("#cloud").bounding_box()
    pull(dashboard, (box["x"] + 30, box["y"] + 60), (90, 25))
    after = picture(dashboard.wait_for_cloud())
    for part in ("nodes", "camera", "selection", "groups"):
        assert before[part] != after[part], part
    return after


def picture(dashboard):
    state = dashboard.page.evaluate("mapperlab.snapshot()")
    return {
        "texts": [dashboard.text(part) for part in ("data-title", "summary", "legend")],
        "settings": {name: value for name, value in dashboard.query.items() if name != "view"},
        "nodes": dashboard.nodes(NODES),
        "edges": dashboard.page.evaluate(
            f"{CY}.edges().map(edge => [edge.source().id(), edge.target().id()])"
        ),
        "selection": state["selection"],
        "groups": state["groups"],
        "camera": np.round(list(state["camera"]["eye"].values()), 4).tolist(),
    }


def restored(dashboard):
    dashboard.until("mapperlab.selection.count && mapperlab.groups.length")
    return picture(dashboard.settle().wait_for_cloud())


def test_a_link_opens_the_same_view_after_the_server_is_killed(visit, tmp_path, ring):
    data, port = tmp_path / "data", free_port()
    with serving(data, port=port) as server:
        sender = visit(server.url)
        sent, link = arrange(sender, ring), link_of(sender)
    assert re.fullmatch(rf"{server.url}\?view=[0-9a-f]{{32}}", link)
    assert "only on this computer" in sender.text("share-dialog")
    assert "every row and column" in sender.text("share-dialog")
    shutil.rmtree(data / "cache")

    with serving(data, port=port):
        recipient = visit(link)
        assert restored(recipient) == sent
        recipient.type("intervals", 4).click_node(0)
        assert picture(recipient) != sent
        assert restored(visit(link)) == sent


def test_a_link_works_through_nginx_under_a_prefix_before_two_workers(visit, tmp_path, ring):
    port = free_port()
    public = f"https://127.0.0.1:{port}/mapper/"
    with (
        gunicorn(tmp_path / "data", workers=2, public_url=public) as server,
        nginx(tmp_path, port, server.url),
    ):
        login = {"username": "", "password": server.prints(r"Password: (\S+)")}
        sender = visit(public, http_credentials=login, ignore_https_errors=True)
        asked = []
        sender.page.on("request", lambda request: asked.append(request.url))
        sender.open(public)
        sent, link = arrange(sender, ring), link_of(sender)
        assert link.startswith(f"{public}?view=")
        assert restored(visit(link, http_credentials=login, ignore_https_errors=True)) == sent
    assert all(url.startswith(public) for url in asked if urlsplit(url).netloc)


def test_a_lab_server_works_over_plain_http_under_its_own_name(browser, tmp_path, ring):
    """There, a browser withholds the clipboard and the Sec-Fetch headers. The name is loopback."""
    flags = ["--no-proxy-server", "--host-resolver-rules=MAP lab.test 127.0.0.1"]
    with (
        serving(tmp_path / "data", allowed_hosts="lab.test", password="secret") as server,
        launch(browser.browser_type, *flags) as renamed,
    ):
        url = server.url.replace("127.0.0.1", "lab.test")
        dashboard = PatientDashboard(
            renamed, http_credentials={"username": "", "password": "secret"}
        )
        assert not dashboard.open(url).page.evaluate("isSecureContext")
        assert link_of(dashboard.upload(ring)).startswith(f"{url}?view=")
        assert "only on this computer" not in dashboard.text("share-dialog")
        dashboard.page.locator("#share-dialog").get_by_role("button", name="Copy").click()
        expect(dashboard.page.locator("#share-status")).to_have_text("Copied.")
        assert dashboard.errors == []


def test_the_dialog_copies_the_link_and_offers_a_web_page(visit, server):
    dashboard = visit(server.url, permissions=["clipboard-read", "clipboard-write"])
    link, page = link_of(dashboard), dashboard.page
    page.get_by_role("button", name="Close").click()
    assert link_of(dashboard) == link
    page.locator("#share-dialog").get_by_role("button", name="Copy").click()
    expect(page.locator("#share-status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == link
    with page.expect_download() as download:
        page.get_by_role("button", name="Export a web page").click()
    assert download.value.suggested_filename.endswith(".html")


def test_the_uploader_alone_sees_a_table_and_deleting_it_ends_its_links(visit, server, ring):
    owner = visit(server.url).upload(ring)
    link = link_of(owner)
    owner.page.keyboard.press("Escape")
    other = visit(link)
    other.page.click("#recent summary")
    other.page.get_by_text("The tables that you upload appear here").wait_for()

    owner.page.click("#recent summary")
    owner.page.once("dialog", lambda question: question.accept())
    owner.page.get_by_label("Delete ring.csv").click()
    owner.until("mapperlab.view.address.includes('data=torus')")
    assert "deleted it" in other.open(link).text("message")
