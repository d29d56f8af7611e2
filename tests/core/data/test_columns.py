import numpy as np
import pytest

from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from support.tables import as_lines, kinds_of, noise, noted


@pytest.fixture
def column(read):
    """Reads `cells`, parted by |, as a column beside some plain words."""

    def column(cells, name="v", separator="\t", **options):
        rows = [["ab"[n % 2], f'"{cell}"'] for n, cell in enumerate(cells.split("|"))]
        return read(as_lines([["side", name], *rows], separator), **options)

    return column


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("1,234.5|12|1,000", [1234.5, 12, 1000]),
        ("1.234,5|12|1.000", [1234.5, 12, 1000]),
        ("2,192,098|983,727", [2192098, 983727]),
        ("2.192.098|983.727", [2192098, 983727]),
        ("1 234,5|1\xa0000|2\u202f000", [1234.5, 1000, 2000]),
        ("1'234.5|12’000", [1234.5, 12000]),
        ("12,34,567|1,000", [1234567, 1000]),
        ("0,125|1,234", [0.125, 1.234]),
        ("1.234|5.678", [1.234, 5.678]),
        ("+13%|-2.5 %|7%", [13, -2.5, 7]),
        ("$1,200.50|-$3|$-4|($5)|6", [1200.5, -3, -4, -5, 6]),
        ("12,50 €|3 €", [12.5, 3]),
        ("62,-|1.200,-|7,50|-3,--", [62, 1200, 7.5, -3]),
        ("62.– CHF|1'200.-|7.50 CHF", [62, 1200, 7.5]),
        ("1E1|1E2|2.5E3", [10, 100, 2500]),
        ("1E3|1E4|1E5", [1000, 10_000, 100_000]),
        ("1.5|.a|.b|.z|2", [1.5, None, None, None, 2]),
        ("Undetermined|22.5|Undetermined|24.25|31.5", [None, 22.5, None, 24.25, 31.5]),
        ("5 kg|7.5 kg|8kg", [5, 7.5, 8]),
        ("−1.5|17-|(3)|４２", [-1.5, -17, -3, 42]),
        ("1e3|1,5E-2|2.5D+02|-.5|5.", [1000, 0.015, 250, -0.5, 5]),
        ("1.5|NA|n/a|NaN|null|-|.|?|#DIV/0!|None| |2", [1.5, *[None] * 10, 2]),
        ("1.5|inf|-Infinity|2", [1.5, None, None, 2]),
        ("007|045|120", [7, 45, 120]),
    ],
)
def test_spellings_of_numbers(column, cells, numbers):
    table = column(cells)
    assert (table.column("v").kind, table.cells("v")) == ("number", numbers)


@pytest.mark.parametrize(
    "odd", ["30 lb", "3 km", "1.2k", "5%", "12..5", "1,2,3", "(4", "about 3", "10²", "9¹ kg"]
)
def test_a_cell_on_another_scale_is_not_read_as_its_digits(column, odd):
    table = column(f"5 kg|6 kg|7 kg|8 kg|{odd}")
    assert table.cells("v") == [5, 6, 7, 8, None]
    assert noted(table, repr(odd), "line 6")


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        ("5 kg|6 kg|7 kg|300 g", 0.3),
        ("5.5 kg|6 kg|7 kg|1,200 g", 1.2),
        ("5 kg|6 kg|7 kg|<10 g", 0.01),
        ("170 cm|165 cm|181 cm|1.75 m", 175),
        ("90 mg/dL|85 mg/dL|99 mg/dl|1.25 g/L", 125),
        ("5 mg|6 mg|7 mg|250 µg", 0.25),
        ("5 in|6 in|7 in|3 min", None),
        ("5 mg/dL|6 mg/dL|7 mg/dL|3 mmol/L", None),
    ],
)
def test_a_metric_unit_is_converted_to_the_columns_own(column, cells, last):
    assert column(cells).cells("v")[-1] == last


@pytest.mark.parametrize(("unit", "bare"), [("%", "0.24"), ("K", "160"), (" bn", "900")])
def test_a_bare_number_among_percentages_or_thousands_is_on_another_scale(column, unit, bare):
    table = column(f"5{unit}|6{unit}|7{unit}|8{unit}|0|{bare}")
    assert table.cells("v") == [5, 6, 7, 8, 0, None]
    assert noted(table, repr(bare), "line 7")


def test_numbers_that_are_read_as_words_are_pointed_out(column):
    table = column("8.26 p|63.79|32.08|11.31 p|5.5|7.25 e|1.75")
    assert table.column("v").kind == "text"
    assert noted(table, "'v' is read as words", "3 of its cells", "'8.26 p'")


def test_placeholders(column):
    assert column("3|4|-999|5|6|7").cells("v")[2] is None
    assert column("3|4|-999|5|6|7", kind="v=number").cells("v")[2] == -999
    assert column("300|-400|-999|5|6|7").cells("v")[2] == -999
    assert column("1|99|refused|2", blank=["99", "Refused"]).cells("v") == [1, None, None, 2]


@pytest.mark.parametrize(
    ("cells", "separator", "point", "comma"),
    [
        ("1,234|12", ",", 1234, 1.234),
        ("1,234|5,678", ";", 1234, 1.234),
        ("1.234|5.678", ";", 1.234, 1234),
        ("1.234|987", "\t", 1.234, 1234),
    ],
)
def test_an_ambiguous_mark_is_a_question(column, cells, separator, point, comma):
    with pytest.raises(ChoiceNeededError, match="column 'v', line 2") as question:
        column(cells, separator=separator)
    answers = question.value.choices.values()
    assert [column(cells, separator=separator, **a).cells("v")[0] for a in answers] == [
        point,
        comma,
    ]


def test_another_column_settles_the_mark(read):
    assert read("a;b\n1.234;0,5\n12;3\n").cells("a") == [1234, 12]
    assert read('a,b\n"1,234",0.5\n12,3\n').cells("a") == [1234, 12]


def test_several_answers_in_a_cell_are_no_decimal_comma(read):
    text = 'ticked,mass\n1,0.5\n"1,2",1.5\n"2,3",2.5\n'
    assert read(text).cells("ticked") == ["1", "1,2", "2,3"]
    assert read(text, kind="ticked=number").cells("ticked") == [1, 1.2, 2.3]


def test_the_mark_may_show_only_far_down(read):
    table = read("a;b\n" + "1.250;7\n" * 900 + "2;0,5\n")
    assert table.cells("a", [0, 900]) == [1250, 2]


@pytest.mark.parametrize(
    "cells",
    [
        "2020-03-04|2021-12-25",
        "2020/3/4|2021/12/25",
        "04/03/2020|25/12/2021",
        "3/4/2020|12/25/2021",
        "3/4/20|12/25/21",
        "04.03.2020|25.12.2021",
        "04-03-2020|25-12-2021",
        "4 Mar 2020|25 December 2021",
        "04-Mar-20|25-Dec-21",
        "04MAR2020|25DEC2021",
        "04MAR2020:00:00:00|25DEC2021:00:00:00",
        "2020/03/04 1:00:00 AM GMT+1|2021/12/25 5:30:00 AM GMT+5:30",
        "March 4th, 2020|Sat, Dec. 25, 2021",
        "2020-03-04T00:00:00Z|2021-12-25T05:30:00+05:30",
        "3/4/2020 12:00 AM|12/25/2021 12:00:00 am",
        "20200304|20211225",
        "43894|44555",
        "1583280000|1640390400",
        "1583280000000|1640390400000",
    ],
)
def test_spellings_of_dates(column, cells):
    table = column(cells + "|NA", name="date")
    assert table.column("date").kind == "date"
    assert table.cells("date") == ["2020-03-04", "2021-12-25", None]


def test_times_of_day(column):
    cells = column("2020-03-04 1:05 PM|2020-03-04T23:59:59.5-0100|1969-07-20 20:17").cells("v")
    assert cells == ["2020-03-04 13:05:00", "2020-03-05 00:59:59.500000", "1969-07-20 20:17:00"]


@pytest.mark.parametrize(
    "years",
    [
        [1945, 1968, 1999, 2029],
        [1924, 1935, 1950, 1968, 1985, 2001],
        [1998, 2015, 2035],
        [1995, 2010, 2025, 2035, 2045],
        [2031, 2035],
    ],
)
def test_years_of_two_digits_leave_the_future_if_that_brings_them_closer(column, years):
    table = column("|".join(f"25/12/{year % 100:02}" for year in years) + "|25/12/2060")
    assert [int(day[:4]) for day in table.cells("v")] == [*years, 2060]
    assert noted(table, "two digits", f"{years[0]} to 2060")


def test_an_ambiguous_date_is_a_question(column):
    cells = "01/01/2020|03/04/2020"
    with pytest.raises(ChoiceNeededError, match="'03/04/2020' in column 'v', line 3") as question:
        column(cells)
    readings = [column(cells, **answer).cells("v")[1] for answer in question.value.choices.values()]
    assert readings == ["2020-04-03", "2020-03-04", "03/04/2020"]


def test_another_column_settles_the_order(read):
    table = read(
        "born,start,end\n2001-02-03,03/04/2020,25/04/2020\n2002-02-03,05/06/2020,07/06/2020\n"
    )
    assert table.cells("start") == ["2020-04-03", "2020-06-05"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ("1-105|1-105|18-429", "category"),
        ("2001-02|2002-03|2002-03", "category"),
        ("1.2.10|1.2.10|1.3.11", "category"),
        ("<18|18-25|18-25|>65", "category"),
        ("|".join(["1", "2", "3", "4", "5", "X"] * 4), "category"),
        ("1st|2nd|3rd|1st", "category"),
        ("none|low|none|high", "category"),
        ("NA|EU|AS|AF|NA", "category"),
        ("+|-|+|-", "category"),
        ("a long remark|another one|a third", "text"),
        ("S01|S02|S03", "id"),
        ("1234567890123456789|1234567890123456788", "id"),
    ],
)
def test_words_are_kept_as_written(column, cells, kind):
    table = column(cells)
    assert (table.column("v").kind, table.cells("v")) == (kind, cells.split("|"))


ROW_E = [f"{plate}E{number}" for plate in range(1, 45) for number in range(1, 13)]


@pytest.mark.parametrize(
    ("name", "wells"),
    [
        ("clone", ["1A1", "1E1", "2B10", "2E10"]),
        ("clone", [*ROW_E[:12], "2B10"]),
        ("clone", [*ROW_E, "2B10"]),
        ("Well", ROW_E),
    ],
)
def test_a_well_in_row_e_is_no_power_of_ten(read, name, wells):
    table = read(as_lines([["density", name], *([n / 7, well] for n, well in enumerate(wells))]))
    assert table.cells(name) == wells


def test_wells_become_the_header_of_a_transposed_table(read):
    table = read("clone,a,b\n1D1,0.5,2.5\n1E1,1.5,3.5\n1F1,4.5,0.5\n", transpose=True)
    assert table.names[1:] == ("1D1", "1E1", "1F1")


def test_postal_codes_keep_their_zeros(column):
    assert column("08123|10001", name="zip").cells("zip") == ["08123", "10001"]


def test_levels_that_nearly_match_are_pointed_out(column):
    assert noted(column("control|Control|control|treated"), "'Control', 'control'")


def test_row_numbers_and_identifiers(read):
    names = ["", "Patient", "SampleID", "n", "x", "year", "body mass index", "copy number", "mid"]
    rows = [
        [n * 3, n + 1, 900 - n // 2, n, n, 1990 + n, 20 + n % 7, n % 5, n * 7 % 13]
        for n in range(30)
    ]
    kinds = list(kinds_of(read(as_lines([names, *rows]))).values())
    assert kinds == ["id"] * 4 + ["number"] * 5


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["ID_score", "id_count", "ID errors", "id_total", "ID50", "calls per phone"], "number"),
        (["id_patient", "ID_REF", "id_cliente", "id2", "id_x", "user_id.y", "score_id"], "id"),
    ],
)
def test_a_name_with_id_in_it_may_be_a_measurement(read, names, kind):
    rows = np.random.default_rng(0).integers(0, 40, (30, len(names))).tolist()
    assert kinds_of(read(as_lines([names, *rows]))) == dict.fromkeys(names, kind)


def test_a_count_from_one_under_id_is_an_identifier_whatever_it_counts(read):
    rows = ([*row, n] for n, row in enumerate(noise(12, 2), 1))
    assert kinds_of(read(as_lines([["a", "b", "id_point"], *rows])))["id_point"] == "id"


def test_the_axis_of_a_curve_is_no_row_number(read):
    table = read("a,b\n" + as_lines([n, n * n] for n in range(10)))
    assert kinds_of(table) == {"a": "number", "b": "number"}


def test_a_gene_named_like_an_identifier_is_a_gene(read):
    names = ["sample", "A1BG", "ID2", "ZIP4", *(f"G{n}" for n in range(60))]
    counts = (abs(noise(25, 63)) * 100).astype(int).tolist()
    table = read(as_lines([names, *([f"s{n}", *row] for n, row in enumerate(counts))]))
    assert [c.name for c in table.columns if c.kind == "id"] == ["sample"]


def test_kinds_can_be_chosen(read):
    text = "id,dose,year,note\n1,10,1999,4\n2,2,2001,no\n3,10,2003,nope\n"
    table = read(text, kind=["id=number", "dose=category", "year=date", "note=number"])
    assert list(kinds_of(table).values()) == ["number", "category", "date", "number"]
    assert table.column("dose").levels == ("2", "10")
    assert table.cells("year")[0] == "1999-01-01"
    assert table.cells("note") == [4, None, None]


@pytest.mark.parametrize(
    ("kind", "message"),
    [("side=number", "no numbers"), ("side=date", "no dates"), ("w=id", "'w'"), ("v", "KIND")],
)
def test_a_kind_that_cannot_be(column, kind, message):
    with pytest.raises(SettingError, match=message):
        column("1|2", kind=kind)


def test_na_is_a_blank_among_numbers_and_a_code_among_codes(read):
    table = read("land,size\nNA,1.5\nDE,NA\nFR,2.5\nUS,4\n")
    assert (table.cells("land")[0], table.cells("size")[1]) == ("NA", None)
