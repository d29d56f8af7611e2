import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest

from mapperlab.core.base.errors import ChoiceNeededError, TableError
from support.systems import WINDOWS
from support.tables import as_lines, columns_of, noise, noted

CLEAN = "name,größe,mass\nAnaïs,1.5,-20\nBo,2.25,31\nCy,3.0,47\nDi,4.75,52\n"
CELLS = {
    "name": ["Anaïs", "Bo", "Cy", "Di"],
    "größe": [1.5, 2.25, 3.0, 4.75],
    "mass": [-20, 31, 47, 52],
}


def zipped(data):
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w") as archive:
        archive.writestr("folder/table.csv", data)
        archive.writestr("__MACOSX/._table.csv", "")
    return held.getvalue()


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "padded": "  " + CLEAN.replace(",", " \t  ").replace("\n", " \n  "),
    "space after comma": CLEAN.replace(",", ", "),
    "space before quote": CLEAN.replace(",1.5", ', "1.5"'),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("mass,", "mass"),
    "trailing separator in the header": CLEAN.replace("mass", "mass,"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("31\n", "31\r").replace("47\n", "47\r\n"),
    "no last line end": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "typographic minus": CLEAN.replace("-", "−"),
    "decomposed accents": CLEAN.replace("ï", "i\u0308").replace("ö", "o\u0308"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
}


@pytest.mark.parametrize("form", SAME)
def test_every_dialect_gives_the_clean_table(read, form):
    assert columns_of(read(SAME[form])) == CELLS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n"x,y",1\n"say ""hi""",2\n"two\nlines",3\n', ["x,y", 'say "hi"', "two\nlines"]),
        ('a,b\n5" nail,1\nscrew,2\n6" bolt,3\n', ['5" nail', "screw", '6" bolt']),
        ('"a" "b"\n"a \\"big\\" one" 1\n"small" 2\n', ['a "big" one', "small"]),
        ('a,b\n"C:\\",1\n"D:\\",2\n', ["C:\\", "D:\\"]),
        ("a\tb\nSmith, J, Jr\t1\nLee, K, Sr\t2\n", ["Smith, J, Jr", "Lee, K, Sr"]),
        ("a;b\nLee, K;Wu, A\nAli, M;Ng, B\nLee, J;Wu, C\n", ["Lee, K", "Ali, M", "Lee, J"]),
        ("a,b\nx;y;z,1\nu;v;w,2\n", ["x;y;z", "u;v;w"]),
        ("a,b\n#ff0000,1\n#00ff00,2\n#0000ff,3\n", ["#ff0000", "#00ff00", "#0000ff"]),
        ("a\nNew York\nSan Jose\nLos Angeles\n", ["New York", "San Jose", "Los Angeles"]),
        ("a\n1,5\n2,25\n3\n-4,5\n", [1.5, 2.25, 3, -4.5]),
        ("a\n1.5\n\n2.5\n", [1.5, 2.5]),
    ],
)
def test_marks_inside_cells_stay_there(read, text, expected):
    assert read(text).cells("a") == expected


def test_text_that_starts_like_a_zlib_stream(read):
    assert columns_of(read("x^2,y\n1,5\n4,6\n")) == {"x^2": [1, 4], "y": [5, 6]}


def test_decimal_commas_without_a_header(read):
    assert read("1,5;2,5\n3,25;4,5\n7,5;0,5\n").values.tolist() == [
        [1.5, 2.5],
        [3.25, 4.5],
        [7.5, 0.5],
    ]


def test_another_separator_on_request(read):
    assert columns_of(read("a:b\n1:5\n2:7\n", separator=":")) == {"a": [1, 2], "b": [5, 7]}


@pytest.mark.parametrize("encoding", ["cp1250", "shift_jis"])
def test_another_encoding_on_request(read, encoding):
    word = "、東京" if encoding == "shift_jis" else "Ťuk č"
    data = f"a,b\n{word},1\nx,2\n".encode(encoding)
    with pytest.raises(ChoiceNeededError, match="encoding") as question:
        read(data)
    assert {"encoding": encoding} in question.value.choices.values()
    assert read(data, encoding=encoding).cells("a") == [word, "x"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["°C", "€", "±", "Å", "½", "É", "très"])
def test_a_lone_sign_among_numbers_keeps_its_meaning(read, word, encoding):
    assert read(f"a,{word}\n0.844,88\n".encode(encoding)).names == ("a", word)


def test_padding_with_zero_bytes(read):
    assert columns_of(read("a,b\n1.0,x\0\0\n2,y\0\0\n" + "\0" * 99)) == {
        "a": [1, 2],
        "b": ["x", "y"],
    }


def test_a_short_row_is_padded_and_named(read):
    table = read("a,b,c\n" + "1.5,2,3\n" * 500 + "4,5\n6,7,8\n")
    assert table.cells("c", [500, 501]) == [None, 8]
    assert noted(table, "fewer than 3 cells", "line 502")


def test_an_outlier_in_a_short_row_stays_in_its_column(read):
    table = read("a,b,c\n" + as_lines([n, n, 10 * n] for n in range(10)) + "3,50\n4,4,40\n")
    assert [column[10] for column in columns_of(table).values()] == [3, 50, None]


def test_a_long_row_is_refused_by_its_line(read):
    with pytest.raises(ChoiceNeededError, match="Line 502 has 4 cells"):
        read("a,b,c\n" + "1.5,2,3\n" * 500 + "4,1,234,5\n6,7,8\n")


@pytest.mark.parametrize("rows", [3, 600])
@pytest.mark.parametrize("later", ["", '"v",4\n'])
def test_a_quote_left_open_does_not_swallow_rows(read, rows, later):
    with pytest.raises(TableError, match=f"quotation mark in line {rows + 2}"):
        read("a,b\n" + "x,1\n" * rows + '"y,2\nz,3\n' + later)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_large_file_with_surprises_far_down(read, line_end):
    numbers = noise(60_000, 3)
    rows = numbers.tolist()
    rows[50_000][1] = "oops"
    rows.insert(55_000, ["# paused"])
    table = read(("Run 7\n\n" + as_lines([["x", "y", "z"], *rows])).replace("\n", line_end))
    numbers[50_000, 1] = np.nan
    np.testing.assert_array_equal(table.values, numbers)
    assert noted(table, "'oops'", "line 50004")
    assert table.lines[[0, 54_999, 55_000]].tolist() == [4, 55_003, 55_005]


def test_a_large_clean_file_under_an_odd_name(tmp_path):
    from mapperlab.core.data.read import read_table

    numbers = noise(60_000, 3)
    path = tmp_path / ("run [1].gz" if WINDOWS else "run [1]*.gz")
    path.write_text(as_lines([["x", "y", "z"], *numbers.tolist()]))
    np.testing.assert_array_equal(read_table(path).values, numbers)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("cell", ["k__B;p__F;c__x", "Lee, K", "a|b|c", "Sample 7", "1 234", "2,5"])
def test_the_separator_is_told_from_marks_inside_cells(read, cell, separator, header):
    cell = f'"{cell}"' if separator in cell else cell
    rows = [["first", "second", "third"]] * header + [[n, cell, n * n] for n in range(3, 40)]
    assert read(as_lines(rows, separator)).values.shape == (37, 3)
