"""The public Python functions."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.arrays import Floats
from mapperlab.core.errors import NotFoundError, SettingError
from mapperlab.core.examples.builtin import EXAMPLES
from mapperlab.core.graph import Graph
from mapperlab.core.methods.reeb import reeb_of_mesh
from mapperlab.core.pipeline import Pipeline
from mapperlab.core.settings import Settings
from mapperlab.core.table.frames import as_table
from mapperlab.core.table.model import Table


def mapper(points: Any, lens: Any = None, **settings: Any) -> Graph:
    """The Mapper graph of an array, a data frame or a table.

    `lens` is one or two of: a lens's name, a column's name, or a value for each row.
    Any other setting is a keyword; what is left out is chosen from the data.
    """
    stages = pipeline(points, lens, **settings)
    return replace(stages.graph, source=(stages.table, stages.arrays))


def ball_mapper(
    points: Any, radius: float | None = None, landmarks: Any = None, **settings: Any
) -> Graph:
    """The Ball Mapper graph. `landmarks` is a rule's name, a count of random rows, or rows."""
    return mapper(points, **_at_scale("ball", radius, settings), landmarks=landmarks)


def rips(points: Any, radius: float | None = None, max_dim: int = 2, **settings: Any) -> Graph:
    """The Vietoris–Rips complex: its skeleton as the graph, and all of it as `simplices`."""
    return mapper(points, **_at_scale("rips", radius, settings), max_dim=max_dim)


def reeb(triangles: ArrayLike, values: ArrayLike) -> Graph:
    """The exact Reeb graph of `values`, one for each vertex, on (t, 3) `triangles`."""
    return reeb_of_mesh(triangles, values)


def pipeline(points: Any, lens: Any = None, **settings: Any) -> Pipeline:
    """Every stage of a graph, from the same arguments as `mapper`."""
    table = as_table(points)
    names, arrays = [], {}
    for number, item in enumerate(_lens_items(lens), start=1):
        name = item if isinstance(item, str) else f"lens {number}"
        if not isinstance(item, str):
            while name in table.positions:
                name += "*"
            arrays[name] = _lens_array(item, table.row_count)
        names.append(name)
    return Pipeline(table, Settings.parse(settings | {"lens": names or None}), arrays=arrays)


def example(name: str) -> Table:
    """One of the built-in tables."""
    if name not in EXAMPLES:
        raise NotFoundError(f"There is no example {name!r}. There are {', '.join(EXAMPLES)}.")
    return EXAMPLES[name].load()


def _at_scale(method: str, radius: float | None, settings: dict[str, Any]) -> dict[str, Any]:
    return {"ball_radius": radius} | settings | {"method": method}


def _lens_items(lens: Any) -> list[Any]:
    if lens is None:
        return []
    if isinstance(lens, str):
        return [lens]
    if isinstance(lens, list | tuple) and (
        all(isinstance(item, str) for item in lens)
        or (len(lens) <= 2 and all(map(_is_one_lens, lens)))
    ):
        return list(lens)
    values = _numbers(lens)
    return list(values.T) if values.ndim == 2 and values.shape[1] <= 2 else [values]


def _is_one_lens(item: Any) -> bool:
    """A short plain list is instead one row's values under the lenses."""
    if isinstance(item, list | tuple):
        return len(item) > 2
    return isinstance(item, str) or np.ndim(item) == 1


def _lens_array(item: Any, row_count: int) -> Floats:
    values = _numbers(item)
    if values.shape != (row_count,):
        raise SettingError(
            f"lens must have one or two values for each of the {row_count:,} rows; "
            f"got shape {values.shape}."
        )
    return values


def _numbers(lens: Any) -> Floats:
    try:
        if np.iscomplexobj(lens):
            raise TypeError
        if hasattr(lens, "filled"):  # A masked value is a missing one.
            lens = lens.astype(np.float64).filled(np.nan)
        return np.asarray(lens, np.float64)
    except (TypeError, ValueError):
        raise SettingError(
            "lens must be one or two names of lenses or columns, or a real number for each row."
        ) from None
