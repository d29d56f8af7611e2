"""GCT 1.2 and 1.3: genes by samples, with annotations of both."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.cells.spellings import BLANK_WORDS
from mapperlab.core.data.formats.annotated import Annotated, Axis, annotated_table
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.formats.matrix_market import GENES_AS_ROWS
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.table import Table

_SEPARATOR = re.compile(r"[\t,;]")
# What the Connectivity Map writes for a missing annotation.
_NULL = "-666"


def gct_table(data: bytes, options: ReadOptions) -> Table:
    return annotated_table(parse_in_worker("GCT file", _parse, data, options.transpose), options)


def _parse(data: bytes, transpose: bool) -> Annotated:
    text = io.StringIO(data.decode())
    filled = filter(str.strip, text)
    version, sizes = next(filled), list(map(int, re.findall("[0-9]+", next(filled))))
    # Version 1.2 has one annotation of the genes, their description, and none of the samples.
    genes, samples, gene_fields, sample_fields = [*sizes[:2], 1, 0] if "1.2" in version else sizes
    check_shape(*((genes, samples) if transpose else (samples, genes)))
    first = 1 + gene_fields
    lines = _lines(text, first + samples, 1 + sample_fields + genes)
    _, header = next(lines)
    of_samples = [next(lines)[1] for _ in range(sample_fields)]
    of_genes, matrix = [], np.empty((genes, samples))
    for gene, (line, cells) in enumerate(lines):
        of_genes.append(cells[:first])
        matrix[gene] = _numbers(cells[first:], line)
    gene_annotations = [
        (header[n], _annotation([cells[n] for cells in of_genes])) for n in range(1, first)
    ]
    return Annotated(
        matrix.T,
        Axis("sample", header[first:], [(c[0], _annotation(c[first:])) for c in of_samples]),
        Axis("gene", [cells[0] for cells in of_genes], gene_annotations),
        {"format": "gct"},
        () if transpose else (GENES_AS_ROWS,),
    )


def _lines(text: io.StringIO, width: int, count: int) -> Iterator[tuple[int, list[str]]]:
    """The `count` lines from the header on, each with its number and its `width` cells."""
    start, header = text.tell(), next(filter(str.strip, text), "")
    text.seek(0)
    above = text.read(start).count("\n")
    found = _SEPARATOR.search(header)
    reader = csv.reader(text, delimiter="\t" if "\t" in header or not found else found[0])
    for cells in filter(any, ([cell.strip() for cell in row] for row in reader)):
        line, count = reader.line_num + above, count - 1
        if count < 0:
            raise ValueError(f"line {line} is beyond the rows that line 2 announces")
        if len(cells) < width or any(cells[width:]):
            raise ValueError(f"line {line} has {len(cells)} cells, but line 2 announces {width}")
        yield line, cells[:width]
    if count:
        raise EOFError("it has fewer rows than line 2 announces")


def _numbers(cells: list[str], line: int) -> Floats:
    try:
        return np.array(cells, np.float64)
    except ValueError:
        cells = ["nan" if cell.lower() in BLANK_WORDS else cell for cell in cells]
    try:
        return np.array(cells, np.float64)
    except ValueError as error:
        raise ValueError(f"line {line}: {error}") from None


def _annotation(cells: Sequence[str]) -> pl.Series:
    return pl.Series([None if cell in ("", _NULL) else cell for cell in cells], dtype=pl.String)
