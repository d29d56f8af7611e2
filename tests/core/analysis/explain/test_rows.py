import numpy as np
import pytest

from mapperlab.core.analysis.explain.named import MAX_GROUPS, group_masks, renamed, with_group
from mapperlab.core.analysis.explain.paging import sorted_rows
from mapperlab.core.analysis.explain.search import find_labels, rows_in_range
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.data.table import Column, Table
from support.comparisons import mask, rows, table_of

DAY = 86_400
TABLE = Table(
    (
        Column("sample", "id", ["s120", "S12", "Ng, Ana", "a.b", "Éa"]),
        Column("barcode", "id"),
        Column("site", "category", ["north", "East"]),
        Column("age", "number"),
        Column("seen", "date"),
    ),
    np.array(
        [
            [0, 900, 0, 40, 0],
            [1, 901, 1, np.nan, 1.5 * DAY],
            [2, 902, np.nan, 30, 2 * DAY],
            [3, 903, 0, 40, np.nan],
            [4, 904, 1, 50, 3 * DAY],
        ]
    ),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" s12 ", [1]),
        ("s1", [0, 1]),
        ("ng, ana", [2]),
        ("s120, éa", [0, 4]),
        (".", [3]),
        ("903", [3]),
        ("east", [1, 4]),
        ("row 2", [2]),
    ],
)
def test_search(text, expected):
    assert rows(find_labels(TABLE, text).rows) == expected


def test_rows_without_labels_are_found_by_their_number_in_the_whole_table():
    assert rows(find_labels(table_of(x=range(10)).take([4, 7]), "7").rows) == [1]


@pytest.mark.parametrize("text", ["zz", " , ", "(", "²"])
def test_a_failed_search_says_so(text):
    with pytest.raises(SettingError, match="label"):
        find_labels(TABLE, text)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        (("age", 30, "40"), [0, 2, 3]),
        (("age", "", None), [0, 2, 3, 4]),
        (("age", None, 0), []),
        (("seen", None, "1970-01-02"), [0, 1]),
        (("seen", "1970-01-02 13:00", None), [2, 4]),
    ],
)
def test_ranges(limits, expected):
    assert rows(rows_in_range(TABLE, *limits)) == expected


@pytest.mark.parametrize(
    ("limits", "message"),
    [(("age", 5, 1), "after its end"), (("age", "old"), "a number"), (("site", 0), "holds words")],
)
def test_bad_ranges(limits, message):
    with pytest.raises(SettingError, match=message):
        rows_in_range(TABLE, *limits)


@pytest.mark.parametrize(
    ("name", "descending", "expected"),
    [
        ("age", False, [2, 0, 3, 4, 1]),
        ("age", True, [4, 0, 3, 2, 1]),
        ("site", False, [1, 4, 0, 3, 2]),
        ("site", True, [0, 3, 1, 4, 2]),
    ],
)
def test_sorting_keeps_ties_in_order_and_blanks_last(name, descending, expected):
    assert sorted_rows(TABLE, name, descending).tolist() == expected


def test_numbers_within_labels_sort_as_numbers():
    assert sorted_rows(table_of(label=["S10", "s2", "r30"]), "label").tolist() == [2, 1, 0]


def test_a_group_means_the_same_rows_in_a_part_of_the_table():
    whole = table_of(x=range(30))
    part = whole.take([2, 5, 20, 29])
    groups = with_group([], "early", whole, mask(30, range(6)))
    groups = with_group(groups, "", part, mask(4, [1, 2]))
    in_whole, in_part = (group_masks(groups, table) for table in (whole, part))
    assert (rows(in_whole["early"]), rows(in_part["early"])) == (list(range(6)), [0, 1])
    assert (rows(in_whole["Group 1"]), rows(in_part["Group 1"])) == ([5, 20], [1, 2])


def test_groups_are_renamed_but_never_overwritten():
    groups = with_group(with_group([], "a", TABLE, mask(5, [0])), "b", TABLE, mask(5, [1]))
    assert list(group_masks(renamed(groups, "a", " c "), TABLE)) == ["c", "b"]
    with pytest.raises(SettingError, match="already a group named 'b'"):
        renamed(groups, "a", "b")
    with pytest.raises(SettingError, match="already a group named 'a'"):
        with_group(groups, "a", TABLE, mask(5, [2]))
    with pytest.raises(SettingError, match="Select some rows"):
        with_group(groups, "c", TABLE, mask(5, []))
    with pytest.raises(LimitError, match="delete one"):
        with_group(groups * MAX_GROUPS, "c", TABLE, mask(5, [2]))
