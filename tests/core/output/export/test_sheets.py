import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

import mapperlab as ml
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formulas import as_text
from support.line import LINE_SETTINGS, X, line_pipeline


def columns_of(pipeline, suffix="csv", **extras):
    text = formats.export(pipeline, suffix, Extras(**extras)).decode("utf-8-sig")
    return {name: cells for name, *cells in zip(*csv.reader(io.StringIO(text)), strict=True)}


def test_each_row_appears_once_with_its_nodes_component_and_groups():
    sheet = columns_of(line_pipeline(), groups={"low": X < 2, "=even": X % 2 == 0})
    assert sheet["row"] == sheet["x"] == list("0123456789")
    assert sheet["nodes"] == ["0"] * 3 + ["0 1"] * 4 + ["1"] * 3
    assert sheet["component"] == ["0"] * 10
    assert sheet["groups"][:4] == ["low | '=even", "low", "'=even", ""]


def test_a_selection_gives_its_rows_alone():
    assert columns_of(line_pipeline(), selection=X > 6)["row"] == ["7", "8", "9"]


def test_dropped_rows_are_listed_with_their_reason():
    x = [*X, 100, np.nan]
    sheet = columns_of(ml.pipeline(x, intervals=2, overlap=0.25, radius=1.5, min_samples=3))
    assert sheet["dropped"][-3:] == ["", "noise", "missing value"]
    assert sheet["nodes"][-2:] == sheet["component"][-2:] == ["", ""]
    assert float(sheet["pca1"][0]) == pytest.approx(-np.nanmean(x))


def test_a_row_between_two_components_names_both():
    assert columns_of(line_pipeline(min_weight=5))["component"][2:4] == ["0", "0 1"]


def test_a_sub_table_keeps_the_users_row_numbers():
    part = line_pipeline().table.take([2, 3, 8])
    assert columns_of(ml.pipeline(part, **LINE_SETTINGS))["row"] == ["2", "3", "8"]


def test_a_row_leads_back_to_its_line_in_the_file(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1.5,2\n\n3.5,4\n4.5,9\n")
    assert columns_of(ml.pipeline(tmp_path / "a.csv"))["line"] == ["2", "4", "5"]


def test_every_kind_of_cell_survives():
    columns = {
        "exact": np.array([0.1 + 0.2, -1e-300, 1e300, np.nan, *-X[4:]]),
        "day": pd.date_range("1969-12-28", periods=10),
        "moment": pd.date_range("2020-01-01", periods=10, freq="1500ms"),
        "city": ["Zürich", 'a "b", c', "体重", None, *"uvwxyz"],
        "nodes": X / 4,
    }
    pipeline = line_pipeline(columns)
    contents = ml.export(pipeline, "csv")
    read = pd.read_csv(io.BytesIO(contents))
    assert contents.startswith("\ufeff".encode())
    assert columns_of(pipeline)["exact"][:5] == [
        "0.30000000000000004",
        "-1e-300",
        "1e+300",
        "",
        "-4.0",
    ]
    np.testing.assert_array_equal(read["nodes"], columns["nodes"])
    assert read["nodes_2"][3] == "0 1"
    assert read["day"][0] == "1969-12-28"
    assert (pd.to_datetime(read["moment"], format="ISO8601") == columns["moment"]).all()
    assert read["city"][:4].fillna("blank").tolist() == ["Zürich", 'a "b", c', "体重", "blank"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", "\t=1", " =1", "\rA1", "＝1"])
def test_a_formula_is_written_as_text(text):
    assert as_text(text) == f"'{text}"


def test_formulas_are_disarmed_in_every_place_and_numbers_are_not():
    pipeline = line_pipeline(
        {"=name": pd.Categorical(["=cell"] * 5 + ["@b"] * 5), "debt": -X - 0.5}
    )
    sheet = columns_of(pipeline)
    assert (sheet["'=name"][0], sheet["debt"][0]) == ("'=cell", "-0.5")
    found = columns_of(pipeline, "explanation.csv", groups={"+g": X < 5})
    assert "'=name" in found["column"]
    assert set(found["group_a"]) == {"'+g"}
    assert set(found["category"]) <= {"", "'=cell", "'@b"}
    assert found["mean_a"][found["column"].index("debt")] == "-2.5"


def test_the_explanation_is_of_the_selection():
    found = columns_of(line_pipeline(), "explanation.csv", selection=X < 7)
    assert (found["mean_a"], found["mean_b"], found["circular"]) == (["3.0"], ["8.0"], ["true"])
    assert float(found["p"][0]) == pytest.approx(ks_2samp(X[:7], X[7:]).pvalue)


def test_with_nothing_selected_the_graphs_own_parts_are_explained():
    apart = ml.pipeline([*X, *X + 50], intervals=1, radius=1.5)
    assert columns_of(apart, "explanation.csv")["group_a"] == ["component 0", "component 1"]
    joined = ml.pipeline(np.arange(200.0), intervals=12, overlap=0.3, radius=1.5)
    assert columns_of(joined, "explanation.csv")["group_a"][:2] == ["community 0", "community 1"]
    with pytest.raises(SettingError, match="no parts to compare"):
        ml.export(line_pipeline(intervals=1), "explanation.csv")


def test_the_explanation_spells_dates_and_codes_as_the_rows_do():
    columns = {"day": pd.date_range("1969-12-30", periods=10), "arm": np.where(X < 5, -2000, -1000)}
    sheet = columns_of(line_pipeline(columns), "explanation.csv", selection=X < 5)
    day, arm, x = map(sheet["column"].index, ("day", "arm", "x"))
    assert (sheet["mean_a"][day], sheet["median_b"][day]) == ("1970-01-01", "1970-01-06")
    assert (sheet["category"][arm], float(sheet["share_b"][arm])) == ("-1000", 1)
    assert float(sheet["mean_a"][x]) == 2


def test_no_formula_appears_where_a_spreadsheet_splits_at_semicolons():
    harmless = ["+/+;-/-", "a; -5 (low)", "x=1;y=2"]
    notes = ["a;=1+1;b", "\r=1\n@SUM(1)", "a;-2+cmd|' /C calc'!A0;", 'a;"=1+1']
    pipeline = line_pipeline({"note": [*notes, *harmless, *"xyz"]})
    text = ml.export(pipeline, "csv").decode()
    cells = [cell for line in csv.reader(text.splitlines(), delimiter=";") for cell in line]
    assert [cell for cell in cells if cell.startswith(("=", "@", "-2"))] == []
    assert columns_of(pipeline)["note"][4:7] == ["'+/+;-/-", *harmless[1:]]


def test_nodes_are_listed_in_numeric_order_however_many_hold_a_row():
    pipeline = ml.pipeline(np.arange(60.0), intervals=14, overlap=0.8, radius=1.5)
    nodes = pipeline.graph.nodes
    expected = [[n for n, held in enumerate(nodes) if row in held] for row in range(60)]
    assert [[*map(int, cell.split())] for cell in columns_of(pipeline)["nodes"]] == expected


def test_the_rows_of_a_graph_without_nodes():
    sheet = columns_of(ml.pipeline(X, intervals=2, overlap=0.5, radius=0.5, min_samples=5))
    assert sheet["nodes"] == sheet["component"] == [""] * 10
