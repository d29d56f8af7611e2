import gzip

import pytest

from mapperlab.core.base.errors import LimitError, TableError
from mapperlab.core.data import limits

START = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (START + "2 3 2\n1 1 5\n2 3 .5\n", [[5, 0, 0], [0, 0, 0.5]]),
        (START + "%metadata_json: {}\n2 3 2\n1 1 5\n2 3 7\n", [[5, 0], [0, 0], [0, 7]]),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", [[0, 1], [1, 0]]),
        (START.replace("real", "integer") + "2 1 2\n1 1 1e+05\n2 1 1.5\n", [[1e5], [1.5]]),
        ("%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4\n", [[1, 3], [2, 4]]),
    ],
)
def test_layouts(read, text, rows):
    assert read(text).values[:].tolist() == rows
    assert read(text, transpose=True).values[:].T.tolist() == rows


@pytest.mark.parametrize(
    ("body", "error", "cause"),
    [
        ("2 3 2\n1 1 5\n", TableError, "Truncated file"),
        ("2 3 1\n1 1 1,5\n", TableError, "numbers have ',' among them"),
        ("2 3 1\n1 1 1.5D+02\n", TableError, "numbers have 'D' among them"),
        ("2 3 1\n3 1 5\n", TableError, "Row index out of bounds"),
        ("2 3 9000000000\n1 1 5\n", TableError, "too short for its 9,000,000,000 entries"),
        ("50000 150000 1\n1 1 5\n", LimitError, "50,000 by 150,000.*100,000 columns"),
    ],
)
def test_refusals(read, body, error, cause):
    with pytest.raises(error, match=cause):
        read(START + body)


def test_entries_do_not_count_as_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    entries = "".join(f"{n // 40 + 1} {n % 40 + 1} 1\n" for n in range(2000))
    assert read(gzip.compress(f"{START}50 40 2000\n{entries}".encode())).values[:].sum() == 2000
