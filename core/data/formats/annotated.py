"""A matrix of measurements with annotations of its rows and columns, as in omics."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import TableError
from mapperlab.core.base.read_options import Kind, ReadOptions, kinds_by_name
from mapperlab.core.data.columns.placeholders import blank_named_numbers
from mapperlab.core.data.interpret import interpret
from mapperlab.core.data.limits import MAX_CELL_LENGTH, check_dense, check_shape, long_cell_error
from mapperlab.core.data.names import unique_names
from mapperlab.core.data.sheet import Sheet
from mapperlab.core.data.sparse_values import SparseValues, Values, spliced
from mapperlab.core.data.table import Column, Table


@dataclass(frozen=True)
class Axis:
    """The `labels` of the rows or of the columns, if any, under a `title` such as "barcode"."""

    title: str = "name"
    labels: Sequence[str] | None = None
    annotations: Sequence[tuple[str, pl.Series]] = ()


@dataclass(frozen=True)
class Annotated:
    """`matrix` is an array or a SciPy sparse array. The `columns` must have labels.

    If the columns `are_coordinates`, they share a unit and are not scaled. Those at the
    positions `set_aside` are of another kind than the rest, and only describe the rows.
    """

    matrix: Any
    rows: Axis
    columns: Axis
    reading: dict[str, object] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    are_coordinates: bool = False
    set_aside: Sequence[int] = ()


def numbered(stem: str, count: int) -> Axis:
    return Axis(labels=[f"{stem}{number + 1}" for number in range(count)])


def annotated_table(source: Annotated, options: ReadOptions) -> Table:
    """The rows' labels and annotations, then the measurements.

    Nothing is guessed about a measurement: a gene named ID is no key, and a count of 99 no blank.
    """
    _check(source)
    matrix, rows, columns = source.matrix, source.rows, source.columns
    if options.transpose:
        matrix, rows, columns = matrix.T, columns, rows
    labels = columns.labels or [""] * matrix.shape[1]
    titles = [rows.title] * (rows.labels is not None) + [name for name, _ in rows.annotations]
    check_shape(matrix.shape[0], len(titles) + len(labels), getattr(matrix, "nnz", None))
    # Measurements come first here, so that they keep a name that an annotation has too.
    names = unique_names([*labels, *titles])
    names, titles = names[: len(labels)], names[len(labels) :]
    kinds = kinds_by_name(options.kind)
    parts = _annotations(rows, titles, kinds, options)
    described = [column for part in parts for column in part.columns]
    every = [*described, *(Column(name, "number") for name in names)]
    every = [
        replace(column, name=name) if name != column.name else column
        for column, name in zip(every, unique_names([c.name for c in every]), strict=True)
    ]

    beside = np.hstack([np.empty((matrix.shape[0], 0)), *(part.values for part in parts)])
    values = _values(beside, matrix, names, options)
    describing = [*range(len(described)), *(len(described) + n for n in source.set_aside)]
    table = Table(
        tuple(every),
        values,
        (*source.notes, *(note for part in parts for note in part.notes)),
        bare=source.are_coordinates,
        reading=source.reading | ({"transpose": True} if options.transpose else {}),
        annotations=tuple(every[n].name for n in describing),
    )
    if parts and (last := parts[-1]).unread is not None:
        shift = np.array([0, len(described) - len(last.columns), 0], np.int32)
        table = replace(table, unread=last.unread + shift, unread_texts=last.unread_texts)
    return _with_kinds(table, kinds)


def interpret_declared(sheet: Sheet, options: ReadOptions) -> Table:
    """As `interpret`, but a category stays one even if its levels are numbers."""
    declared = [
        f"{name}=category"
        for name, cells in zip(unique_names(sheet.names), sheet.cells, strict=True)
        if isinstance(cells.dtype, pl.Categorical | pl.Enum) and not options.transpose
    ]
    return interpret(sheet, options.replace(kind=[*declared, *(options.kind or ())] or None))


def _check(source: Annotated) -> None:
    shape = source.matrix.shape
    if len(shape) != 2 or source.matrix.dtype.kind not in "biuf":
        raise TableError("The measurements are not a matrix of real numbers.")
    if not all(shape):
        raise TableError(f"The table is empty: it has {shape[0]} rows and {shape[1]} columns.")
    for axis, count, noun in (
        (source.rows, shape[0], "rows"),
        (source.columns, shape[1], "columns"),
    ):
        for cells in (axis.labels, *(cells for _, cells in axis.annotations)):
            if cells is not None and len(cells) != count:
                raise TableError(
                    f"The matrix has {count:,} {noun}, but {len(cells):,} are named or annotated."
                    " The parts do not belong together, or one is cut short."
                )
        if max(map(len, axis.labels or [""])) > MAX_CELL_LENGTH:
            raise long_cell_error(f"that names one of the {noun}")


def _annotations(
    rows: Axis, names: list[str], kinds: dict[str, Kind], options: ReadOptions
) -> list[Table]:
    parts, cells = [], [cells for _, cells in rows.annotations]
    if rows.labels is not None and kinds.get(names[0], "id") != "id":
        cells.insert(0, pl.Series(rows.labels, dtype=pl.String))
    elif rows.labels is not None:
        # Coded here, because a word such as "null" or "-" would be read as a blank.
        levels = {label: code for code, label in enumerate(sorted(set(rows.labels)))}
        codes = np.array([[levels[label]] for label in rows.labels], np.float64)
        parts.append(Table((Column(names[0], "id", tuple(levels)),), codes))
        names = names[1:]
    if cells:
        sheet = Sheet(names, [column.alias(str(n)) for n, column in enumerate(cells)])
        own = [f"{name}={kinds[name]}" for name in names if name in kinds]
        parts.append(interpret_declared(sheet, options.replace(kind=own or None, transpose=False)))
    return parts


def _values(beside: Floats, matrix: Any, names: list[str], options: ReadOptions) -> Values:
    """The annotations, and then the matrix. Blanks of the user's may lie in any cell, even a 0."""
    count, is_sparse = beside.shape[1], hasattr(matrix, "tocoo")
    if is_sparse and not _blanks_a_measurement(names, options):
        return SparseValues.of(matrix).spliced(0, 0, beside)
    if is_sparse:
        check_dense(
            len(beside), len(names), "A number as the option blank", "Leave the option out."
        )
    values = np.empty((len(beside), count + len(names)))
    values[:, :count], values[:, count:] = beside, SparseValues.of(matrix) if is_sparse else matrix
    values[np.isinf(values)] = np.nan
    blank_named_numbers(values[:, count:], names, options.blank)
    return values


def _blanks_a_measurement(names: list[str], options: ReadOptions) -> bool:
    entries = (entry.rpartition("=") for entry in options.blank or ())
    return any((not name or name in names) and re.search(r"\d", text) for name, _, text in entries)


def _with_kinds(table: Table, kinds: dict[str, Kind]) -> Table:
    """Columns that the user gave another kind are read as in any table."""
    columns, values = list(table.columns), table.values
    for name, kind in kinds.items():
        position = table.position(name)
        if columns[position].kind != kind:
            sheet = Sheet([name], [pl.Series(table.cells(name))])
            read = interpret(sheet, ReadOptions.parse({"kind": [f"{name}={kind}"]}))
            columns[position] = read.columns[0]
            values = spliced(values, position, position + 1, read.values[:, :1])
    return replace(table, columns=tuple(columns), values=values)
