"""A sheet of annotations, joined in Python and by the command."""

import io
import json
import runpy
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from scipy import sparse

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.base.errors import ChoiceNeededError, SettingError, TableError
from support.tables import as_lines, kinds_of, noise, noted

NAMES = [f"S{n}" for n in range(40)]
ORDER = np.random.default_rng(1).permutation(40).tolist()
MATRIX = as_lines([["sample", "a", "b", "c"], *zip(NAMES, *noise(3, 40), strict=True)])
SHEET = as_lines([["name", "arm", "age"], *([NAMES[n], "xy"[n % 2], 20.5 + n] for n in ORDER)])
AGES = [20.5 + n for n in range(40)]


def join(table=MATRIX, sheet=SHEET, **options):
    table, sheet = (io.StringIO(e) if isinstance(e, str) else e for e in (table, sheet))
    return ml.read_table(table, join=sheet, **options)


def keyed(name, keys, values=None):
    """A table under these keys or, with `values`, a sheet."""
    if values is not None:
        return as_lines([[name, "dose"], *zip(keys, values, strict=True)])
    return as_lines([[name, "a", "b", "c"], *zip(keys, *noise(3, len(keys)), strict=True)])


def question(*files, **options):
    with pytest.raises(ChoiceNeededError) as raised:
        join(*files, **options)
    return raised.value


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "counts.csv").write_text(MATRIX)
    (tmp_path / "samples.csv").write_text(SHEET)
    return tmp_path


def test_rows_are_matched_in_any_order_and_counted(files):
    table = ml.read_table("counts.csv", join=files / "samples.csv")
    assert table.names == ("sample", "a", "b", "c", "arm", "age")
    assert (table.cells("age"), table.cells("arm")) == (AGES, ["x", "y"] * 20)
    assert table.notes == ("Joined samples.csv by 'sample' = 'name': 40 of 40 rows matched.",)


def test_the_annotations_colour_and_explain_but_leave_the_graph_alone():
    plain, joined = ml.pipeline(io.StringIO(MATRIX)), ml.pipeline(join())
    assert joined.points.columns == ("a", "b", "c")
    assert joined.points.left_out == {"annotation": ["age"]}
    assert np.array_equal(joined.graph.membership.toarray(), plain.graph.membership.toarray())
    assert joined.colour_name == "arm"
    assert b"age" in ml.export(joined, "csv")
    assert ml.pipeline(join(), columns=["a", "age"]).points.columns == ("a", "age")


def test_a_wide_sheet_of_numbers_is_not_taken_for_the_measurements():
    sheet = {"sample": NAMES} | {f"gene{n}": column for n, column in enumerate(noise(200, 40))}
    assert ml.pipeline(join(sheet=sheet)).points.columns == ("a", "b", "c")


def test_rows_without_a_match_stay_in_the_graph_with_blanks():
    table = join(sheet=keyed("sample", ["S3", "S1", "S77"], [3.5, 1.5, 7.5]))
    assert table.cells("dose")[:5] == [None, 1.5, None, 3.5, None]
    assert noted(table, "2 of 40 rows matched", "'S0'", "Not used: 1 row")
    assert len(ml.pipeline(table).points.rows) == 40


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([7, 12, 3], ["003", "007", "012"]),
        (["007", "012", "003"], [3, 7, 12]),
        ([7, 12, 3], ["3.0", "7.0", "12.0"]),
        (["X7", "X12", "X3"], [3, 7, 12]),
        (["tcga.a.7", "tcga.a.12", "tcga.a.3"], ["TCGA-A-3", "TCGA-A-7", "TCGA-A-12"]),
        ([f"{base * 16}-1" for base in "CGA"], [base * 16 for base in "ACG"]),
        ([2**60 + 7, 2**60 + 12, 2**60 + 3], [2**60 + 3, 2**60 + 7, 2**60 + 12]),
        (["2020-01-07", "2020-01-12", "2020-01-03"], ["3 Jan 2020", "7 Jan 2020", "12 Jan 2020"]),
    ],
)
def test_one_key_in_two_spellings(ours, theirs):
    table = join(keyed("subject", ours), keyed("patient_id", theirs, [3.5, 7.5, 12.5]))
    assert table.cells("dose") == [7.5, 12.5, 3.5]
    assert ml.pipeline(table).points.columns == ("a", "b", "c")


def test_keys_that_differ_only_in_case_or_zeros_stay_apart():
    keys = ["ab", "AB", "007", "07"]
    table = join(keyed("id", keys), keyed("id", keys[::-1], [4.5, 3.5, 2.5, 1.5]))
    assert table.cells("dose") == [1.5, 2.5, 3.5, 4.5]


def test_a_word_among_numbered_keys_is_a_key_too():
    keys = [*range(1, 12), "12b"]
    table = join(keyed("id", keys), keyed("id", keys[::-1], np.arange(12)[::-1] + 0.5))
    assert table.cells("dose") == list(np.arange(12) + 0.5)


def test_frames_are_joined_by_their_index_or_a_column():
    frame = pd.DataFrame(noise(40, 3), index=NAMES)
    sheet = pd.DataFrame({"age": AGES}, index=NAMES).iloc[ORDER]
    assert ml.pipeline(frame, join=sheet).table.cells("age") == AGES
    assert join(sheet=pl.read_csv(io.StringIO(SHEET))).cells("age") == AGES
    assert join(sheet=ml.read_table(io.StringIO(SHEET))).cells("age") == AGES
    assert ml.pipeline(ml.read_table(io.StringIO(MATRIX)), join=sheet).table.cells("age") == AGES


def test_row_numbers_that_each_file_was_saved_with_are_no_key():
    frames = (pd.read_csv(io.StringIO(text)) for text in (MATRIX, SHEET))
    assert join(*(frame.to_csv() for frame in frames)).cells("age") == AGES


def test_a_column_that_both_files_have_is_kept_twice_and_is_no_key():
    table = pd.read_csv(io.StringIO(MATRIX)).assign(arm=["y", "x"] * 20).to_csv(index=False)
    joined = join(table, kind=["arm_2=text", "age=category", "c=id"])
    assert (joined.cells("arm")[:2], joined.cells("arm_2")[:2]) == (["y", "x"], ["x", "y"])
    assert noted(joined, "became 'arm_2'")
    kinds = kinds_of(joined)
    assert [kinds[n] for n in ("arm", "arm_2", "age", "c")] == [
        "category",
        "text",
        "category",
        "id",
    ]
    assert kinds_of(join(table, kind="arm=text"))["arm_2"] == "category"


def test_many_rows_may_share_one_row_of_the_sheet():
    table = join(keyed("donor", ["d1", "d2", "d3"] * 9), "donor,state\nd3,ill\nd1,well\nd2,mild\n")
    assert table.cells("state") == ["well", "mild", "ill"] * 9
    assert kinds_of(table)["state"] == "category"


def test_repeated_keys_are_asked_about():
    sheet = SHEET + "S2,y,70.5\nS77,x,1.5\nS77,x,2.5\n"
    asked = question(MATRIX, sheet)
    assert "'S2'. Which" in str(asked)
    assert "join_repeats" in str(asked)
    ages = [join(MATRIX, sheet, **answer).cells("age")[2] for answer in asked.choices.values()]
    assert ages == [22.5, 70.5, None]


def test_rival_keys_are_asked_about():
    sheet = {"first": NAMES, "second": NAMES[::-1], "age": AGES}
    asked = question(MATRIX, sheet)
    assert "join_on" in str(asked)
    ages = [join(MATRIX, sheet, **answer).cells("age") for answer in asked.choices.values()]
    assert ages == [AGES, AGES[::-1]]
    assert join(MATRIX, sheet, join_on="second").cells("age") == AGES[::-1]
    with pytest.raises(SettingError, match="no column 'secnd', which join_on names; did you"):
        join(MATRIX, sheet, join_on="sample=secnd")


def test_a_measurement_that_shares_numbers_with_a_key_is_not_taken_unasked():
    table = {"height": [3, 1, 2, 5], "mass": [0.5, 1.5, 2.5, 3.5]}
    assert "coincidence" in str(question(table, keyed("id", range(1, 7), range(6))))


def test_files_without_a_common_key_say_what_they_have():
    asked = question(MATRIX, keyed("id", ["P1", "P2"], [1, 2]))
    assert "'S0', 'S1' in 'sample'" in str(asked)
    assert "'P1', 'P2' in 'id'" in str(asked)


def test_a_matrix_without_names_is_joined_in_order_only_when_told():
    counts = sparse.random_array((40, 60), density=0.2, rng=0, format="csr")
    (answer,) = question(counts, {"age": AGES}).choices.values()
    joined = ml.pipeline(counts, join={"age": AGES}, **answer)
    assert joined.table.cells("age") == AGES
    assert np.array_equal(joined.points.coordinates, ml.pipeline(counts).points.coordinates)


def test_a_matrix_of_distances_stays_one():
    points = noise(40, 2)
    square = pd.DataFrame(np.linalg.norm(points[:, None] - points, axis=2), NAMES, NAMES)
    sheet = {"sample": NAMES} | {f"m{n}": column for n, column in enumerate(noise(30, 40))}
    table = join(square.to_csv(), sheet)
    assert "transpose" not in table.overrides
    assert ml.pipeline(table).points.metric.name == "precomputed"


def test_a_sheet_that_describes_the_columns_makes_them_the_rows():
    genes = pd.DataFrame(noise(60, 40), [f"g{n}" for n in range(60)], NAMES)
    table = join(genes.to_csv())
    assert (table.row_labels([0, 1]), table.cells("age")) == (["S0", "S1"], AGES)
    assert table.cells("g7") == genes.loc["g7"].tolist()
    assert ml.pipeline(genes, join=io.StringIO(SHEET)).index.tolist() == NAMES


@pytest.mark.parametrize("corner", ["", "gene"])
def test_samples_may_be_numbered_in_the_header(corner):
    genes = as_lines(
        [[corner, 214, 87, 530], ["TP53", 5, 0, 2], ["ACTB", 9, 7, 8], ["IL6", 1, 3, 0]]
    )
    table = join(genes, keyed("mouse", [87, 530, 214], [1.5, 2.5, 3.5]))
    assert (table.cells("dose"), table.cells("TP53")) == ([3.5, 1.5, 2.5], [5, 0, 2])
    assert ml.pipeline(table).points.columns == ("TP53", "ACTB", "IL6")


def test_a_table_without_a_header_is_joined_as_it_is():
    table = ml.read_table(io.StringIO(MATRIX.partition("\n")[2]))
    assert ml.pipeline(table, join=io.StringIO(SHEET)).table.cells("age") == AGES


def test_columns_that_are_only_numbered_are_no_samples():
    frame, sheet = pd.DataFrame(noise(40, 30)), {"patient_id": ORDER, "age": np.take(AGES, ORDER)}
    assert join(frame.assign(id=range(40)), sheet).cells("age") == AGES
    answer = next(iter(question(frame, sheet).choices.values()))
    assert join(frame, sheet, **answer).cells("age") == AGES


def test_the_sheet_has_questions_and_options_of_its_own():
    table = keyed("id", ["p", "q"])
    sheet = "id;seen;mass\nq;03/04/2020;1,5\np;05/06/2020;<0,5\n"
    asked = question(table, sheet)
    assert {"join_reading": ["date_order=dmy"]} in asked.choices.values()
    joined = join(table, sheet, join_reading=["date_order=dmy", "kind=mass=number"])
    assert (joined.cells("seen"), joined.cells("mass")) == (
        ["2020-06-05", "2020-04-03"],
        [0.5, 1.5],
    )
    assert joined.cells("a") == noise(3, 2)[0].tolist()
    assert b"<0,5" in ml.export(ml.mapper(joined), "csv").splitlines()[1]


def test_bad_input_names_its_cause(files):
    with pytest.raises(TableError, match=r"Cannot open 'none\.csv'"):
        ml.read_table("counts.csv", join="none.csv")
    with pytest.raises(SettingError, match="join_on applies to a join"):
        ml.read_table("counts.csv", join_on="sample")
    with pytest.raises(SettingError, match="join_reading must be OPTION=VALUE"):
        join(join_reading="join=other.csv")


def test_the_command_joins_and_its_script_does_the_same(files, monkeypatch):
    (files / "samples.csv").write_text(SHEET + "S2,y,70.5\n")
    command = ["graph", "counts.csv", "--join", "samples.csv", "--color", "age"]
    assert "--join-repeats last" in CliRunner().invoke(main, command).stderr
    command += ["--join-repeats", "last"]
    printed = CliRunner().invoke(main, command)
    assert "40 of 40 rows matched" in printed.stderr
    assert "the table itself" in CliRunner().invoke(main, [*command, "-o", "samples.csv"]).stderr
    CliRunner().invoke(main, [*command, "-o", "again.py"])
    monkeypatch.setattr(sys, "argv", ["again.py"])
    again = runpy.run_path("again.py")
    assert again["table"].cells("age")[2] == 70.5
    nodes = [node["rows"] for node in json.loads(printed.stdout)["nodes"]]
    assert [rows.tolist() for rows in again["graph"].nodes] == nodes


def test_single_cells_are_joined_by_their_barcodes(shared_data):
    cells = ml.read_table(shared_data / "formats/10x.h5")
    barcodes = cells.cells("barcode")
    sheet = {"cell": barcodes[::-1], "depth": np.arange(len(barcodes))[::-1] + 0.5}
    joined = ml.pipeline(shared_data / "formats/10x.h5", join=sheet)
    assert joined.table.cells("depth") == list(np.arange(len(barcodes)) + 0.5)
    assert np.array_equal(joined.points.coordinates, ml.pipeline(cells).points.coordinates)
