import datetime
import io
import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import xlsxwriter

from mapperlab.core.base.errors import ChoiceNeededError, SettingError, TableError
from mapperlab.core.data.frames import as_table
from mapperlab.core.data.read import read_table
from support.tables import columns_of, kinds_of, noise, noted

DAYS = [datetime.datetime(2020, 3, 4), datetime.datetime(2021, 12, 25, 6, 30), None]
COLUMNS = {"mass": [1.234567890123e-12, 1.234, None], "side": ["a", "b", "a"], "day": DAYS}
CELLS = COLUMNS | {"day": ["2020-03-04", "2021-12-25 06:30:00", None]}


def saved(write):
    held = io.BytesIO()
    write(held)
    return held.getvalue()


def workbook(**sheets):
    def write(held):
        with xlsxwriter.Workbook(held, {"default_date_format": "dd/mm/yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 1, row)

    return saved(write)


ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_frames(make):
    table = as_table(make(COLUMNS))
    assert columns_of(table) == CELLS
    assert kinds_of(table) == {"mass": "number", "side": "category", "day": "date"}


def test_parquet(read):
    assert columns_of(read(saved(pl.DataFrame(COLUMNS).write_parquet))) == CELLS


FLIP_EACH_BYTE = """
import pathlib, sys
from mapperlab import read_table
from mapperlab.core.base.errors import MapperLabError
whole = (path := pathlib.Path(sys.argv[1])).read_bytes()
for at in range(5, len(whole) - 8):
    path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    try:
        read_table(path)
    except MapperLabError as refusal:
        print(refusal)
"""


def test_a_damaged_parquet_file_neither_prints_a_panic_nor_ends_the_program(tmp_path):
    frame = pl.DataFrame({"a": [0.5, 1.5, 4.0], "b": ["x", "y", "x"]})
    frame.write_parquet(path := tmp_path / "a.parquet", compression="uncompressed")
    ran = subprocess.run([sys.executable, "-c", FLIP_EACH_BYTE, path], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"The Parquet file is truncated or damaged" in ran.stdout


def test_a_workbook_keeps_every_digit_and_its_row_numbers(read):
    table = read(workbook(Data=[[], ["Results"], [], *ROWS]))
    assert columns_of(table) == CELLS
    assert table.lines.tolist() == [5, 6, 7]


def test_stored_and_typed_numbers_in_one_column(read):
    rows = [["a", "b"], [1.234, "1.500"], ["2,5", "12"], [7, "2.250,5"], [1e-12, "3"]]
    assert columns_of(read(workbook(Data=rows))) == {
        "a": [1.234, 2.5, 7, 1e-12],
        "b": [1500, 12, 2250.5, 3],
    }


def test_digits_typed_as_text_in_a_workbook_may_group_thousands(read):
    data = workbook(Data=[["a", "b"], ["50.656", 1.234], ["7.125", 2.345], [987, 3.456]])
    with pytest.raises(ChoiceNeededError, match=r"'50\.656' in column 'a', line 2") as question:
        read(data)
    tables = [read(data, **answer) for answer in question.value.choices.values()]
    assert [table.values[0].tolist() for table in tables] == [[50.656, 1.234], [50656, 1.234]]


def test_the_sheet_is_the_first_table_or_the_chosen_one(read):
    data = workbook(Notes=[["Read me"]], Data=ROWS, More=[["q"], [1.5], [2.5]])
    assert columns_of(read(data)) == CELLS
    assert noted(read(data), "'Data'", "'More'")
    assert read(data, sheet="More").cells("q") == read(data, sheet="3").cells("q") == [1.5, 2.5]
    with pytest.raises(SettingError, match="'Notes', 'Data', 'More'"):
        read(data, sheet="Less")


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "i2", "bool"])
def test_npy(read, dtype):
    array = np.asfortranarray((noise(6, 3) * 3).astype(dtype))
    np.testing.assert_array_equal(read(saved(lambda held: np.save(held, array))).values, array)


def test_a_pickle_inside_npy_is_never_loaded(read):
    with pytest.raises(TableError, match="pickle"):
        read(saved(lambda held: np.save(held, np.array([{"a": 1}, None]))))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["a,b\n1,5\n3,9\n"], daemon=True).start()
    assert read_table(pipe).values.tolist() == [[1, 5], [3, 9]]


def test_the_types_of_pandas():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 7], "Int64"),
            "grade": pd.Categorical([1, 2, 3]),
            "flag": [True, False, True],
            "when": pd.to_datetime(["2020-03-04 01:00"] * 3).tz_localize("Europe/Paris"),
            "wait": pd.to_timedelta([1, 2, 90], unit="s"),
            "e": list(np.eye(3)[:, :2]),
        },
        index=["p", "q", "r"],
    )
    assert columns_of(as_table(frame)) == {
        "column1": ["p", "q", "r"],
        "count": [1, None, 7],
        "grade": ["1", "2", "3"],
        "flag": ["true", "false", "true"],
        "when": ["2020-03-04"] * 3,
        "wait": [1, 2, 90],
        "e1": [1, 0, 0],
        "e2": [0, 1, 0],
    }


@pytest.mark.parametrize("index", [[7, 3, 9], [0.5, 1.5, 2.5], pd.Index([4, 2, 8], name="mass")])
def test_an_index_labels_the_rows(index):
    table = as_table(pd.DataFrame({"a": [1.5, 2.5, 0.5]}, index=index))
    assert table.row_labels([0, 1, 2]) == [str(label) for label in index]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([1, 2], [[1], [2]]),
        ([[1, None], [np.inf, 4]], [[1, np.nan], [np.nan, 4]]),
        (np.ma.masked_equal([[1, 2], [3, 4]], 2), [[1, np.nan], [3, 4]]),
        (scipy.sparse.eye_array(2), [[1, 0], [0, 1]]),
        ([["a", 1.5], ["b", 2.5], ["a", 3]], [[0, 1.5], [1, 2.5], [0, 3]]),
        (np.array([(1.5, 2), (3.5, 7)], [("p", "f8"), ("q", "i4")]), [[1.5, 2], [3.5, 7]]),
    ],
)
def test_arrays_and_lists(data, expected):
    np.testing.assert_array_equal(as_table(data).values, expected)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "empty"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2], "b": [3]}, "differ in length"),
        (np.zeros((2, 2, 2)), r"\(2, 2, 2\)"),
        (np.ones((2, 2), complex), "complex"),
        (None, "NoneType"),
        (pd.DataFrame(), "empty"),
    ],
)
def test_what_is_no_table(data, message):
    with pytest.raises(TableError, match=message):
        as_table(data)


def test_an_array_does_without_polars():
    code = (
        "import sys; from mapperlab.core.data.frames import as_table;"
        "import mapperlab.core.geometry.points.build;"
        "as_table([[1.0, 2.0]]); print('polars' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
