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
