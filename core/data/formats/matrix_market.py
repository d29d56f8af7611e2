"""MatrixMarket files, read by SciPy."""

import io
import re
from dataclasses import replace
from typing import Any

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.formats.in_memory import table_of
from mapperlab.core.data.limits import check_matrix
from mapperlab.core.data.table import Table

# The comment with which Cell Ranger opens a matrix that has genes as rows.
_CELL_RANGER = b"%metadata_json"
_BANNER_AND_COMMENTS = re.compile(rb"(?:\s*%.*)++")
_IN_NUMBERS = b"0123456789+-.eE \t\r\n"
GENES_AS_ROWS = "The file has genes as rows. Here each sample is a row, and each gene a column."


def matrix_market_table(data: bytes, options: ReadOptions) -> Table:
    has_genes_as_rows = _CELL_RANGER in data[:200]
    is_turned = has_genes_as_rows != options.transpose
    matrix = parse_in_worker("MatrixMarket file", read_matrix, data, is_turned)
    table = table_of(matrix, options.replace(transpose=False))
    notes = (GENES_AS_ROWS,) * (has_genes_as_rows and is_turned)
    return replace(table, reading={"format": "mtx"}, notes=(*notes, *table.notes))


def read_matrix(data: bytes, turned: bool) -> Any:
    """A sparse array, unless the file lists every cell."""
    from scipy.io import mminfo, mmread

    data = data.lstrip()
    rows, columns, entries, layout, *_ = mminfo(io.BytesIO(data))
    is_sparse = layout == "coordinate"
    if is_sparse and entries > len(data):
        raise EOFError(f"it is too short for its {entries:,} entries")
    check_matrix(*((columns, rows) if turned else (rows, columns)), entries if is_sparse else None)
    matrix = mmread(io.BytesIO(_as_reals(data)), spmatrix=False)
    return matrix.T if turned else matrix


def _as_reals(data: bytes) -> bytes:
    """SciPy drops the rest of a number that it does not expect: of 1,5, or of an "integer" 1e3."""
    start = _BANNER_AND_COMMENTS.match(data)
    body = data[start.end() if start else 0 :]
    if stray := re.sub(rb"(?i)nan|inf(inity)?", b"", body.translate(None, _IN_NUMBERS)):
        raise ValueError(f"its numbers have {stray.decode(errors='replace')[0]!r} among them")
    return re.sub(rb"(?i)\A(.*?)(unsigned-)?integer", rb"\1real", data[:100]) + data[100:]
