"""Files as spreadsheets, R, pandas, NumPy and instruments save them."""

import io

import numpy as np
import pandas as pd
import pytest

from mapperlab.core.base.errors import ChoiceNeededError
from support.tables import as_lines, columns_of, kinds_of, noise, noted

ROWS = 30
VALUES = (noise(ROWS, 2) * [9, 1] + [50, 5]).round(2)
BODY = as_lines(VALUES)
NAMED = as_lines([["name", "mass", "width"], *([f"s{n}", *row] for n, row in enumerate(VALUES))])
SUMS = "{:.2f},{:.2f}\n".format(*VALUES.sum(axis=0))


def beside(name, cells):
    """A first column before two measurements."""
    rows = ([cell, *row] for cell, row in zip(cells, VALUES, strict=True))
    return as_lines([[name, "mass", "width"], *rows])


@pytest.mark.parametrize(
    "text",
    [
        "mass,width\n" + BODY + SUMS,
        "mass,width\n" + BODY + "\n" + SUMS,
        NAMED + "," + SUMS,
        NAMED + "合计," + SUMS,
        NAMED + "All sites," + SUMS,
        NAMED + "Mittelwert,50,5\nStandardabweichung,9,1\n",
        NAMED + "N,30,30\nMean,50,5\nSD,9,1\nMin,30,2\nMax,70,8\n",
        "mass,width,spare\n" + BODY.replace("\n", ",1\n") + "\nOperator,Kim\nCount,30\n",
        "mass,width,ratio\nkg,1/s,1\n" + BODY.replace("\n", ",0.5\n"),
    ],
    ids=range(9),
)
def test_totals_statistics_and_units_are_no_rows(read, text):
    table = read(text)
    assert [table.cells("mass"), table.cells("width")] == VALUES.T.tolist()
    assert noted(table, "Skipped", "line")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (NAMED + "Max,70,8\n", ROWS + 1),
        (NAMED + "giant,1400,160\n", ROWS + 1),
        ("a,b\n1,1\n2,1\n3,2\n", 3),
        (as_lines([["dilution", "dose"], *([2**n, 0.5 * 2**n] for n in range(15))]), 15),
        ("mass,width\nBDL,BDL\n" + BODY, ROWS + 1),
        (NAMED.replace("width\n", "width\nfirst,failed,failed\n"), ROWS + 1),
    ],
    ids=range(6),
)
def test_rows_that_only_resemble_them_stay(read, text, rows):
    assert len(read(text)) == rows


@pytest.mark.parametrize("lower", [["mean", "sd"], [2020, 2021], ["a", "b", "c"]])
@pytest.mark.parametrize("index_name", [None, "sample"])
def test_two_levels_of_names_are_joined(read, lower, index_name):
    levels = pd.MultiIndex.from_product([["control", "treated"], lower])
    frame = pd.DataFrame(noise(ROWS, len(levels)), columns=levels).rename_axis(index_name)
    table = read(frame.to_csv())
    assert table.names == (index_name or "column1", *(f"{a} {b}" for a, b in levels))
    assert table.columns[0].kind == "id"
    np.testing.assert_array_equal(table.values[:, 1:], frame)


def test_merged_cells_above_the_names(read):
    table = read("left,,right,\nx,y,x,y\n" + as_lines(noise(ROWS, 4)))
    assert table.names == ("left x", "left y", "right x", "right y")


def test_an_index_of_two_levels(read):
    frame = pd.DataFrame(VALUES, pd.MultiIndex.from_product([range(2), range(15)]), ["a", "b"])
    assert list(kinds_of(read(frame.to_csv())).values()) == ["id", "id", "number", "number"]


def test_the_default_header_of_pandas_over_whole_numbers(read):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 99, (ROWS, 3)))
    np.testing.assert_array_equal(read(frame.to_csv(index=False)).values, frame)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("between", [" ", ",", ", "])
@pytest.mark.parametrize("names", [["mass", "width"], ["mass (g)", "width [mm]"]])
def test_the_header_of_savetxt(read, names, between, delimiter):
    text = io.StringIO()
    np.savetxt(text, VALUES, header=between.join(names), delimiter=delimiter)
    assert columns_of(read(text.getvalue())) == dict(zip(names, VALUES.T.tolist(), strict=True))


def test_the_accounting_format(read):
    table = read('a,b\n" $(1,200.50)",1\n $-   ,2\n $    3.25 ,3\n($4.00),4\n')
    assert table.cells("a") == [-1200.5, 0, 3.25, -4]


@pytest.mark.parametrize(
    "codes",
    [[-99], [999, 999], [9999, 9999], [-999, -9999], [-32768], [9.96921e36], [-3.4028235e38]],
)
def test_codes_for_a_blank(read, codes):
    kept = VALUES[len(codes) :, 0].tolist()
    table = read(beside("v", [*codes, *kept]))
    assert table.cells("v") == [None] * len(codes) + kept
    assert noted(table, "far from its other values")


def test_a_lone_positive_code_may_be_an_outlier_and_is_kept(read):
    table = read(beside("v", [999, *VALUES[1:, 0].tolist()]))
    assert table.cells("v")[0] == 999
    assert noted(table, "999", "kept")


def test_a_lone_code_is_kept_where_other_columns_hold_its_neighbours(read):
    table = read(as_lines([["a", "b"], [99, 3], *([n % 3, n * 4 + 1] for n in range(30))]))
    assert table.cells("a")[0] == 99
    assert noted(table, "It is kept")


def test_a_last_row_of_sums_can_be_kept(read):
    text = "a,b\n1,2\n2,1\n1,1\n3,2\n7,6\n"
    assert (len(read(text)), len(read(text, keep_subtotals=True))) == (4, 5)


@pytest.mark.parametrize(("code", "others"), [(99, range(20, 49)), (999, range(10, 300, 10))])
def test_a_code_within_reach_of_the_other_values_is_a_value(read, code, others):
    assert read(beside("v", [code, *others])).cells("v")[0] == code


SCATTERED = np.random.default_rng(0).permutation(900)[:ROWS] + 1


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("X", SCATTERED, "id"),
        ("...1", SCATTERED, "id"),
        ("order_number", SCATTERED, "id"),
        ("row_index", SCATTERED, "id"),
        ("temperature", range(1, ROWS + 1), "number"),
        ("concentration", range(ROWS), "number"),
        ("cell_number", sorted(SCATTERED), "number"),
        ("quality index", SCATTERED, "number"),
        ("cost_per_patient", SCATTERED, "number"),
        ("n_obs", SCATTERED, "number"),
        ("t", 1_700_000_000 + 60 * np.arange(ROWS), "date"),
    ],
)
def test_row_names_and_measurements_are_told_apart(read, name, cells, kind):
    assert kinds_of(read(beside(name, cells)))[name] == kind


def test_a_padded_key_among_decimals_keeps_its_zeros(read):
    sites = [f"{n:05}" for n in SCATTERED]
    table = read(as_lines([["mass", "site"], *zip(VALUES[:, 0], sites, strict=True)]))
    assert table.cells("site") == sites


def test_levels_are_in_natural_order(read):
    cages = ["cage 10", "cage 2", "cage 02", "cage", "cage 1"] * 6
    table = read(beside("cage", cages))
    assert table.column("cage").levels == ("cage", "cage 1", "cage 02", "cage 2", "cage 10")
    assert table.cells("cage") == cages


@pytest.mark.parametrize(
    ("values", "index"),
    [
        (noise(ROWS, 1), False),
        (noise(ROWS, 1) ** 2, False),
        (SCATTERED[:, None] % 50 + 100, False),
        (SCATTERED[:, None] % 50, True),
        (np.c_[SCATTERED % 50, SCATTERED % 7], True),
    ],
)
def test_pandas_numbers_one_or_two_columns(read, values, index):
    table = read(pd.DataFrame(values).to_csv(index=index))
    assert table.names[int(index) :] == ("0", "1")[: values.shape[1]]
    np.testing.assert_array_equal(table.values[:, int(index) :], values)


@pytest.mark.parametrize(
    "values", [np.sin(np.arange(ROWS) / 5), np.arange(ROWS) / 4, [0, 3, 1, 7, 2], [0, 2.5, 0, 7.5]]
)
def test_a_lone_column_may_start_with_a_value_of_zero(read, values):
    assert read("".join(f"{value:g}\n" for value in values)).row_count == len(values)


def test_pandas_names_every_level_of_an_index_on_one_line(read):
    frame = pd.DataFrame({"arm": list("aabb"), "sex": list("fmfm"), "v": VALUES[:4, 0], "w": 0.5})
    table = read(frame.groupby(["arm", "sex"]).agg(["min", "max"]).to_csv())
    assert table.names == ("arm", "sex", "v min", "v max", "w min", "w max")
    assert table.cells("v min") == VALUES[:4, 0].tolist()


def test_a_logger_calls_its_row_numbers_hash(read):
    header = '"Plot Title: 1049"\n"#","Temp, °C (LGR S/N: 1049)","Lux"\n'
    table = read(header + as_lines([n, *row] for n, row in enumerate(VALUES, 1)))
    assert table.names == ("#", "Temp, °C (LGR S/N: 1049)", "Lux")


@pytest.mark.parametrize(
    "text",
    [
        "a    b     c\n1.5        3.5\n4.5  5.25  6.5\n     8.5   9.5\n2.5  0.5   7.5\n",
        "   a     b    c\n 1.5        3.5\n 4.5  5.25  6.5\n       8.5  9.5\n 2.5   0.5  7.5\n",
        "a b c\n1.5  3.5\n4.5 5.25 6.5\n 8.5 9.5\n2.5 0.5 7.5\n",
    ],
    ids=["left", "right", "single spaces"],
)
def test_a_gap_between_spaces_is_a_blank_in_its_own_column(read, text):
    assert columns_of(read(text + text.splitlines(keepends=True)[2] * 3)) == {
        "a": [1.5, 4.5, None, 2.5, *[4.5] * 3],
        "b": [None, 5.25, 8.5, 0.5, *[5.25] * 3],
        "c": [3.5, 6.5, 9.5, 7.5, *[6.5] * 3],
    }


@pytest.mark.parametrize("second", ["\nheight,age\n", "width,mass\n"])
def test_a_second_table_is_not_taken_for_more_rows(read, second):
    text = "mass,width\n" + BODY + second + as_lines(VALUES[:9])
    with pytest.raises(ChoiceNeededError, match=r"Line 3[23] .* second table") as question:
        read(text)
    (answer,) = question.value.choices.values()
    assert read(text, **answer).cells("mass")[-9:] == VALUES[:9, 0].tolist()


def test_a_row_that_failed_is_no_second_header(read):
    table = read("mass,width\n" + BODY + "\nfailed,failed\n" + BODY + "low,high\n" + BODY)
    assert table.row_count == 3 * ROWS + 2
