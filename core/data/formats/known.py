"""The formats that announce themselves in their first bytes. Anything else is delimited text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.registry import deferred
from mapperlab.core.data.formats.binary import npy_table, parquet_table
from mapperlab.core.data.formats.source import Content
from mapperlab.core.data.table import Table

# An ARFF file may open with pages of comments.
_HEAD_BYTES = 1 << 18


@dataclass(frozen=True)
class Format:
    """One without a `read` is refused by its `name`.

    If it `is_text`, naming a separator has it read as delimited text all the same.
    """

    name: str
    starts: Callable[[bytes], object]
    read: Callable[[bytes, ReadOptions], Table] | None = None
    is_text: bool = False


def announced_format(data: Content) -> Format | None:
    head = data[:_HEAD_BYTES]
    return next((known for known in _FORMATS if known.starts(head)), None)


def may_be_text(start: bytes) -> bool:
    known = announced_format(start)
    return known is None or known.is_text


def _starts_word_vectors(head: bytes) -> bool:
    """A line with the numbers of words and of coordinates, then a word and its coordinates."""
    found = re.match(rb"[0-9]+ ([0-9]{1,6}) *\r?\n(\S+ .*)", head)
    return bool(found and len(found[2].split()) == int(found[1]) + 1 > 2 and b"." in found[2])


def _binary(
    name: str, start: bytes, read: Callable[[bytes, ReadOptions], Table] | None = None
) -> Format:
    return Format(name, re.compile(start).match, read)


def _text(name: str, start: bytes) -> Format:
    return Format(name, re.compile(start).match, is_text=True)


# Only a workbook should wait for fastexcel to be imported.
_read_workbook = deferred(__package__, "workbook:workbook_table")
_COMMENTS = rb"(?:\s|#.*)*+"
_FORMATS = (
    _binary("a Parquet file", rb"PAR1\x15", parquet_table),
    _binary("a NumPy array", rb"\x93NUMPY", npy_table),
    _binary("a workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0", _read_workbook),
    _binary("an HDF5 file", rb"\x89HDF"),
    _binary("a netCDF file", rb"CDF[\x01\x02\x05]"),
    _binary("an SPSS file", rb"\$FL[23]@"),
    _binary("a Stata file", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0"),
    _binary("a SAS file", rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"),
    _binary("an R data file", rb"RD[ABX][23]\n[ABX]\n|X\n\0\0\0[\x02\x03]"),
    _binary("a MATLAB file", rb"MATLAB [0-9.]+ MAT-file"),
    _binary("an Arrow or Feather file", rb"ARROW1\0|FEA1\0"),
    _binary("an SQLite database", rb"SQLite format"),
    _binary("a Python pickle", rb"\x80[\x02-\x05]"),
    _binary("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*"),
    _binary("a PDF document", rb"%PDF-"),
    _text("a web page or XML", rb"(?i)\s*<(!doctype|html|\?xml)"),
    _text("JSON or JSON lines", rb'\s*(\{\s*"|\[\s*[\[{"]|[\[{]\r?\n|\[[-+0-9.eE, ]+\]\s*(\n|$))'),
    _text("a MatrixMarket matrix", rb"(?i)\s*%%?MatrixMarket"),
    _text("a GCT matrix", rb"#1\.[23][\s,;]+[0-9]+[\t ,;]+[0-9]+"),
    _text("an ARFF file", rb"(?i)(?:\s|%.*)*+@relation\s"),
    _text("a LIBSVM file", rb"([-+0-9.]+( qid:\S+)?( [0-9]+:[-+0-9.eE]+){3,} *\r?\n){2}"),
    _text("an OFF mesh", _COMMENTS + rb"(ST)?C?N?4?(nOFF|OFF" + _COMMENTS + rb"\d+[ \t]+\d+)\s"),
    _text("a PLY mesh", rb"(?i)ply\s+(comment .*\s+)*+format "),
    _text("an OBJ mesh", rb"(?:\s|(?:#|mtllib |usemtl |[gos] ).*)*+(v[nt]?[ \t]+[-+.0-9].*\s+){2}"),
    _text("an STL mesh", rb"\s*solid.*\s+facet normal"),
    _text("a VTK file", rb"# vtk DataFile"),
    _text("a PCD point cloud", _COMMENTS + rb"VERSION .*\s+FIELDS "),
    Format("a word2vec file of word vectors", _starts_word_vectors, is_text=True),
)
