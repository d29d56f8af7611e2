import json

import numpy as np
import pytest

from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.frames import as_table
from mapperlab.core.data.names import compact_names, expand_names
from mapperlab.core.data.table import Column, Table
from mapperlab.core.service.reading_report import inspect_table
from mapperlab.core.service.reading_text import report_text


def named(*names):
    return Table(tuple(Column(name, "number") for name in names), np.zeros((2, len(names))))


def test_a_sub_table_of_a_sub_table_leads_back():
    table = as_table(np.arange(10.0)).take([2, 4, 6, 8]).take([1, 3])
    assert table.source_rows([0, 1]).tolist() == [4, 8]
    assert table.row_labels([1]) == ["row 8"]
    assert table.cells("column1") == [4, 8]


def test_a_sub_table_keeps_its_whole_triangles():
    mesh = np.array([[0, 1, 2], [1, 2, 3]], np.int32)
    table = Table((Column("x", "number"),), np.zeros((4, 1)), mesh=mesh)
    assert table.take([1, 2, 3]).mesh.tolist() == [[0, 1, 2]]


def test_runs_of_names():
    table = named(*"abcdefghij")
    assert compact_names(table, "jabcdefh") == ("j", "a..f", "h")
    assert expand_names(table, ["j", "a..f", "h", "b"]) == tuple("jabcdefh")
    with pytest.raises(SettingError, match="swap"):
        expand_names(table, ["f..a"])
    with pytest.raises(SettingError, match="no column named 'k'"):
        expand_names(table, ["a..k"])


@pytest.mark.parametrize(
    "names", [["x..1.", *"bcde", ".y"], [*"abcdef", "a..f"], ["a", "a.", *"cde", ".b", "b"]]
)
def test_names_with_dots_survive_a_run(names):
    table = named(*names)
    assert expand_names(table, compact_names(table, names[:6])) == tuple(names[:6])


def test_the_report(read):
    report = inspect_table(read("id,\x1b[2Jmass,side\n7,1.5,a\n8,,b\n9,2.5,a\n"))
    columns = json.loads(json.dumps(report, allow_nan=False))["columns"]
    assert [column.pop("left_out") for column in columns] == [None] * 3
    assert columns == [
        {"name": "id", "kind": "id", "missing": 0, "mean": 8, "used": False},
        {"name": "\x1b[2Jmass", "kind": "number", "missing": 1, "mean": 2, "used": True},
        {"name": "side", "kind": "category", "missing": 0, "mean": None, "used": False},
    ]
    assert "1 of 3 rows have a missing value" in report_text(report)
    assert "\x1b" not in report_text(report)


def test_the_report_says_why_a_column_is_left_out(read):
    report = inspect_table(read("mass,outcome\n1.5,0.2\n2.5,0.7\n"))
    assert [column["left_out"] for column in report["columns"]] == [None, "likely outcome"]
    assert "no: likely outcome" in report_text(report)


def test_a_table_remembers_the_overrides_it_was_read_with(read):
    text = "title\na,b\n1,99\n2,3\n4,5\n"
    table = read(text, blank="99", skip_rows=1)
    stored = type(table).from_record(table.take([0, 2]).to_record())
    assert stored.overrides == {"blank": ["99"], "skip_rows": 1}
    assert read(text).overrides == {}
