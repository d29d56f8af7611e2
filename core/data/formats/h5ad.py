"""AnnData's files, in the layouts of every version.

They are read with h5py, because anndata loads every layer before a shape can be checked.
"""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
import polars as pl

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.anndata import (
    MAIN,
    RAW,
    choose_layer,
    embedding_axis,
    named_layers,
)
from mapperlab.core.data.formats.annotated import Annotated, Axis
from mapperlab.core.data.formats.frame import as_category
from mapperlab.core.data.formats.hdf5 import array, compressed, texts
from mapperlab.core.data.limits import check_shape


def read_h5ad(file: h5py.File, options: ReadOptions) -> Annotated:
    main = {MAIN: file.get("X"), RAW: file.get("raw/X", file.get("raw.X"))}
    layers, embeddings = named_layers(main, file.get("layers", {}), _embeddings(file))
    shapes = {name: _shape(stored) for name, stored in layers.items()}
    sparse = {name for name, stored in layers.items() if isinstance(stored, h5py.Group)}
    name, reading = choose_layer(shapes, sparse, options)
    if name in embeddings:
        columns = embedding_axis(name, shapes[name][1])
    else:
        genes = file.get("raw/var", file.get("raw.var")) if name == RAW else file["var"]
        columns = _axis(file, genes, "gene")
    matrix, rows = _matrix(layers[name]), _axis(file, file["obs"], "cell")
    return Annotated(matrix, rows, columns, reading, are_coordinates=name in embeddings)


def _embeddings(file: h5py.File) -> Any:
    stored = file.get("obsm", {})
    return _fields(stored) if isinstance(stored, h5py.Dataset) else stored


def _fields(dataset: h5py.Dataset) -> dict[str, np.ndarray]:
    """Before version 0.7, a table was one array of records."""
    records = array(dataset)
    return {name: records[name] for name in records.dtype.names or ()}


def _shape(stored: Any) -> tuple[int, ...]:
    """Empty for what is no matrix, such as a data frame."""
    if isinstance(stored, h5py.Group):
        return tuple(map(int, stored.attrs.get("shape", stored.attrs.get("h5sparse_shape", ()))))
    return tuple(getattr(stored, "shape", None) or ())


def _matrix(stored: Any) -> Any:
    if isinstance(stored, h5py.Group):
        layout = stored.attrs.get("encoding-type", stored.attrs.get("h5sparse_format"))
        return compressed(stored, _shape(stored), by_rows="csr" in str(layout))
    return stored if isinstance(stored, np.ndarray) else array(stored)


def _axis(file: h5py.File, frame: Any, title: str) -> Axis:
    if isinstance(frame, h5py.Dataset):
        (index, labels), *fields = _fields(frame).items()
        annotations = [
            (name, _cells(cells, file.get(f"uns/{name}_categories")))
            for name, cells in fields
            if cells.ndim == 1
        ]
        return Axis(title if index == "index" else index, texts(labels), annotations)
    (index,), names = (texts(np.ravel(frame.attrs[key])) for key in ("_index", "column-order"))
    row_labels = _column(frame, index).cast(pl.String).fill_null("").to_list()
    check_shape(len(row_labels), len(names))
    annotations = [(name, _column(frame, name)) for name in names if name != index]
    return Axis(title if index == "_index" else index, row_labels, annotations)


def _column(frame: h5py.Group, name: str) -> pl.Series:
    stored = frame[name]
    if isinstance(stored, h5py.Dataset):
        levels = frame.get(f"__categories/{name}")
        return _cells(array(stored), levels, levels is not None and levels.attrs.get("ordered"))
    if "codes" in stored:
        return _cells(array(stored["codes"]), stored["categories"], stored.attrs.get("ordered"))
    return _cells(array(stored["values"])).set(pl.Series(array(stored["mask"])), None)


def _cells(cells: np.ndarray, categories: Any = None, ordered: Any = False) -> pl.Series:
    """With `categories`, the cells are codes, and -1 is a blank."""
    if categories is not None:
        levels = categories["values"] if isinstance(categories, h5py.Group) else categories
        words = pl.Series([None, *texts(np.ravel(array(levels)))], dtype=pl.String)
        places = np.maximum(cells.astype(np.int64) + 1, 0)
        return as_category(words.gather(places), places if ordered else None)
    if cells.dtype.kind not in "biuf":
        return pl.Series(texts(cells), dtype=pl.String)
    native = np.float64 if cells.dtype.kind == "f" else cells.dtype.newbyteorder("=")
    return pl.Series(cells.astype(native))


def write_h5ad(path: Path, matrix: Any, title: str, labels: list[str], names: list[str]) -> None:
    """Just what `read_h5ad` needs: a CSR matrix, its rows' `labels` and its columns' `names`."""
    with h5py.File(path, "w") as file:
        stored = file.create_group("X")
        stored.update({part: getattr(matrix, part) for part in ("data", "indices", "indptr")})
        stored.attrs.update({"encoding-type": "csr_matrix", "shape": matrix.shape})
        for axis, index, cells in (("obs", title, labels), ("var", "_index", names)):
            frame = file.create_group(axis)
            frame.create_dataset(index, data=cells, dtype=h5py.string_dtype())
            frame.attrs.update({"_index": index, "column-order": []})
