"""The public Python functions."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from mapperlab.core.checksum import checksum
from mapperlab.core.errors import NotFoundError
from mapperlab.core.examples.builtin import EXAMPLES
from mapperlab.core.graph import Graph
from mapperlab.core.inputs import Inputs, by_position, read_inputs
from mapperlab.core.methods.reeb import reeb_of_mesh
from mapperlab.core.pipeline import Pipeline
from mapperlab.core.settings import Settings
from mapperlab.core.table.model import Table


def mapper(points: Any, lens: Any = None, **settings: Any) -> Graph:
    """The Mapper graph of an array, a data frame or a table.

    `lens` is one or two of: a lens's name, a column's name, or a value for each row.
    Any other setting is a keyword; what is left out is chosen from the data.
    """
    # The graph is built at once, so the caller's array need not be copied.
    inputs = read_inputs(points, lens, settings)
    graph = _stages(inputs, settings).graph
    as_given = checksum(inputs.table.values) if inputs.borrowed else None
    return replace(graph, source=inputs, source_checksum=as_given)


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
    """Every stage of a graph, from the same arguments as `mapper`, which it copies."""
    return _stages(read_inputs(points, lens, settings).owned(), settings)


def example(name: str) -> Table:
    """One of the built-in tables."""
    if name not in EXAMPLES:
        raise NotFoundError(f"There is no example {name!r}. There are {', '.join(EXAMPLES)}.")
    return EXAMPLES[name].load()


def _at_scale(method: str, radius: float | None, settings: dict[str, Any]) -> dict[str, Any]:
    return {"ball_radius": radius} | settings | {"method": method}


def _stages(inputs: Inputs, settings: dict[str, Any]) -> Pipeline:
    settings = settings | {"lens": inputs.lens or None}
    if hasattr(landmarks := settings.get("landmarks"), "__array__"):
        rows = by_position(landmarks, inputs.index, "landmarks")
        is_mask = rows.shape == (inputs.table.row_count,) and rows.dtype == bool
        settings["landmarks"] = rows.nonzero()[0] if is_mask else rows
    parsed = Settings.parse(settings)
    return Pipeline(inputs.table, parsed, arrays=inputs.arrays, index=inputs.index)
