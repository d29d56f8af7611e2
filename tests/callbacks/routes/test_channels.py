"""The channels as routes. Host names and addresses here are header values, never contacted."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from dash import Dash, html

import mapperlab
from mapperlab.app import create_app
from mapperlab.callbacks.channel import answer_channel, open_channels
from mapperlab.callbacks.routes.install import install_routes
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.service.storage.disk_cache import DiskCache
from support.waiting import until
from support.workspaces import post_table, workspace_in


def channels_of(server):
    return {rule.rule for rule in server.url_map.iter_rules() if "/channels/" in rule.rule}


def view_request(data):
    return {"address": f"data={data}", "has": {}, "selection": None, "job": secrets.token_hex(16)}


def serving_only(handler, workspace):
    """A server whose one channel is `only`."""
    app = Dash(shared_storage=None)
    app.layout = html.Div()
    answer_channel(app, "only", handler)
    open_channels(app)
    install_routes(app.server, workspace)
    return app.server


def ask(server, **request):
    request.setdefault("job", secrets.token_hex(16))
    return server.test_client().post("/channels/only", json=request).json


def endless(request):
    until(checkpoint)


def test_every_callback_names_only_components_of_the_page(tmp_path):
    app = create_app(workspace_in(tmp_path))
    callbacks = app.server.test_client().get("/_dash-dependencies").json
    read = {part["id"] for each in callbacks for part in each["inputs"] + each["state"]}
    outputs = [each["output"] for each in callbacks if not each["no_output"]]
    written = set(re.findall(r"([\w-]+)\.\w+", " ".join(outputs)))
    assert all(each["inputs"] for each in callbacks)
    assert written
    assert read | written <= set(app.layout)


def test_the_scripts_and_the_server_have_the_same_channels(site):
    scripts = (Path(mapperlab.__file__).parent / "assets").rglob("*.js")
    source = "".join(script.read_text("utf-8") for script in scripts)
    names = re.findall(r'ml\.(?:channel|watch)\(\s*"([\w-]+)"', source)
    assert {f"/channels/{name}" for name in names} == channels_of(site()) == channels_of(site())


def test_an_answer_may_hold_components_arrays_and_missing_numbers(tmp_path):
    def answer(request):
        return {"z": html.B(request["word"]), "a": np.array([1.5, np.nan]), "b": float("inf")}

    sent = ask(serving_only(answer, workspace_in(tmp_path)), word="é")
    assert sent == {"z": html.B("é").to_plotly_json(), "a": [1.5, None], "b": None}
    assert list(sent) == ["z", "a", "b"]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"headers": {"Origin": "https://other.example"}}, 403),
        ({"headers": {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}}, 403),
        ({"environ_overrides": {"HTTP_HOST": "other.example"}}, 421),
        ({"environ_overrides": {"REMOTE_ADDR": "192.0.2.1"}}, 403),
        ({"environ_overrides": {"CONTENT_LENGTH": str(2**30)}}, 413),
        ({"content_type": "text/plain"}, 415),
        ({"data": "{"}, 400),
    ],
)
def test_the_guards_stand_before_every_channel(site, sent, status):
    server = site()
    request = {"data": "{}", "content_type": "application/json"} | sent
    answers = [server.test_client().post(path, **request) for path in channels_of(server)]
    assert {answer.status_code for answer in answers} == {status}
    assert all(answer.json["error"] for answer in answers)


@pytest.mark.parametrize("start", ["/mapper/", "/"])
def test_a_channel_answers_behind_a_proxy_to_those_with_the_password(site, start):
    client = site(public_url="https://lab.example.org/mapper", password="x").test_client()
    path, request = f"{start}channels/view", view_request("circle")
    assert client.post(path, json=request).status_code == 401
    origin = {"Origin": "https://lab.example.org"}
    answer = client.post(path, json=request, auth=("", "x"), headers=origin)
    assert answer.json["graph"]["sizes"]
    assert answer.headers["Cache-Control"] == "no-store"
    assert answer.headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_a_repeated_request_is_answered_from_the_cache_even_by_another_worker(site, monkeypatch):
    computed, put = [], DiskCache.put
    monkeypatch.setattr(DiskCache, "put", lambda *call: (computed.append(call), put(*call)))
    client = site().test_client()
    request = view_request(post_table(client).json["id"])
    first = client.post("/channels/view", json=request).json
    assert first["graph"]["sizes"]
    assert computed
    computed.clear()
    for worker in (client, site().test_client()):
        assert worker.post("/channels/view", json=request).json == first
    assert not computed


def test_a_channel_stops_at_the_time_limit(tmp_path):
    error = ask(serving_only(endless, workspace_in(tmp_path, job_seconds=0.1)))["error"]
    assert error["stopped"]
    assert "--job-seconds" in error["text"]


def test_a_channel_can_be_cancelled(tmp_path):
    server, job = serving_only(endless, workspace_in(tmp_path)), secrets.token_hex(16)
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(ask, server, job=job)
        until(lambda: server.test_client().post(f"/jobs/{job}/cancel") and asked.done())
    assert asked.result()["error"]["text"] == "Cancelled."


def test_a_fault_is_answered_without_its_details(tmp_path):
    error = ask(serving_only(lambda _: {}["/srv/secret"], workspace_in(tmp_path)))["error"]
    assert error == {"text": "Something went wrong on the server; its log has the details."}
