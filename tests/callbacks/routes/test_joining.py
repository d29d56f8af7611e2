"""A table and its annotations on a server: uploading, asking, sharing and deleting."""

import gzip
import io
import secrets
from urllib.parse import parse_qs

import pytest

from support.tables import as_lines, noise
from support.workspaces import post_table

NAMES = [f"S{n}" for n in range(40)]
ROWS = [["sample", "a", "b", "c"], *zip(NAMES, *noise(3, 40), strict=True)]
MATRIX = as_lines(ROWS).encode()
GENES = as_lines([["gene", *NAMES], *([f"g{n}", *row] for n, row in enumerate(noise(9, 40)))])
SHEET = as_lines([["name", "arm"], *([f"S{n}", "PQR"[n % 3]] for n in range(39, 1, -1))])
SHEET = SHEET.encode()


@pytest.fixture
def client(site):
    return site().test_client()


def drop(client, files):
    parts = [(io.BytesIO(content), name) for name, content in files.items()]
    return client.post("/upload", data={"file": parts}).json


def annotate(client, table, content=SHEET):
    return post_table(client, content, "samples.csv", f"/upload?data={table}").json["id"]


def draw(client, address, *changes):
    request = {"address": address.lstrip("/"), "has": {}, "selection": None, "changes": changes}
    return client.post("/channels/view", json=request | {"job": secrets.token_hex(16)}).json


def share(client, address):
    return client.post("/views", json={"address": address, "state": {}}).json["url"]


def sentence(view):
    return view["props"]["columns-used"]["children"][0]


def test_adding_annotations_keeps_the_graph_and_removing_them_too(client):
    table = post_table(client, MATRIX).json["id"]
    plain = draw(client, f"data={table}")
    joined = draw(client, plain["address"], {"join": [annotate(client, table)]})
    assert "samples.csv annotates 38 of 40 rows" in sentence(joined)
    assert parse_qs(joined["address"])["color"] == ["arm"]
    assert (joined["members"], joined["reset"]) == (plain["members"], "")
    assert joined["keys"]["rows"] == plain["keys"]["rows"]
    as_text = draw(client, joined["address"], {"kind": ["arm=text"]})
    assert as_text["columns"][-1] == ["arm", "text"]
    again = draw(client, as_text["address"], {"join": [""]})
    assert (again["columns"], again["members"]) == (plain["columns"], plain["members"])


def test_a_question_is_answered_or_the_annotations_are_left_out(client):
    table = post_table(client, MATRIX).json["id"]
    address = draw(client, f"data={table}")["address"]
    change = {"join": [annotate(client, table, SHEET + b"S2,P\n")]}
    choices = dict(draw(client, address, change)["error"]["choices"])
    assert "37 of 40 rows" in sentence(draw(client, address, change, choices["None of them"]))
    without = draw(client, address, change, choices["Do without samples.csv"])
    assert without["address"] == address


@pytest.mark.parametrize("padding", [b"", b"\n" * 9000], ids=["smaller", "larger"])
def test_of_two_files_the_one_with_more_numbers_is_the_table(client, padding):
    stored = drop(client, {"samples.csv": SHEET + padding, "genes.csv": GENES.encode()})
    assert stored["name"] == "genes.csv"
    listed = {each["name"]: each.get("annotates") for each in client.get("/tables").json["tables"]}
    assert listed == {"genes.csv": None, "samples.csv": "genes.csv"}
    view = draw(client, stored["url"])
    assert "38 of 40 rows" in sentence(view)
    assert parse_qs(view["address"])["transpose"] == ["true"]
    assert draw(client, view["address"])["keys"] == view["keys"]


def test_a_header_of_numbered_samples_stays_one(client):
    files = {
        "genes.csv": b"gene,214,87,530\nTP53,5,0,2\nACTB,9,7,8\nIL6,1,3,0\n",
        "mice.csv": b"mouse,arm\n87,a\n530,b\n214,a\n",
    }
    view = draw(client, drop(client, files)["url"])
    assert parse_qs(view["address"])["header"] == ["true"]
    assert "3 of 3 rows" in sentence(draw(client, view["address"]))


def test_the_files_of_10x_are_one_table_with_or_without_a_sheet(client):
    entries = "".join(f"{g} {c} {g * c % 7 + 1}\n" for g in (1, 2, 3) for c in range(1, 41))
    matrix = f"%%MatrixMarket matrix coordinate integer general\n3 40 120\n{entries}"
    files = {
        "barcodes.tsv": "\n".join(NAMES).encode(),
        "features.tsv": b"E1\tTP53\nE2\tACTB\nE3\tIL6\n",
        "matrix.mtx.gz": gzip.compress(matrix.encode()),
    }
    assert "TP53, ACTB, IL6" in sentence(draw(client, drop(client, files)["url"]))
    joined = draw(client, drop(client, files | {"samples.csv": SHEET})["url"])
    assert "38 of 40 rows" in sentence(joined)
    del files["features.tsv"]
    assert "needs one features.tsv" in drop(client, files)["error"]


def test_files_that_cannot_be_opened_together_leave_nothing(client):
    assert "In empty.csv" in drop(client, {"a.csv": MATRIX, "empty.csv": b""})["error"]
    assert "3 tables" in drop(client, dict.fromkeys("abc", MATRIX))["error"]
    assert client.get("/tables").json["tables"] == []


def test_an_address_joins_only_what_was_added_to_its_table(client, tmp_path):
    (path := tmp_path / "samples.csv").write_bytes(SHEET)
    table, other = (post_table(client, MATRIX).json["id"] for _ in range(2))
    sheet = annotate(client, other)
    for address, message in (
        (f"data={table}&join={path}", "names no table"),
        (f"data={table}&join={sheet}", "not added to its table"),
        (f"data={sheet}", "and not their table"),
    ):
        assert message in draw(client, address)["error"]["text"]


def test_exports_name_the_annotations_and_not_their_id(client):
    address = draw(client, drop(client, {"m.csv": MATRIX, "samples.csv": SHEET})["url"])["address"]
    assert (
        "join=annotations, join_on='sample=name'" in client.get(f"/export/graph.py?{address}").text
    )
    for suffix in ("py", "json", "graphml", "html"):
        text = client.get(f"/export/graph.{suffix}?{address}").text
        assert parse_qs(address)["join"][0] not in text
        assert "samples.csv" in text or suffix == "html"


def files_in(data):
    """Of what is stored or cached, without the store's own bookkeeping."""
    folders = ("tables", "views", "subsets", "incoming", "jobs", "cache/results")
    return {path for folder in folders for path in (data / folder).glob("*/*")}


def test_deleting_the_table_leaves_nothing_of_either_file(site, tmp_path):
    app = site()
    ann, bob = app.test_client(), app.test_client()
    table = post_table(ann, MATRIX).json["id"]
    link = share(bob, f"data={table}&join={annotate(bob, table)}")
    assert "38 of 40 rows" in sentence(draw(ann, link))
    ann.delete(f"/tables/{table}")
    assert files_in(tmp_path / "data") == set()
    assert bob.get("/tables").json["tables"] == []
    assert "deleted it" in draw(bob, link)["error"]["text"]


def test_deleting_the_annotations_leaves_the_table_and_its_other_links(site, tmp_path):
    app = site()
    ann, bob = app.test_client(), app.test_client()
    table = post_table(ann, MATRIX).json["id"]
    plain, before = share(ann, f"data={table}"), files_in(tmp_path / "data")
    sheet = annotate(bob, table)
    joined = share(bob, f"data={table}&join={sheet}")
    assert ann.delete(f"/tables/{sheet}").status_code == 403
    bob.delete(f"/tables/{sheet}")
    assert files_in(tmp_path / "data") == before
    assert "deleted it" in draw(ann, joined)["error"]["text"]
    assert draw(ann, plain)["graph"]


def test_genes_in_rows_are_offered_the_swap_which_starts_afresh(client):
    table = post_table(client, GENES.encode()).json["id"]
    genes = draw(client, f"data={table}&scale=robust")
    assert "genes or taxa?" in genes["props"]["suggestion"]["children"][0]
    samples = draw(client, genes["address"], {"transpose": ["true"]})
    assert samples["members"] == draw(client, f"data={table}&transpose=true")["members"]
    assert "genes or taxa" not in str(samples["props"]["suggestion"])
