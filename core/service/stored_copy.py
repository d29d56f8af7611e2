"""Storing a table that was made in Python, so that the page reads it back as it is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.query import query_text, settings_to_query
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.formats.mesh import coordinate_names, off_bytes
from mapperlab.core.data.keys import ROW_NUMBER
from mapperlab.core.data.names import unique_names
from mapperlab.core.data.read import read_table
from mapperlab.core.data.sparse_values import SparseValues
from mapperlab.core.data.table import Column, Table
from mapperlab.core.output.colours import SIZE
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.workspace import Workspace
from mapperlab.core.topology.lenses.registry import LENSES


def store_copy(workspace: Workspace, pipeline: Pipeline) -> str:
    """Returns the query that opens the copy with the pipeline's settings."""
    table, settings = pipeline.table, pipeline.settings
    if not isinstance(settings.clusterer, str) or callable(settings.metric):
        raise SettingError(
            "The page cannot run a clusterer object or a metric function. Give one by its name."
        )
    # Lenses and colours that were passed as values travel as further columns.
    added = [(Column(name, "number"), values) for name, values in pipeline.arrays.items()]
    if pipeline.colours:
        (column,) = pipeline.colours.columns
        name = unique_names([*table.names, *LENSES, SIZE, *pipeline.arrays, column.name])[-1]
        added.append((replace(column, name=name), pipeline.colours.values[:, 0]))
        settings = settings.replace(color=name)
    if added:
        columns, values = zip(*added, strict=True)
        table = table.with_columns(columns, np.column_stack(values))
    # The copy is already parsed, so how the original was read no longer applies.
    settings = Settings.parse(
        {name: v for name, v in vars(settings).items() if name not in ReadOptions.model_fields}
    )
    with TemporaryDirectory() as folder:
        data, reading = _store(workspace, table, Path(folder))
    return query_text({"data": [data], **settings_to_query(settings.replace(**reading), {})})


def _store(workspace: Workspace, table: Table, folder: Path) -> tuple[str, dict[str, object]]:
    """The id of the table's copy, and the options that read it back.

    Parquet holds no faces, and would spell out every zero. So a mesh goes as OFF and a sparse
    matrix as AnnData, with the other columns joined to it.
    """

    def add(path: Path, data: str | None = None) -> str:
        workspace.add_file(path, stored := workspace.file_id(path, data), data)
        return stored

    cells = folder / "table.parquet"
    if table.mesh is not None:
        held = coordinate_names(table)
        (first := folder / "mesh.off").write_bytes(off_bytes(table, held, table.mesh))
    elif isinstance(table.values, SparseValues):
        held = _write_matrix(table, table.values, first := folder / "table.h5ad")
    else:
        kinds = _write(table, table.columns, cells)
        return add(cells), {"kind": kinds}
    data, written = add(first), set(held)
    if not (others := [column for column in table.columns if column.name not in written]):
        return data, {}
    kinds = _write(table, others, cells)
    return data, {"kind": kinds, "join": add(cells, data), "join_on": ROW_NUMBER}


def _write_matrix(table: Table, values: SparseValues, path: Path) -> list[str]:
    """Returns the names of the columns that the file holds, with that of its rows' labels."""
    from mapperlab.core.data.formats.h5ad import write_h5ad

    stored, label = values.slots >= 0, table.label_column
    names, labels = [*compress(table.names, stored)], table.row_labels(range(table.row_count))
    title = label.name if label else unique_names([*table.names, "label"])[-1]
    write_h5ad(path, values.matrix[:, values.slots[stored]], title, labels, names)
    return [title, *names]


def _write(table: Table, columns: Sequence[Column], path: Path) -> list[str]:
    """Returns the overrides with which the file is read back as the same kinds of column.

    Its kind also keeps a column's -999, which would otherwise be taken for a blank.
    """
    pl.DataFrame([_series(table, column) for column in columns]).write_parquet(path)
    read = read_table(path)
    blanks = table.profile.missing
    return [
        f"{ours.name}={ours.kind}"
        for ours, theirs, missing in zip(columns, read.columns, read.profile.missing, strict=True)
        if ours.kind != theirs.kind or missing > blanks[table.position(ours.name)]
    ]


def _series(table: Table, column: Column) -> pl.Series:
    if column.levels is not None:
        order = [column.levels[code] for code in column.order or ()]
        kind = pl.Enum(order) if order else pl.String
        return pl.Series(column.name, table.cells(column.name), kind)
    numbers = pl.Series(column.name, table.column_values(column.name), nan_to_null=True)
    return (numbers * 1e6).cast(pl.Datetime("us")) if column.kind == "date" else numbers
