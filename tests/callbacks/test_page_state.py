"""What a change keeps, and what a selection remembers, asked over HTTP as the page asks."""

import io
import secrets
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from mapperlab.app import create_app
from support.workspaces import post_table, workspace_in


def patients():
    x, y, z, noise = np.random.default_rng(0).normal(size=(4, 120)).round(3)
    columns = {"x": x, "y": y, "z": z * 50, "noise": noise, "dose": np.arange(120) % 3}
    return pd.DataFrame({"name": [f"s{n}" for n in range(120)], **columns, "side": [*"LR"] * 60})


class Page:
    def __init__(self, client, settings="", name="patients.csv"):
        table = post_table(client, patients().to_csv(index=False).encode(), name).json["id"]
        self.client, self.selection = client, None
        self.view = {"address": f"data={table}&{settings}", "keys": {}, "remembered": {}}
        self.change()

    def ask(self, channel, **request):
        request = {"address": self.view["address"], "job": secrets.token_hex(16), **request}
        answer = self.client.post(f"/channels/{channel}", json=request).json
        assert "error" not in answer
        return answer

    def change(self, **values):
        """Returns the settings that the change leads to."""
        self.view = self.ask(
            "view",
            changes=[{name: str(texts).split() or [""] for name, texts in values.items()}],
            has=self.view["keys"],
            remembered=self.view["remembered"],
            selection=self.selection,
        )
        self.selection = self.view["highlight"]["token"]
        return {name: " ".join(texts) for name, texts in parse_qs(self.view["address"]).items()}

    def select(self, *picks):
        answer = self.ask("select", picks=picks)
        self.selection = answer["token"]
        return answer

    def export(self, suffix, **shown):
        return self.client.post(f"/export/graph.{suffix}?{self.view['address']}", json=shown)

    def circular(self, **shown):
        sheet = pd.read_csv(io.BytesIO(self.export("explanation.csv", **shown).data))
        return set(sheet.column[sheet.circular])


@pytest.fixture
def client(tmp_path):
    return create_app(workspace_in(tmp_path)).server.test_client()


OWN = "columns=x&columns=y&scale=robust&lens=y&color=z&radius=0.7&intervals=4&kind=dose=category"


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "dose=category side=text"},
        {"kind": "dose=category noise=category"},
        {"separator": "comma"},
        {"header": "true"},
        {"skip_rows": "0"},
        {"decimal": "point"},
    ],
)
def test_a_reading_that_makes_nothing_impossible_resets_nothing(client, change):
    page = Page(client, OWN)
    page.select({"nodes": [0]})
    before, keys, selection = page.change(), page.view["keys"], page.selection
    assert page.change(**change) == before | change
    assert (page.view["reset"], page.selection) == ("", selection)
    assert all(page.view["keys"][part] == keys[part] for part in ("rows", "layout"))


def test_what_a_reading_makes_impossible_is_reset_and_named(client):
    page = Page(client, OWN)
    after = page.change(kind="x=id")
    assert [after[name] for name in ("columns", "lens", "color", "scale")] == [*"yyz", "robust"]
    assert "Columns (was x, y); Cluster radius (was 0.7)" in page.view["reset"]

    page.select({"nodes": [0]})
    after = page.change(header="false")
    assert (after["lens"], after["intervals"]) == ("pca1", "4")
    for lost in ("Column kinds (was x=id)", "Lens (was y)", "Colour (was z)", "The selection"):
        assert lost in page.view["reset"]


def test_a_mapped_selection_lasts_while_its_rows_do(client):
    page = Page(client, OWN)
    page.select({"rows": list(range(50))})
    page.view["address"] = page.ask("remap", selection=page.selection)["part"]
    assert "subset" in page.change(separator="comma")
    assert "subset" not in page.change(header="false")
    assert "The mapped selection" in page.view["reset"]


def test_only_the_default_scaling_follows_the_columns(client):
    assert Page(client, OWN).change(columns="x z")["scale"] == "robust"
    assert Page(client, "columns=x&columns=y").change(columns="x noise z")["scale"] == "standard"


@pytest.mark.parametrize(
    ("start", "name", "values"),
    [
        ("min_samples=3&radius=0.9", "clusterer", ["hdbscan", "single", "dbscan"]),
        ("method=ball&ball_radius=1.234", "method", ["mapper", "rips", "ball"]),
        ("scale=robust&radius=0.9", "metric", ["manhattan", "chebyshev", "euclidean"]),
        ("lens=x&intervals=7&lens_min=-1", "lens", ["x y", "x"]),
    ],
)
def test_going_back_gives_the_graph_that_was_left(client, start, name, values):
    page = Page(client, start)
    left = page.view["keys"]["graph"]
    for value in values:
        page.change(**{name: value})
    assert page.view["keys"]["graph"] == left


@pytest.mark.parametrize(
    ("picks", "columns"),
    [
        ([{"nodes": [0]}], {"noise", "z", "side"}),
        ([{"cell": [0]}], {"noise", "z"}),
        ([{"rows": [0]}, {"tool": "neighbours"}], {"noise", "z"}),
        ([{"swatch": 0}], {"side"}),
        ([{"tool": "search", "text": "l"}], {"side"}),
        ([{"rows": [0, 1, 2]}], set()),
    ],
)
def test_a_selection_and_its_group_remember_what_built_and_picked_them(client, picks, columns):
    page = Page(client, "columns=z&lens=noise&intervals=3&radius=99&color=side")
    page.select(*picks)
    edits = [{"save": "", "selection": page.selection}]
    groups = page.ask("groups", groups=[], edits=edits)["groups"]
    page.change(columns="x", lens="x")
    assert page.circular(selection=page.selection) == {"x", *columns}
    assert page.circular(groups=groups) == {"x", *columns}
    assert page.circular(groups=groups, comparison=[groups[0]["name"], None]) == {"x", *columns}


def test_communities_remember_what_built_them(client):
    page = Page(client, "columns=z&lens=noise&intervals=8&radius=99")
    groups = page.ask("groups", groups=[], edits=[{"communities": 1}])["groups"]
    page.change(columns="x", lens="x")
    assert page.circular(groups=groups) == {"x", "z", "noise"}


@pytest.mark.parametrize(
    ("text", "count", "note"),
    [
        ("s1, S999, s2; nobody", 2, "Found no row for 2 labels: S999, nobody"),
        ("s1, row 7, row 700", 2, "Found no row for 1 label: row 700"),
        ("s1, s2", 2, None),
    ],
)
def test_find_names_the_labels_that_it_missed(client, text, count, note):
    answer = Page(client).select({"tool": "search", "text": text})
    assert (answer["count"], answer["note"]) == (count, note)


@pytest.mark.parametrize("name", ["trial.v2.csv", "trial.v2.CSV.gz"])
def test_downloads_keep_the_whole_name_and_tell_selected_rows_apart(client, name):
    page = Page(client, name=name)
    page.select({"rows": [0]})
    for selection, ending in ((None, "rows.csv"), (page.selection, "selected-rows.csv")):
        disposition = page.export("csv", selection=selection).headers["Content-Disposition"]
        assert disposition.endswith(f"=trial.v2-{ending}")


def test_one_line_names_the_columns_used_and_left_out(client):
    line, _ = Page(client, "columns=x&columns=y").view["props"]["columns-used"]["children"]
    assert line.startswith("Distances use 2 columns: x, y. Left out: name (identifiers); ")
    for part in ("z, noise (unticked)", "dose (class or code)", "side (categories)"):
        assert part in line


def test_the_job_of_one_graph_is_never_read_for_another(client):
    page = Page(client, "lens=x&intervals=3")
    first = page.ask("features", do="start")["watched"]
    page.change(intervals=4)
    assert page.ask("features", do="follow", watched=first)["watched"] is None
    assert page.ask("features", do="start", watched=first)["watched"] not in (None, first)
