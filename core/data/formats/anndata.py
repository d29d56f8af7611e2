"""AnnData objects, and the choice among the layers that they and their files hold."""

from collections.abc import Container, Mapping
from typing import Any

import numpy as np

from mapperlab.core.base.errors import ChoiceNeededError, LimitError, SettingError, TableError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.annotated import Annotated, Axis, annotated_table, numbered
from mapperlab.core.data.formats.frame import frame_sheet
from mapperlab.core.data.limits import check_matrix
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table

MAIN, RAW = "X", "raw"


def anndata_table(data: Any, options: ReadOptions) -> Table:
    """Of an object, which is left as it is."""
    main = {MAIN: data.X, RAW: None if data.raw is None else data.raw.X}
    layers, embeddings = named_layers(main, data.layers, data.obsm)
    shapes = {name: matrix.shape for name, matrix in layers.items()}
    sparse = {name for name, matrix in layers.items() if hasattr(matrix, "format")}
    name, reading = choose_layer(shapes, sparse, options)
    matrix = layers[name]
    if hasattr(matrix, "to_memory"):
        matrix = matrix.to_memory()
    if name in embeddings:
        columns = embedding_axis(name, shapes[name][1])
    else:
        columns = _axis(data.raw.var if name == RAW else data.var, "gene")
    matrix = matrix if hasattr(matrix, "tocoo") else np.asarray(matrix)
    rows = _axis(data.obs, "cell")
    source = Annotated(matrix, rows, columns, reading, are_coordinates=name in embeddings)
    return annotated_table(source, options)


def named_layers(
    main: Mapping[str, Any], layers: Mapping[str, Any], embeddings: Mapping[str, Any]
) -> tuple[dict[str, Any], set[str]]:
    """Every matrix under the name that `layer` takes, and the names of the embeddings."""
    named = {name: matrix for name, matrix in main.items() if matrix is not None}
    embedded = set()
    for group, matrices in (("layers", layers), ("obsm", embeddings)):
        # Recent versions of anndata list X among the layers, under None.
        for key in filter(None, matrices):
            name = f"{group}/{key}" if key in named or key in main else key
            named[name] = matrices[key]
            if group == "obsm":
                embedded.add(name)
    return named, embedded


def choose_layer(
    shapes: Mapping[str, tuple[int, ...]], sparse: Container[str], options: ReadOptions
) -> tuple[str, dict[str, object]]:
    """The layer to read, which is within the limits, and the `reading` that says so.

    The entries of the `sparse` layers are counted when they are loaded.
    """
    shapes = {
        name: shape[::-1] if options.transpose else shape
        for name, shape in shapes.items()
        if len(shape) == 2
    }
    if not shapes:
        raise TableError("The AnnData holds no matrix: no X, no layer and no embedding.")
    if options.layer and options.layer not in shapes:
        raise SettingError(f"There is no layer {options.layer!r}. There are {listed(shapes)}.")
    name = options.layer or MAIN
    faults = {each: _past_the_limits(shape, each in sparse) for each, shape in shapes.items()}
    fault = faults.get(name, "The AnnData has no X.")
    if not fault:
        return name, {"format": "anndata", "layer": name, "layers": list(shapes)}
    others = [other for other in shapes if not faults[other]]
    if options.layer or not others:
        raise LimitError(fault)
    raise ChoiceNeededError(
        f"{fault} Another layer or embedding can be read instead.",
        {f"Read {other}": {"layer": other} for other in others},
    )


def embedding_axis(name: str, count: int) -> Axis:
    return numbered(f"{name}_" if name[-1].isdigit() else name, count)


def _past_the_limits(shape: tuple[int, ...], is_sparse: bool) -> str | None:
    try:
        check_matrix(shape[0], shape[1], 0 if is_sparse else None)
    except LimitError as error:
        return str(error)
    return None


def _axis(frame: Any, title: str) -> Axis:
    sheet = frame_sheet(frame.reset_index(drop=True))
    annotations = list(zip(sheet.names, sheet.cells, strict=True))
    return Axis(str(frame.index.name or title), list(map(str, frame.index)), annotations)
