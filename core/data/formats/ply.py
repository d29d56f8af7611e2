"""PLY meshes, as text or binary."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.mesh import AXES, Mesh, mesh_table, triangulated
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.table import Table

# Gives the next so many values of a type.
Take: TypeAlias = Callable[[np.dtype[Any], int], np.ndarray]

_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# The other names, such as uint8, are NumPy's too.
_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES |= {"float": "f4", "double": "f8"}


@dataclass
class _Element:
    """A property has one type or, if it is a list, those of its length and of its items."""

    count: int
    properties: dict[str, list[np.dtype[Any]]] = field(default_factory=dict)


def ply_table(data: bytes, options: ReadOptions) -> Table:
    return mesh_table("PLY", _parse, data, options)


def _parse(data: bytes) -> Mesh:
    end = re.search(rb"end_header[ \t]*\r?\n", data)
    if not end:
        raise EOFError("its header has no end")
    is_text, elements = _header(data[: end.start()].decode(errors="replace"))
    if "vertex" not in elements or not elements["vertex"].properties.keys() >= set(AXES[:2]):
        raise ValueError("it has no vertices with x and y")
    check_shape(elements["vertex"].count, len(elements["vertex"].properties))
    body = data[end.end() :]
    take = _taker(np.array(body.split(), np.float64).tobytes() if is_text else body)
    read = {name: _read(element, take) for name, element in elements.items()}
    vertices, of_faces = read["vertex"], read.get("face", {})
    coordinates = np.column_stack([vertices.pop(axis) for axis in AXES if axis in vertices])
    faces = of_faces.get("vertex_indices", of_faces.get("vertex_index", []))
    scalars = [name for name, types in elements["vertex"].properties.items() if len(types) == 1]
    properties = {name: np.asarray(vertices[name]) for name in scalars if name in vertices}
    return Mesh(coordinates.astype(np.float64), triangulated(faces, len(coordinates)), properties)


def _header(text: str) -> tuple[bool, dict[str, _Element]]:
    """Text is turned into doubles before it is read, so that is the type of all its properties."""
    layout, elements, element = "", {}, _Element(0)
    for keyword, *words in filter(None, map(str.split, text.splitlines())):
        if keyword == "format":
            layout = words[0]
        elif keyword == "element":
            element = elements[words[0]] = _Element(int(words[1]))
        elif keyword == "property":
            names = words[1:3] if words[0] == "list" else words[:1]
            types = ["f8" if layout == "ascii" else _TYPES.get(name, name) for name in names]
            order: Any = _BYTE_ORDERS[layout]
            element.properties[words[-1]] = [np.dtype(each).newbyteorder(order) for each in types]
    return layout == "ascii", elements


def _taker(body: bytes) -> Take:
    offset = 0

    def take(dtype: np.dtype[Any], count: int) -> np.ndarray:
        nonlocal offset
        start, offset = offset, offset + dtype.itemsize * count
        if not start <= offset <= len(body):
            raise EOFError("it ends before its last vertex or face")
        return np.frombuffer(body, dtype, count, start)

    return take


def _read(element: _Element, take: Take) -> dict[str, Any]:
    properties = element.properties
    if not properties:
        return {}
    if all(len(types) == 1 for types in properties.values()):
        records = take(np.dtype([(n, types[0]) for n, types in properties.items()]), element.count)
        return {name: records[name] for name in properties}
    # Lists may differ in length, as where triangles and quadrilaterals are mixed.
    columns: dict[str, Any] = {name: [] for name in properties}
    for _ in range(element.count):
        for name, (first, *items) in properties.items():
            value = take(first, 1).item()
            columns[name].append(take(items[0], int(value)).tolist() if items else value)
    return columns
