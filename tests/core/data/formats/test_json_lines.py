import json

import pytest

from mapperlab.core.base.errors import TableError
from support.tables import columns_of


def test_nested_keys_and_vectors(read):
    text = '{"a": 1, "at": {"town": "Köln"}, "v": [1, 2.5]}\n\n{"v": [3, 4], "a": 2.5}\n'
    assert columns_of(read(text)) == {
        "a": [1, 2.5],
        "at.town": ["Köln", None],
        "v1": [1, 3],
        "v2": [2.5, 4],
    }


def test_a_late_key_and_a_late_decimal_are_kept(read):
    table = read('{"a": 1}\n' * 500 + '{"a": 1.5, "b": 2.5}\n')
    assert table.values[-1].tolist() == [1.5, 2.5]


def test_a_file_cut_short(read):
    with pytest.raises(TableError, match="JSON lines file is truncated or damaged"):
        read('{"a": 1}\n{"a": 2}\n{"a": ')


def test_a_list_of_rows_is_read_like_lines(read):
    rows = [{"a": 1, "at": {"town": "Köln"}}] * 200 + [{"a": 1.5, "b": 2.5}, {"a": None}]
    lines = "\n".join(map(json.dumps, rows))
    assert columns_of(read(json.dumps(rows, indent=2))) == columns_of(read(lines))
    with pytest.raises(TableError, match="JSON file is truncated or damaged"):
        read(json.dumps(rows)[:-9])


def test_what_python_writes_for_a_blank_is_missing(read):
    rows = [{"a": a, "b": 'say "NaN" \\'} for a in (1.5, float("nan"), -float("inf"))]
    for text in (json.dumps(rows), "\n".join(map(json.dumps, rows))):
        assert columns_of(read(text)) == {"a": [1.5, None, None], "b": [rows[0]["b"]] * 3}


@pytest.mark.parametrize("first", ["// exported", "```json"])
def test_json_below_another_line_is_not_taken_for_delimited_text(read, first):
    with pytest.raises(TableError, match="JSON below a comment"):
        read(first + '\n{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n')
