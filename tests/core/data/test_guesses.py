"""Rows, values and columns that a careless guess would lose, or take for something else."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError
from support.tables import as_lines, columns_of, kinds_of, noise, noted


@pytest.mark.parametrize("rows", [4, 72])
@pytest.mark.parametrize("zeros", [3, 4, 300])
def test_a_first_row_that_starts_with_zeros_is_data(read, rows, zeros):
    values = np.c_[
        np.zeros((rows, zeros), int), np.random.default_rng(0).integers(1, 99, (rows, 2))
    ]
    np.testing.assert_array_equal(read(as_lines(values)).values, values)


@pytest.mark.parametrize("shape", [(4, 1), (10, 3), (10, 6), (30, 6)])
def test_every_row_of_bits_is_data(read, shape):
    for seed in range(40):
        bits = np.random.default_rng(seed).integers(0, 2, shape)
        assert len(read(as_lines(bits))) == len(bits)


def test_a_first_key_like_the_others_is_data(read):
    assert len(read("AAACCTG-1\nAAAGGTC-1\nTTTCAGA-1\n")) == 3


VECTORS = [[0.5, -1.25, 3e-05], [1.0, 2.0, 3.5], [4.5, 0.25, -6.0]]
SPREAD = {"n": [4, 9, 2]} | {f"e{n + 1}": list(v) for n, v in enumerate(zip(*VECTORS, strict=True))}
SPELLINGS = {
    "list": str,
    "tuple": lambda v: str(tuple(v)),
    "numpy": lambda v: np.array2string(np.array(v), max_line_width=24),
    "numpy scalars": lambda v: str(list(np.array(v))),
    "repr": lambda v: repr(np.array(v, np.float32)),
    "postgres": lambda v: "{" + ",".join(map(str, v)) + "}",
    "bare": lambda v: " ".join(f"{x:f}" for x in v),
}


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_vectors_in_cells_become_columns(read, spelling, separator):
    frame = pd.DataFrame({"n": SPREAD["n"], "e": map(SPELLINGS[spelling], VECTORS)})
    assert columns_of(read(frame.to_csv(index=False, sep=separator))) == SPREAD


@pytest.mark.parametrize("make", [dict, pd.DataFrame, lambda c: pd.DataFrame(c).to_dict("records")])
@pytest.mark.parametrize("cell", [list, tuple, np.array])
def test_vectors_and_records_in_python(make, cell):
    table = ml.pipeline(make({"n": [*SPREAD["n"], 7], "e": [*map(cell, VECTORS), None]})).table
    assert columns_of(table) == {n: [*v, 7 if n == "n" else None] for n, v in SPREAD.items()}


def test_the_pairs_of_a_multiindex_are_labels():
    frame = pd.DataFrame({"a": [1.5, 2.5]}, index=pd.MultiIndex.from_tuples([(1, 2), (1, 3)]))
    assert ml.pipeline(frame).table.row_labels([0, 1]) == ["(1, 2)", "(1, 3)"]


def test_records_may_lack_a_key():
    table = ml.pipeline([{"a": 1.234, "b": "x"}, {"b": "y"}, {"a": 2, "c": 3}]).table
    assert columns_of(table) == {"a": [1.234, None, 2], "b": ["x", "y", None], "c": [None, None, 3]}


def test_an_embedding_gives_the_graph(read):
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    ring = np.c_[np.cos(angles), np.sin(angles)].round(3).tolist()
    frame = pd.DataFrame({"tokens": np.arange(60) * 37 % 61 * 9, "embedding": ring})
    assert ml.pipeline(read(frame.to_csv(index=False))).loops == 1


def test_what_only_resembles_vectors(read):
    table = read('a,b,c\n"[1, 2]","(0, 10]","(1,200)"\n"[1, 2, 3]","(10, 20]","(2,500.5)"\n')
    assert table.names == ("a", "b", "c")
    assert noted(table, "lists differ in length")


def test_abridged_vectors_are_a_question(read):
    text = "n,e\n1.5,[0.1 0.2 ... 0.8 0.9]\n2.5,[0.3 0.1 ... 0.2 0.4]\n"
    with pytest.raises(ChoiceNeededError, match="in place of most") as question:
        read(text)
    assert read(text, **question.value.choices["Go on without them"]).names == ("n", "e")


@pytest.mark.parametrize(
    ("first", "others", "expected"),
    [
        ([-99], [-98, -100, 50], -99),
        ([-99], [-98, 60, 50], None),
        ([-99], [-98, -100, 5000], None),
        ([-99] * 4, [-98, -100, 50], None),
    ],
    ids=["among its like", "beside another code", "on another scale", "again and again"],
)
def test_minus_99(read, first, others, expected):
    a = [*first, *range(30, 130, 9)]
    rows = zip(a, [*others, *range(5, 90, 2)], strict=False)
    assert read(as_lines([["a", "b"], *rows])).cells("a")[0] == expected


def test_a_blank_for_one_column(read):
    table = read("Age,b\n9,9\n30,2\n", blank="Age=9")
    assert columns_of(table) == {"Age": [None, 30], "b": [9, 2]}


BODY = (abs(noise(12, 2)) * 100).round(1)
GROUPS = np.split(BODY, [3, 8])


def grouped(label, summary=np.sum, above=False):
    rows = [["region", "a", "b"]]
    for name, group in zip(["north", "south", "west"], GROUPS, strict=True):
        own, total = (
            [[name, *row] for row in group],
            [label.format(name), *summary(group, 0).round(1)],
        )
        rows += [total, *own] if above else [*own, total]
    return as_lines(rows)


@pytest.mark.parametrize("grand", ["", "Grand Total", "alle"])
@pytest.mark.parametrize("label", ["Subtotal", "{} Total", "Total", "Zwischensumme", "", "小计"])
def test_subtotals_are_skipped(read, label, grand):
    table = read(grouped(label) + as_lines([[grand, *BODY.sum(0).round(1)]] * bool(grand)))
    np.testing.assert_array_equal(table.values[:, 1:], BODY)
    assert noted(table, "3 rows of subtotals", "line 5")


@pytest.mark.parametrize(
    "text", [grouped("{} Average", np.mean), grouped("{}", above=True)], ids=["means", "pivot"]
)
def test_other_summaries_of_groups(read, text):
    np.testing.assert_array_equal(read(text).values[:, 1:], BODY)
    assert len(read(text, keep_subtotals=True)) == 15


def test_a_subtotal_that_sums_nothing_up_is_a_row(read):
    rows = [[["subtotal", "total", "partial"][n % 3], *row] for n, row in enumerate(BODY)]
    assert len(read(as_lines([["gastrectomy", "a", "b"], *rows]))) == 12


def workbook(fill, **options):
    held = io.BytesIO()
    with xlsxwriter.Workbook(held, options) as book:
        fill(book)
    return held.getvalue()


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize(
    ("shown", "seconds"),
    [
        ("[h]:mm:ss", [90, 100_000, 7_000_000]),
        ("hh:mm", [0, 30_600, 86_340]),
        ("mm:ss.0", [1.5, 75]),
    ],
)
def test_a_workbooks_durations_are_seconds(read, shown, seconds, date_1904):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["lap", "day"])
        for row, value in enumerate(seconds, 1):
            sheet.write_number(row, 0, value / 86_400, book.add_format({"num_format": shown}))
            sheet.write(row, 1, datetime.date(2020, 1, row), book.add_format({"num_format": 14}))

    table = read(workbook(fill, date_1904=date_1904))
    assert (table.cells("lap"), kinds_of(table)) == (seconds, {"lap": "number", "day": "date"})


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0:01:30", "27:46:40", "NA"], [90, 100_000, None]),
        (["8:30 AM", "12:00 AM", "1:15 PM"], [30_600, 0, 47_700]),
        (["01:15.5", "00:02.0"], [75.5, 2]),
        (["0 days 01:00:00", "2 days 00:00:01"], [3600, 172_801]),
        (["1:10", "1:20"], ["1:10", "1:20"]),
    ],
)
def test_times_as_text(read, cells, expected):
    assert read(as_lines([["lap", "b"], *([cell, 1.5] for cell in cells)])).cells("lap") == expected


def test_a_coloured_blank_cell_far_away_is_no_part_of_the_sheet(read):
    def fill(book):
        sheet = book.add_worksheet()
        for number, row in enumerate([["a", "b"], *BODY]):
            sheet.write_row(number, 0, row)
        sheet.write_blank("XFD1048576", None, book.add_format({"bg_color": "red"}))

    np.testing.assert_array_equal(read(workbook(fill)).values, BODY)


@pytest.mark.parametrize("first", [[["a", "b"], ["03/04/2020", 1], ["05/06/2020", 2]], [[*"abcd"]]])
def test_a_question_about_a_sheet_offers_the_others(read, first):
    def fill(book):
        for name, rows in {"First": first, "Second": [["x"], [1.5], [2.5]]}.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)

    with pytest.raises(ChoiceNeededError, match="'First'") as question:
        read(workbook(fill), sheet="First")
    answer = question.value.choices["Read the sheet 'Second' instead"]
    assert read(workbook(fill), **answer).cells("x") == [1.5, 2.5]


def test_genes_that_are_spelled_like_money_are_a_header(read):
    table = read("GBP1,GBP2,GBP5,STAT1\n" + "".join(f"{n}.5,2.{n},3.25,{n}\n" for n in range(9)))
    assert (list(table.names), len(table)) == (["GBP1", "GBP2", "GBP5", "STAT1"], 9)
