"""The formats that announce themselves in their first bytes. Anything else is delimited text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.registry import deferred
from mapperlab.core.data.formats.binary import npy_table, parquet_table
from mapperlab.core.data.formats.source import Content, is_tenx_archive
from mapperlab.core.data.table import Table

Reader: TypeAlias = Callable[[bytes, ReadOptions], Table]

# An ARFF file may open with pages of comments.
_HEAD_BYTES = 1 << 18


@dataclass(frozen=True)
class Format:
    """One without a `read` is refused by its `name`.

    If it `is_text`, naming a separator has it read as delimited text all the same, and
    `read` is given UTF-8, unless it `takes_bytes`. Its lines are held to the limit on rows only if
    it `has_row_lines`.
    """

    name: str
    starts: Callable[[bytes], object]
    read: Reader | None = None
    is_text: bool = False
    takes_bytes: bool = False
    has_row_lines: bool = True


def announced_format(data: Content) -> Format | None:
    head = data[:_HEAD_BYTES]
    return next((known for known in _FORMATS if known.starts(head)), None)


def may_be_text(start: bytes) -> bool:
    known = announced_format(start)
    return known is None or (known.is_text and known.has_row_lines)


def _starts_word_vectors(head: bytes) -> bool:
    """A line with the numbers of words and of coordinates, then a word and its coordinates."""
    found = re.match(rb"[0-9]+ ([0-9]{1,6}) *\r?\n(\S+ .*)", head)
    return bool(found and len(found[2].split()) == int(found[1]) + 1 > 2 and b"." in found[2])


def _starts_glove(head: bytes) -> bool:
    """Words with their coordinates, where a word would pass for a quote or a comment.

    Without such a word, the file is a table like any other.
    """
    lines = head.splitlines()[:-1]
    return (
        all(_GLOVE_LINE.fullmatch(line) for line in lines)
        and len({len(line.split()) for line in lines}) == 1
        and any(re.match(rb'#|[^\s"]*"[^\s"]* ', line) for line in lines)
    )


def _read_archive(data: bytes, options: ReadOptions) -> Table:
    name = "tenx:tenx_table" if is_tenx_archive(data) else "workbook:workbook_table"
    return _reader(name)(data, options)


def _reader(name: str) -> Reader:
    """Only a file of its format should wait for a reader's libraries to be imported."""
    return deferred(__package__, name)


def _binary(name: str, start: bytes, read: Reader | None = None) -> Format:
    return Format(name, re.compile(start).match, read, takes_bytes=True)


def _text(name: str, start: bytes, read: Reader | None = None, **traits: bool) -> Format:
    return Format(name, re.compile(start).match, read, is_text=True, **traits)


_GLOVE_LINE = re.compile(rb"\S+( -?[0-9][-+.0-9eE]*+){10,}+ ?")
_PLY = rb"(?i)ply\s+(comment .*\s+)*+format "
_read_ply = _reader("ply:ply_table")
_read_vectors = _reader("word_vectors:word_vectors_table")
_COMMENTS = rb"(?:\s|#.*)*+"
_FORMATS = (
    _binary("a Parquet file", rb"PAR1\x15", parquet_table),
    _binary("a NumPy array", rb"\x93NUMPY", npy_table),
    _binary("a workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0", _read_archive),
    _binary("an HDF5 file", rb"\x89HDF", _reader("single_cell:hdf5_table")),
    _binary("a netCDF file", rb"CDF[\x01\x02\x05]"),
    _binary("an SPSS file", rb"\$FL[23]@", _reader("labelled:spss_table")),
    _binary(
        "a Stata file", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0", _reader("labelled:stata_table")
    ),
    _binary("a SAS file", rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"),
    _binary("an R data file", rb"RD[ABX][23]\n[ABX]\n|X\n\0\0\0[\x02\x03]"),
    _binary("a MATLAB file", rb"MATLAB [0-9.]+ MAT-file"),
    _binary("an Arrow or Feather file", rb"ARROW1\0|FEA1\0"),
    _binary("an SQLite database", rb"SQLite format"),
    _binary("a Python pickle", rb"\x80[\x02-\x05]"),
    _binary("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*"),
    _binary("a PDF document", rb"%PDF-"),
    _text("a web page or XML", rb"(?i)\s*<(!doctype|html|\?xml)"),
    _text("JSON lines", rb'\s*\{\s*".*\}[ \t\r]*\n\s*\{', _reader("json_lines:json_lines_table")),
    _text(
        "a JSON list of rows",
        rb'\s*\[\s*\{\s*"',
        _reader("json_lines:json_list_table"),
        has_row_lines=False,
    ),
    _text("JSON", rb'\s*(\{\s*"|\[\s*[\[{"]|[\[{]\r?\n|\[[-+0-9.eE, ]+\]\s*(\n|$))'),
    _text("JSON below a comment or a Markdown fence", rb'(\s*(//|```).*)++\s*(\[\s*)?\{\s*"'),
    _text(
        "a MatrixMarket matrix",
        rb"(?i)\s*%%?MatrixMarket",
        _reader("matrix_market:matrix_market_table"),
        has_row_lines=False,
    ),
    _text("a GCT matrix", rb"#1\.[23][\s,;]+[0-9]+[\t ,;]+[0-9]+", _reader("gct:gct_table")),
    _text("an ARFF file", rb"(?i)(?:\s|%.*)*+@relation\s", _reader("arff:arff_table")),
    _text("a LIBSVM file", rb"([-+0-9.]+( qid:\S+)?( [0-9]+:[-+0-9.eE]+){3,} *\r?\n){2}"),
    _text(
        "an OFF mesh",
        _COMMENTS + rb"(ST)?C?N?4?(nOFF|OFF" + _COMMENTS + rb"\d+[ \t]+\d+)\s",
        _reader("mesh:off_table"),
        has_row_lines=False,
    ),
    _text("a PLY mesh", _PLY + b"binary", _read_ply, takes_bytes=True, has_row_lines=False),
    _text("a PLY mesh", _PLY, _read_ply, has_row_lines=False),
    _text(
        "an OBJ mesh",
        rb"(?:\s|(?:#|mtllib |usemtl |[gos] ).*)*+(v[nt]?[ \t]+[-+.0-9].*\s+){2}",
        _reader("mesh:obj_table"),
        has_row_lines=False,
    ),
    _text("an STL mesh", rb"\s*solid.*\s+facet normal"),
    _text("a VTK file", rb"# vtk DataFile"),
    _text("a PCD point cloud", _COMMENTS + rb"VERSION .*\s+FIELDS "),
    Format("a word2vec file of word vectors", _starts_word_vectors, _read_vectors, is_text=True),
    Format("a GloVe file of word vectors", _starts_glove, _read_vectors, is_text=True),
)
