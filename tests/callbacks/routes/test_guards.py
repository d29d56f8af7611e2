"""Through Flask's test client: the host names here are header values, and are never contacted."""

import mimetypes
import re
import time
from itertools import count

import pytest

from mapperlab.callbacks.routes import password
from support.workspaces import post_table

PUBLIC = {"public_url": "https://lab.example.org/mapper", "public": True}


@pytest.mark.parametrize(
    ("options", "status"), [({}, 403), ({"public": True}, 200), ({"password": "x"}, 200)]
)
def test_an_app_served_by_another_program_is_open_only_to_its_own_computer(site, options, status):
    client = site(**options).test_client()
    for sender in ("REMOTE_ADDR", "HTTP_X_FORWARDED_FOR"):
        answer = client.get("/tables", environ_overrides={sender: "192.0.2.1"}, auth=("", "x"))
        assert answer.status_code == status
    assert client.get("/tables", auth=("", "x")).status_code == 200


def test_the_password_covers_every_route_but_the_health_check(site):
    app = site(password="sésame")
    client = app.test_client()
    paths = {re.sub("<.*?>", "x", rule.rule): rule.methods for rule in app.url_map.iter_rules()}
    assert {"/", "/upload", "/views", "/_dash-update-component", "/assets/x"} < set(paths)
    assert "/channels/view" in paths
    senders = ({"REMOTE_ADDR": f"2001:db8::{number}"} for number in count())
    for path, methods in paths.items():
        for method in methods:
            for auth in (None, ("sésame", ""), ("ann", "sésam")):
                answer = client.open(path, method=method, auth=auth, environ_base=next(senders))
                assert answer.status_code == (200 if path == "/healthz" else 401), (method, path)
    assert client.get("/").www_authenticate.type == "basic"
    assert client.get("/healthz/x").status_code == 401
    assert client.get("/", auth=("anyone", "sésame")).status_code == 200


def test_guessing_is_slowed_without_locking_out_anyone_else(site, monkeypatch):
    app = site(password="right")
    guesser, colleague = app.test_client(), app.test_client()
    for _ in range(2):  # The first answer brings the cookie.
        colleague.get("/", auth=("", "right"))

    def status(client, word, **request):
        return client.get("/tables", auth=word and ("", word), **request).status_code

    assert {status(guesser, None) for _ in range(20)} == {401}
    assert [status(guesser, f"guess {k}") for k in range(12)] == [401] * 10 + [429] * 2
    guesser.set_cookie("mapperlab-visitor", "a" * 32)
    refusal = guesser.get("/", auth=("", "right"), headers={"X-Forwarded-For": "192.0.2.7"})
    assert refusal.status_code == 429
    assert 0 < int(refusal.headers["Retry-After"]) <= 60
    assert status(colleague, "right") == 200
    assert status(app.test_client(), "right", environ_base={"REMOTE_ADDR": "192.0.2.1"}) == 200
    monkeypatch.setattr(password, "monotonic", lambda: time.monotonic() + 60)
    assert status(guesser, "right") == 200


def test_scripts_and_styles_keep_their_types_whatever_the_system_says(site):
    for suffix in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", suffix)
    client = site().test_client()
    files = re.findall('(?:src|href)="([^"]+)"', client.get("/").text)
    types = {client.get(file).mimetype for file in files}
    assert types == {"text/javascript", "text/css", "image/svg+xml"}


@pytest.mark.parametrize(
    ("options", "accepted", "refused"),
    [
        (
            {},
            ["localhost:8050", "127.0.0.1", "[::1]:8050", "LOCALHOST"],
            ["other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1"],
        ),
        ({"host": "0.0.0.0", "public": True}, ["192.0.2.1:8050"], ["other.example", "[", ""]),
        (PUBLIC, ["lab.example.org", "localhost"], ["example.org", "x.lab.example.org"]),
        ({"allowed_hosts": ["Lab"], "public": True}, ["lab:8050"], ["lab.example"]),
    ],
)
def test_only_the_servers_own_names_are_answered(site, options, accepted, refused):
    client = site(**options).test_client()

    def status(host, path="/tables"):
        return client.get(path, environ_overrides={"HTTP_HOST": host}).status_code

    assert {status(host) for host in accepted} == {200}
    assert {status(host) for host in refused} == {421}
    assert status(refused[0], "/healthz") == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://lab.example.org"}, 200),
        ({"Origin": "null", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://lab.example.org.other.example"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_another_site_cannot_post(site, headers, status):
    client = site(**PUBLIC).test_client()
    assert post_table(client, headers=headers).status_code == status


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("image", 403), ("iframe", 403)])
def test_another_site_may_only_link(site, use, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
    assert site().test_client().get("/", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/tables", "/views/none", "/assets/mapperlab.js"])
@pytest.mark.parametrize("auth", [None, ("", "secret")])
def test_every_answer_confines_the_page(site, path, auth):
    headers = site(password="secret").test_client().get(path, auth=auth).headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert re.fullmatch(r"'self'( 'sha256-[^']+')+", policy["script-src"])
    assert policy["frame-ancestors"] == "'none'"
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Cache-Control"] in ("no-store", "no-cache")


@pytest.mark.parametrize(
    "path",
    ["/assets/../app.py", "/assets/%2e%2e/app.py", "/_dash-component-suites/dash/dash.py"],
)
def test_no_request_reads_a_file_of_the_server(site, path):
    answer = site().test_client().get(path)
    assert answer.status_code >= 400
    assert "import " not in answer.text


def test_a_fault_shows_no_traceback(site):
    app = site()
    app.add_url_rule("/fault", "fault", lambda: {}["/srv/secret"])
    answer = app.test_client().get("/fault")
    assert answer.status_code == 500
    assert "secret" not in answer.text


@pytest.mark.parametrize("start", ["/mapper/", "/"])
def test_a_proxy_may_keep_or_strip_the_prefix(site, start):
    client = site(**PUBLIC).test_client()
    scripts = re.findall('(?:src|href)="([^"]+)"', client.get(start).text)
    assert scripts
    assert all(script.startswith("/mapper/") for script in scripts)
    answer = post_table(client, path=f"{start}upload", headers={"X-Forwarded-Proto": "https"})
    assert answer.json["url"] == f"/mapper/?data={answer.json['id']}"
    cookie = set(answer.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/mapper/"} < cookie
