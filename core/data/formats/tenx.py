"""The counts of 10x Genomics: one HDF5 file, or a matrix with its barcodes and features."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any

import polars as pl

from mapperlab.core.base.errors import TableError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats import hdf5
from mapperlab.core.data.formats.annotated import Annotated, Axis, annotated_table
from mapperlab.core.data.formats.decode import as_utf8
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.formats.matrix_market import GENES_AS_ROWS, read_matrix
from mapperlab.core.data.formats.source import read_member, tenx_parts
from mapperlab.core.data.limits import check_matrix
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table

_GENES = "Gene Expression"


def tenx_table(data: bytes, options: ReadOptions) -> Table:
    """Of a zip file with the three parts."""
    source = parse_in_worker("10x archive", _read_archive, data, options.transpose)
    return annotated_table(source, options)


def tenx_groups(file: Any) -> list[Any]:
    """Cell Ranger writes one group, or before version 3 one for each genome."""
    groups = [file.get(name) for name in file]
    return [g for g in groups if hasattr(g, "keys") and {"barcodes", "indptr"} <= g.keys()]


def read_tenx_h5(file: Any, transpose: bool) -> Annotated:
    group, *others = tenx_groups(file)
    if others:
        raise TableError("The 10x file holds several genomes. Save the one that you need alone.")
    genes, cells = map(int, hdf5.array(group["shape"]))
    check_matrix(*((genes, cells) if transpose else (cells, genes)), group["data"].size)
    names = ["genes", "gene_names"]
    if "features" in group:
        names = ["features/id", "features/name", "features/feature_type"]
    barcodes, *features = (hdf5.texts(hdf5.array(group[name])) for name in ("barcodes", *names))
    return _counts(hdf5.compressed(group, (cells, genes)), barcodes, features, transpose)


def _read_archive(data: bytes, transpose: bool) -> Annotated:
    archive = zipfile.ZipFile(io.BytesIO(data))
    matrix, barcodes, features = (
        as_utf8(read_member(archive, name), None)[0][:] for name in tenx_parts(archive.namelist())
    )
    counts = read_matrix(matrix, turned=not transpose)
    counts = counts.T if transpose else counts
    return _counts(counts, _columns(barcodes)[0], _columns(features), transpose)


def _columns(text: bytes) -> list[Sequence[str]]:
    rows = [line.split("\t") for line in text.decode().splitlines() if line.strip()]
    return list(zip(*rows, strict=False)) or [()]


def _counts(
    matrix: Any, barcodes: Sequence[str], features: Sequence[Sequence[str]], transpose: bool
) -> Annotated:
    """`features` holds their identifiers and, if the file has them, their names and types."""
    ids, names, types = features[0], features[:2][-1], features[2:3]
    annotations = [("gene_id", pl.Series(ids)), *(("feature_type", pl.Series(t)) for t in types)]
    notes = [] if transpose else [GENES_AS_ROWS]
    others: list[int] = []
    if types and _GENES in types[0] and not transpose:
        # Antibodies are counted by the thousand, and would decide each cell's total.
        others = [n for n, each in enumerate(types[0]) if each != _GENES]
    if others:
        kinds = listed(sorted({types[0][n] for n in others}))
        notes.append(f"The columns of {kinds} are no genes, and count as annotations.")
    rows, columns = Axis("barcode", barcodes), Axis("gene", names, annotations)
    return Annotated(matrix, rows, columns, {"format": "10x"}, tuple(notes), set_aside=others)
