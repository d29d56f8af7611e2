import gzip
import io
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from mapperlab.core.base.errors import TableError
from mapperlab.core.data import limits
from support.tables import as_lines, noise

TEXT = as_lines([["a", "b"], *noise(300, 2)]).encode()


def written(write):
    held = io.BytesIO()
    write(held)
    return held.getvalue()


def far_apart(held):
    with xlsxwriter.Workbook(held) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("CZ1048576", 1)


def npy_header(held):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12, 3)}
    np.lib.format.write_array_header_1_0(held, header)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\r\n", "is empty"),
        (b"a,b,c\n", "header but no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        (b"RIFF\x24\0\0\0WEBPVP8 ", "neither text nor"),
        (b'{"a": [1]}', "JSON"),
        (np.random.default_rng(0).bytes(5000), "neither text nor"),
        (gzip.compress(TEXT)[:-200], "truncated"),
        (written(far_apart)[:-200], "truncated"),
        (written(pl.DataFrame(noise(9, 2)).write_parquet)[:-20], "truncated"),
        (written(lambda held: np.save(held, noise(9, 2)))[:-8], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_clear_message(read, content, message):
    with pytest.raises(TableError, match=message):
        read(content)


def test_the_limits_are_above_real_use():
    assert limits.MAX_BYTES >= 2**30
    assert limits.MAX_ROWS >= 5_000_000
    assert limits.MAX_COLUMNS >= 50_000


def test_fifty_thousand_columns(read):
    numbers = noise(3, 50_000)
    table = read(as_lines([[f"g{n}" for n in range(50_000)], *numbers.tolist()]))
    np.testing.assert_array_equal(table.values, numbers)


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)


def packed(piece, times):
    """Members of a gzip file may be joined, so a huge one costs no time to make."""
    return lambda path: path.write_bytes(gzip.compress(piece) * times)


def holding(make):
    return lambda path: path.write_bytes(make())


TOO_LARGE = {
    "has more than the limit of 2 GB": sparse_file,
    "unpacks to more than the limit of 2 GB": packed((b"x" * 9999 + b"\n") * 1000, 300),
    "10,000,000 rows": packed(b"1,2\n" * 10**6, 2000),
    "10,000,000 rows. Use": holding(lambda: b"a\n" + b"1\n" * 11_000_000),
    "10,000,000 rows. Use a": holding(lambda: written(npy_header)),
    "100,000 columns": holding(lambda: (b"1," * 150_000 + b"1\n") * 3),
    "500,000,000 cells": holding(lambda: (b"1," * 9_999 + b"1\n") * 20 + b"1\n" * 10**6),
    "line is longer": packed(b"x" * 10**7, 1000),
    "131,072 characters": holding(lambda: TEXT + b"1," + b"x" * 200_000 + b"\n"),
    "131,072 characters. Shorten": holding(lambda: TEXT * 9 + b"1," + b"x" * 200_000 + b"\n"),
    "sheet spans": holding(lambda: written(far_apart)),
}
UNDER_CAPS = """
import resource, sys
from mapperlab.core.base.errors import LimitError
from mapperlab.core.data.read import read_table

resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except LimitError as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps on memory and time")
def test_refusals_name_the_limit_under_caps_on_memory_and_time(tmp_path):
    paths = [tmp_path / str(number) for number in range(len(TOO_LARGE))]
    for make, path in zip(TOO_LARGE.values(), paths, strict=True):
        make(path)
    # Each thread's stack counts towards the cap.
    few_threads = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", UNDER_CAPS, *paths]
    refusals = subprocess.check_output(command, text=True, env=few_threads).splitlines()
    for named, refusal in zip(TOO_LARGE, refusals, strict=True):
        assert named in refusal
