"""Meshes as tables: a row for each vertex, and the faces as triangles.

Mesh libraries merge, split or drop vertices to suit textures, which changes the rows and the
topology. These readers take the geometry alone, and never look for materials or textures.
"""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.annotated import Annotated, Axis, annotated_table, numbered
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.table import Table

AXES = ("x", "y", "z")


@dataclass(frozen=True)
class Mesh:
    """`properties` are what else the file says of each vertex, such as its colour."""

    vertices: Floats
    triangles: Indices
    properties: dict[str, np.ndarray] = field(default_factory=dict)


def off_table(data: bytes, options: ReadOptions) -> Table:
    return mesh_table("OFF", _parse_off, data, options)


def obj_table(data: bytes, options: ReadOptions) -> Table:
    return mesh_table("OBJ", _parse_obj, data, options)


def mesh_table(
    name: str, parse: Callable[[bytes], Mesh], data: bytes, options: ReadOptions
) -> Table:
    if options.transpose:
        raise SettingError("A mesh cannot be transposed: its faces join its rows.")
    mesh = parse_in_worker(f"{name} mesh", parse, data)
    width = mesh.vertices.shape[1]
    columns = Axis(labels=AXES[:width]) if width <= len(AXES) else numbered("coord", width)
    properties = [(key, pl.Series(v.astype(np.float64))) for key, v in mesh.properties.items()]
    rows = Axis(annotations=properties)
    source = Annotated(mesh.vertices, rows, columns, {"format": "mesh"}, are_coordinates=True)
    table = annotated_table(source, options)
    return replace(table, mesh=mesh.triangles) if len(mesh.triangles) else table


def coordinate_names(table: Table) -> list[str]:
    """The columns of a mesh's vertices, as `mesh_table` names them."""
    for names in (numbered("coord", len(table.columns)).labels or (), AXES):
        if found := list(takewhile(table.positions.__contains__, names)):
            return found
    raise SettingError("The vertices of a mesh need the columns x, y and z.")


def off_bytes(table: Table, axes: Sequence[str], triangles: Indices) -> bytes:
    text = io.BytesIO()
    text.write(f"nOFF\n{len(axes)}\n{table.row_count} {len(triangles)} 0\n".encode())
    np.savetxt(text, np.column_stack([table.column_values(name) for name in axes]), "%.17g")
    np.savetxt(text, triangles, "3 %d %d %d")
    return text.getvalue()


def triangulated(faces: Sequence[Sequence[int]], vertex_count: int) -> Indices:
    """Each polygon as a fan. A face of two vertices is a triangle with one of them twice."""
    sizes = np.fromiter(map(len, faces), np.int64, len(faces))
    corners = np.fromiter(chain.from_iterable(faces), np.int64)
    if ((corners < 0) | (corners >= vertex_count)).any():
        raise ValueError(f"a face names a vertex that is not among the {vertex_count:,}")
    counts = np.where(sizes == 2, 1, np.maximum(sizes - 2, 0))
    first = np.repeat(np.cumsum(sizes) - sizes, counts)
    step = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    last = np.minimum(step + 1, np.repeat(sizes, counts) - 1)
    return np.asarray(corners[np.column_stack([first, first + step, first + last])], np.int32)


def _lines(data: bytes) -> Iterator[list[bytes]]:
    """The words of each line that has any, without comments."""
    return filter(None, (line.partition(b"#")[0].split() for line in data.splitlines()))


def _vertices(rows: list[list[bytes]], width: int) -> Floats:
    if short := next((n for n, row in enumerate(rows, 1) if len(row) < width), None):
        raise ValueError(f"vertex {short:,} has fewer than {width} coordinates")
    return np.array([row[:width] for row in rows], np.float64).reshape(len(rows), width)


def _parse_off(data: bytes) -> Mesh:
    lines = _lines(data)
    # Some programs write the counts on the first line, even without a space.
    prefix, _, rest = b" ".join(next(lines)).partition(b"OFF")
    sizes, has_width = rest.split(), prefix.endswith(b"n")
    while len(sizes) < 2 + has_width:
        if not (more := next(lines, None)):
            raise EOFError("it ends before the numbers of vertices and faces")
        sizes += more
    width = int(sizes.pop(0)) if has_width else len(AXES)
    vertex_count, face_count = map(int, sizes[:2])
    check_shape(vertex_count, width)
    rows, listed = list(islice(lines, vertex_count)), list(islice(lines, face_count))
    if (len(rows), len(listed)) != (vertex_count, face_count):
        raise EOFError(f"it announces {vertex_count:,} vertices and {face_count:,} faces")
    if next(lines, None) and not face_count:
        raise ValueError(f"it has more than the {vertex_count:,} vertices that it announces")
    if prefix == b"" and len(widths := set(map(len, rows))) == 1:
        # Point clouds of any dimension are commonly saved under the plain keyword.
        width = min(*widths, width) if face_count else widths.pop()
    if any(not 0 <= int(words[0]) < len(words) for words in listed):
        raise ValueError("a face has fewer vertices than it announces")
    faces = [list(map(int, words[1 : int(words[0]) + 1])) for words in listed]
    if b"4" not in prefix:
        return Mesh(_vertices(rows, width), triangulated(faces, vertex_count))
    homogeneous = _vertices(rows, width + 1)
    return Mesh(homogeneous[:, :-1] / homogeneous[:, -1:], triangulated(faces, vertex_count))


def _parse_obj(data: bytes) -> Mesh:
    rows, faces = [], []
    for keyword, *words in _lines(re.sub(rb"\\\r?\n", b" ", data)):
        if keyword == b"v":
            rows.append(words)
        elif keyword == b"f":
            # Vertices count from 1, or back from the latest. Texture and normal follow a slash.
            numbers = (int(word.partition(b"/")[0]) for word in words)
            faces.append([len(rows) + n if n < 0 else n - 1 for n in numbers])
    check_shape(len(rows), len(AXES))
    return Mesh(_vertices(rows, len(AXES)), triangulated(faces, len(rows)))
