"""Seeded: random tables in random dialects read back equal; damaged ones are refused cleanly."""

import csv
import datetime
import gzip
import io
import os
import random

import numpy as np
import polars as pl
import pytest

from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.records import from_bytes, to_bytes
from mapperlab.core.data.table import Table
from mapperlab.core.service.reading_report import inspect_table
from support.tables import columns_of

ROUNDS = int(os.environ.get("MAPPERLAB_TEST_ROUNDS", "150"))
WORDS = [
    "alpha",
    "Zoë",
    "été – hiver",
    "a,b",
    "x;y",
    "p|q",
    'say "hi"',
    "two\nlines",
    "it's",
    "5 µ or so",
]
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]


def random_file(seed):
    """The bytes of a file and its true cells. Its last row settles every ambiguity."""
    dice = random.Random(seed)
    separator = dice.choice(",;\t| ")
    marks = str.maketrans(",.", ".,") if dice.random() < 0.4 else {}
    blank = dice.choice(["NA", "n/a", "NaN", "NULL"] + [""] * 3 * (separator != " "))
    date_form, count = dice.choice(DATE_FORMS), dice.choice([3, 8, 40, 450])

    def numbers():
        form = dice.choice(
            ["{:.2f}", "{:.3f}", "{:,.1f}", "{:.4e}", "{:.0f}", "{:,.0f}", "{:.1f}%", "€{:,.2f}"]
        )
        size = 10 ** dice.randrange(7)
        texts = [form.format(dice.gauss(0, size)) for _ in range(count - 1)] + ["0.5"]
        texts[-1] += "%" * form.endswith("%")
        return [(t.translate(marks), float(t.strip("€%").replace(",", ""))) for t in texts]

    def words():
        return [(word, word) for word in dice.choices(WORDS, k=count)]

    def dates():
        last = datetime.date(2021, 12, 25)
        days = [last - datetime.timedelta(dice.randrange(9000)) for _ in range(count - 1)]
        return [(day.strftime(date_form), day.isoformat()) for day in [*days, last]]

    makers = [numbers, *dice.choices([numbers, numbers, words, dates], k=dice.randrange(1, 7))]
    dice.shuffle(makers)
    columns = [make() for make in makers]
    for column in columns[1:]:
        for row in dice.sample(range(count - 1), dice.randrange(1 + count // 8)):
            column[row] = (blank, None)
    has_header = dice.random() < 0.8
    stems = ["mass", "größe", "a, b", "PM2.5 (µg)"] if has_header else ["column"]
    names = [f"{dice.choice(stems)}{n + 1}" for n in range(len(columns))]

    line_end = dice.choice(["\n", "\r\n", "\r"])
    text = io.StringIO(newline="")
    titles = ["Results of the survey\n\n", "# made at 12:30, by hand\n"]
    # Between spaces, a title over no header cannot be told from one.
    text.write(dice.choice(["", "\n", *titles * (has_header or separator != " ")]))
    quoting = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([names] * has_header)
    for row in zip(*columns, strict=True):
        writer.writerow(cell for cell, _ in row)
        text.write("\n" * (dice.random() < 0.01))
    encoding = dice.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    data = text.getvalue().replace("\n", line_end).encode(encoding)
    cells = {
        name: [value for _, value in column] for name, column in zip(names, columns, strict=True)
    }
    return gzip.compress(data) if dice.random() < 0.1 else data, cells


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_random_table_reads_back_equal(read, seed):
    data, cells = random_file(seed)
    assert columns_of(read(data)) == cells


SPLINTERS = [
    *(bytes([mark]) for mark in b'",;\t| \n\r#\\\0-.e\xff'),
    *b"1e999 -inf 99/99/9999 0000-00-00 31/02/2020 1,2,3 <5 sep=; (( 1e308".split(),
    *(letter.encode() for letter in "٣\u2028²"),
]
OPTIONS = [{}] * 6 + [
    {"transpose": True},
    {"header": True},
    {"header": False},
    {"skip_rows": 2},
    {"separator": "space"},
    {"decimal": "comma"},
    {"date_order": "ymd"},
    *({"kind": f"column1={kind}", "header": False} for kind in ("number", "date", "id", "text")),
]


def damaged_file(dice):
    data = bytearray(random_file(dice.randrange(10_000))[0][: dice.choice([12, 60, 300, 2000])])
    if dice.random() < 0.1:
        held, frame = io.BytesIO(), pl.DataFrame({"a": [1.5, 2.5], "b": ["x", "y"]})
        dice.choice([frame.write_excel, lambda file: np.save(file, np.eye(3))])(held)
        data = bytearray(held.getvalue())
    for _ in range(dice.randrange(8)):
        at = dice.randrange(len(data) + 1)
        data[at : at + dice.choice([0, 1, 1, 9])] = dice.choice([b"", *SPLINTERS])
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch", range(ROUNDS // 25))
def test_a_damaged_file_is_read_or_refused_cleanly(read, batch):
    dice = random.Random(batch)
    for _ in range(60):
        try:
            table = read(damaged_file(dice), **dice.choice(OPTIONS))
        except MapperLabError:
            continue
        assert not np.isinf(table.values).any()
        assert inspect_table(table)["rows"] == table.row_count > 0
        assert columns_of(Table.from_record(from_bytes(to_bytes(table.to_record())))) == columns_of(
            table
        )
