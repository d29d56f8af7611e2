import re

import pytest

from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.data.read import read_table
from support.workspaces import LINE, post_table

AMBIGUOUS = b"x,when\n1.5,01/02/2020\n2.5,03/04/2020\n4.5,05/06/2020\n"


def names(client, path="/tables"):
    return [table["name"] for table in client.get(path).json["tables"]]


def test_tables_are_listed_to_their_uploader_alone_who_alone_deletes(site):
    app = site()
    ann, bob = app.test_client(), app.test_client()
    first = post_table(ann, name="first.csv").json["id"]
    post_table(ann, name="größer.csv")
    assert names(ann) == ["größer.csv", "first.csv"]
    assert names(bob, f"/tables?open={first}") == []
    assert bob.delete(f"/tables/{first}").status_code == 403
    assert ann.delete(f"/tables/{first}").status_code == 200
    assert names(ann) == ["größer.csv"]
    assert "deleted it" in ann.delete(f"/tables/{first}").json["error"]


def test_the_store_does_not_hold_the_cookie(site, tmp_path):
    client = site().test_client()
    post_table(client)
    (about,) = tmp_path.glob("data/tables/*/about.json")
    assert client.get_cookie("mapperlab-visitor").value not in about.read_text()


@pytest.mark.parametrize(
    ("options", "content", "status", "message"),
    [
        ({}, b"", 400, "empty"),
        ({}, b"\x89PNG\r\n\x1a\n" + bytes(range(256)), 400, "picture|image"),
        ({"max_upload_mb": 1}, LINE * 20_000, 413, "limit of 1 MB"),
        ({"max_upload_mb": 1}, LINE * 40_000, 413, "limit of 1 MB"),
        ({"quota_mb": 0.001}, LINE * 100, 507, "quota"),
    ],
    ids=["empty", "picture", "just too large", "far too large", "quota"],
)
def test_a_refusal_names_its_cause(site, tmp_path, options, content, status, message):
    client = site(**options).test_client()
    answer = post_table(client, content)
    assert answer.status_code == status
    assert re.search(message, answer.json["error"])
    assert str(tmp_path) not in answer.text
    assert names(client) == []


def test_a_file_that_raises_a_question_is_kept(site, tmp_path):
    (file := tmp_path / "dates.csv").write_bytes(AMBIGUOUS)
    with pytest.raises(ChoiceNeededError):
        read_table(file)
    assert post_table(site().test_client(), AMBIGUOUS).status_code == 200


@pytest.mark.parametrize("form", [{}, {"file": "/etc/hostname"}])
def test_only_a_files_content_is_accepted(site, form):
    assert "No file was sent" in site().test_client().post("/upload", data=form).json["error"]


def test_a_job_is_polled_and_cancelled_through_another_worker(site):
    one, other = site().test_client(), site().test_client()
    assert one.get("/jobs/abc").json == {"label": "", "share": 0}
    assert other.post("/jobs/abc/cancel").status_code == 200
    assert one.get("/jobs/a.b").status_code == 400
