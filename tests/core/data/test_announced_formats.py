"""A format that announces itself is never taken for delimited text."""

import gzip
import io

import pytest

import mapperlab as ml
from support.tables import columns_of

POINTS = "0.0 0.0 0.0\n1.0 0.0 0.5\n0.0 1.0 0.0\n"
XYZ = "property float x\nproperty float y\nproperty float z\n"
READ = [
    ("mtx", "%%MatrixMarket matrix coordinate integer general\n%\n3 2 2\n1 1 5\n2 1 7\n"),
    ("mesh", "OFF\n3 1 0\n" + POINTS + "3 0 1 2\n"),
    ("mesh", "# a triangle\nCOFF\n\n# counts\n3 0 0\n" + POINTS),
    ("mesh", "OFF3 0 0\n" + POINTS),
    ("mesh", "ply\nformat ascii 1.0\nelement vertex 3\n" + XYZ + "end_header\n" + POINTS),
    ("mesh", "# a triangle\nmtllib a.mtl\no one\nv 0 0 0\nv 1.0 0 0\nv 0 1 0\nf 1 2 3\n"),
    ("gct", "#1.2\n2\t3\nName\tDescription\tA\tB\tC\ng1\tna\t1.5\t2\t1\ng2\tna\t3\t4\t0\n"),
    ("arff", "% about\n\n@RELATION t\n@attribute a numeric\n@data\n1.5\n2.5\n7\n"),
    ("jsonl", '{ "a": 1, "b": 2 }\n{ "a": 3, "b": 4 }\n{ "a": 0, "b": 1 }\n'),
    ("json", ' [ {"a": 1, "b": 2},\n {"a": 3, "b": 4},\n {"a": 0, "b": 1} ]'),
    ("vectors", "3 3\ncat 0.1 0.2 0.3 \ndog 0.4 0.1 0.9 \nowl 0.2 0.2 0.1 \n"),
]
TEXTS = [
    ("JSON", ' { "a": [1, 3],\n "b": [2, 4] }'),
    ("JSON", "[1.5, 2, 3]\n[4, 5, 6]\n"),
    ("LIBSVM", "+1 1:0.5 2:1 7:3\n-1 1:0.2 3:1 4:2\n"),
]
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("name", "text"), READ, ids=[name for name, _ in READ])
def test_text_is_read_by_its_format(read, name, text, saved):
    table = read(SAVED[saved](text))
    assert (table.reading["format"], len(table)) == (name, 3)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("name", "text"), TEXTS, ids=[name for name, _ in TEXTS])
def test_text_is_refused_by_name(read, name, text, saved):
    with pytest.raises(ml.MapperLabError, match=name):
        read(SAVED[saved](text))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("HDF5", b"\x89HDF\r\n\x1a\n"),
        ("SPSS", b"$FL2@(#) SPSS DATA FILE"),
        ("Stata", b"<stata_dta><header>"),
        ("Stata", b"\x72\x02\x01\0"),
        ("R data", b"RDX3\nX\n"),
        ("PLY", b"ply\nformat binary_little_endian 1.0\nend_header\n"),
    ],
)
def test_binary_files_that_cannot_be_read_are_refused_by_name(read, name, start, pack):
    with pytest.raises(ml.MapperLabError, match=name):
        read(pack(start + bytes(range(256))))


@pytest.mark.parametrize(
    "text",
    [
        "OFF\n1\n2\n",
        "OFF,ON\n1,2\n3,4\n",
        "ply,format\n1,2\n3,4\n",
        "v w\n1.5 2\n3 4\n",
        "[Na],[K]\n1.5,2\n3,4\n",
        "2020 2021\nChad 1.5 2.5\nPeru 3.5 4.5\n",
    ],
)
def test_a_table_that_starts_alike_is_a_table(read, text):
    assert len(read(text)) == 2


def test_a_separator_has_the_file_read_as_delimited_text(read):
    table = read("OFF\n3 0 0\n" + POINTS, separator="space", skip_rows=2)
    assert table.values.tolist() == [[0, 0, 0], [1, 0, 0.5], [0, 1, 0]]


@pytest.mark.parametrize(
    "opened", [io.StringIO, lambda text: io.BytesIO(gzip.compress(text.encode("cp1252")))]
)
def test_an_open_file(opened):
    text = "größe,b\n1.5,2\n3,5\n"
    assert columns_of(ml.read_table(opened(text))) == {"größe": [1.5, 3], "b": [2, 5]}
    assert ml.pipeline(opened(text)).table.names == ("größe", "b")


def test_what_is_no_file():
    with pytest.raises(ml.MapperLabError, match="path or an open file"):
        ml.read_table([1, 2])
