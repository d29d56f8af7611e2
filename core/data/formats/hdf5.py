"""Reading parts of an HDF5 file, within the limits and without leaving the file."""

import io
from typing import Any

import h5py
import numpy as np
from scipy import sparse

from mapperlab.core.base.errors import LimitError, TableError
from mapperlab.core.data import limits

_LARGEST_NUMBER_BYTES = 8


def open_alone(data: bytes) -> h5py.File:
    """The file, unless any part of it would be fetched from another."""
    file = h5py.File(io.BytesIO(data), "r")
    links: list[tuple[bytes, int]] = []
    # This follows hard links only, so it opens nothing outside the file.
    file.id.links.visit(lambda name, link: links.append((name, link.type)), info=True)
    for name, kind in links:
        if kind == h5py.h5l.TYPE_SOFT:
            continue
        if kind != h5py.h5l.TYPE_HARD or _is_stored_elsewhere(h5py.h5o.open(file.id, name)):
            raise TableError(
                f"The HDF5 file keeps {name.decode(errors='replace')[:60]!r} in another file, which"
                " is never opened. Save it with all of its data inside."
            )
    return file


def array(dataset: h5py.Dataset) -> np.ndarray:
    """A few compressed bytes can stand for any size, so that is checked first."""
    is_numbers = dataset.dtype.kind in "biuf" and dataset.dtype.itemsize <= _LARGEST_NUMBER_BYTES
    if not is_numbers:
        limits.check_bytes(dataset.size * dataset.dtype.itemsize, packed=True)
    if dataset.size > limits.MAX_CELLS:
        raise LimitError(
            f"{dataset.name[:60]!r} has more than the limit of {limits.MAX_CELLS:,} cells."
            " Keep fewer rows or columns."
        )
    return np.asarray(dataset[()])


def texts(cells: np.ndarray) -> list[str]:
    return [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells.tolist()]


def compressed(group: h5py.Group, shape: tuple[int, ...], by_rows: bool = True) -> Any:
    """The sparse array in the group's `data`, `indices` and `indptr`."""
    parts = tuple(array(group[name]) for name in ("data", "indices", "indptr"))
    matrix = (sparse.csr_array if by_rows else sparse.csc_array)(parts, shape=shape)
    # SciPy's compiled code trusts the indices.
    matrix.check_format(full_check=True)
    return matrix


def _is_stored_elsewhere(item: Any) -> bool:
    if not isinstance(item, h5py.h5d.DatasetID):
        return False
    layout = item.get_create_plist()
    return bool(layout.get_layout() == h5py.h5d.VIRTUAL or layout.get_external_count())
