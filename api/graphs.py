"""The functions that make graphs, and those that give their inputs."""

from numbers import Real
from typing import Any, Unpack

from numpy.typing import ArrayLike

from mapperlab.api.inputs import is_borrowed, pipeline_of_inputs
from mapperlab.api.keywords import (
    CommonKeywords,
    Keywords,
    RipsKeywords,
    SuggestKeywords,
    of_method,
    takes_settings,
)
from mapperlab.api.results import Graph, Pipeline, Suggestion
from mapperlab.core.analysis.suggestions import suggest as suggestions
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.settings import MAX_INTERVALS, OF_A_VIEW, GraphSettings, Settings
from mapperlab.core.data.real_numbers import real_numbers
from mapperlab.core.data.table import Column, Table
from mapperlab.core.output import pipeline as output
from mapperlab.core.topology.covers.registry import cover_intervals
from mapperlab.core.topology.methods.reeb import checked_surface, reeb_of_mesh


@takes_settings()
def mapper(points: Any, lens: Any = None, **settings: Unpack[Keywords]) -> Graph:
    """Build the Mapper graph of a table. A setting that is left out is chosen from the data.

    Parameters
    ----------
    points : array, data frame, Table or path
        One row for each observation.
    lens : str, array, function or transformer, or a list of two, optional
        The quantity along which rows are sliced: the name of a lens or a column, or a value for
        each row. A function or a scikit-learn transformer is given the scaled columns as an array.
    **settings

    Returns
    -------
    Graph
        A node for each cluster of each slice, joined to the nodes with which it shares rows.

    Examples
    --------
    >>> graph = ml.mapper(ml.example("circle"), "x", intervals=6, overlap=0.3, radius=0.5)
    >>> graph.components, graph.loops
    (1, 1)
    """
    return _graph(points, lens, {**settings})


@takes_settings([name for name in Settings.model_fields if name not in OF_A_VIEW])
def suggest(points: Any, **settings: Unpack[SuggestKeywords]) -> list[Suggestion]:
    """Find a few good graphs of a table that really differ, as the page's Other views does.

    Parameters
    ----------
    points : array, data frame, Table or path
        One row for each observation.
    **settings

    Returns
    -------
    list of Graph
        The best first, which is the graph that `mapper` gives. Each also has a `title`, and a line
        `about` what it shows.

    Examples
    --------
    >>> [graph.title for graph in ml.suggest(ml.example("torus"))][:2]
    ['Automatic', 'Patches']
    """
    if decided := [name for name in settings if name in OF_A_VIEW]:
        raise SettingError(f"suggest chooses {decided[0]} for each graph. To set it, call mapper.")
    first = pipeline_of_inputs(output.Pipeline, points, None, settings)
    borrowed = is_borrowed(first.table, points)
    return [
        Suggestion.of(view.pipeline, borrowed, title=view.title, about=view.about)
        for view in suggestions.suggest(first)
    ]


@takes_settings(of_method("ball"))
def ball_mapper(
    points: Any,
    radius: float | None = None,
    landmarks: str | ArrayLike | None = None,
    **settings: Unpack[CommonKeywords],
) -> Graph:
    """Build the Ball Mapper graph of a table, which needs no lens.

    Parameters
    ----------
    points : array, data frame, Table or path
        One row for each observation.
    radius : float, optional
        How far a ball reaches from its landmark. It is the setting `ball_radius`.
    landmarks : {"greedy", "farthest"}, int or rows, optional
        The centres of the balls: a rule, a count of random rows, or the rows themselves.
    **settings

    Returns
    -------
    Graph
        A node for each ball, joined to the balls with which it shares rows.

    Examples
    --------
    >>> ml.ball_mapper(ml.example("circle"), radius=0.6).lasting_loops
    1
    """
    given = {"ball_radius": radius, **settings, "method": "ball", "landmarks": landmarks}
    return _graph(points, given.pop("lens", None), given)


@takes_settings(of_method("rips"))
def rips(
    points: Any, radius: float | None = None, max_dim: int = 2, **settings: Unpack[RipsKeywords]
) -> Graph:
    """Build the Vietoris–Rips complex of a table.

    Parameters
    ----------
    points : array, data frame, Table or path
        One row for each observation.
    radius : float, optional
        Vertices closer than this are joined. It is the setting `ball_radius`.
    max_dim : int, default 2
        The highest dimension of a simplex.
    **settings

    Returns
    -------
    Graph
        The vertices and edges. `simplices` holds the whole complex.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> [ml.rips(square, radius).loops for radius in (1, 1.1, 1.5)]
    [0, 1, 0]
    """
    given = {"ball_radius": radius, **settings, "method": "rips", "max_dim": max_dim}
    return _graph(points, given.pop("lens", None), given)


def reeb(triangles: ArrayLike, values: ArrayLike) -> Graph:
    """Build the exact Reeb graph of a function on a triangle mesh.

    Parameters
    ----------
    triangles : array of shape (t, 3)
        The vertex numbers of each triangle, from 0.
    values : array
        The function's value at each vertex. A vertex whose value is NaN is left out.

    Returns
    -------
    Graph
        A node for each critical point, and one for each arc between two of them.

    Examples
    --------
    >>> torus = ml.example("torus")
    >>> ml.reeb(torus.mesh, torus.column_values("x")).loops
    1
    """
    mesh, heights = checked_surface(triangles, values)
    table = Table((Column("value", "number"),), heights[:, None], mesh=mesh, bare=True)
    stages = output.Pipeline(table, Settings(method="reeb", lens=("value",), missing="drop"))
    # It needs no distances, so it need not wait for the stage of points.
    vars(stages)["graph"] = reeb_of_mesh(mesh, heights, stages.given)
    return Graph.of(stages)


@takes_settings()
def pipeline(points: Any, lens: Any = None, **settings: Unpack[Keywords]) -> Pipeline:
    """Set up every stage from a table to its picture. Each is computed when first asked for.

    Parameters
    ----------
    points : array, data frame, Table or path
        One row for each observation. An array is copied, so later changes to it do not count.
    lens : str, array, function or transformer, or a list of two, optional
        As for `mapper`.
    **settings

    Returns
    -------
    Pipeline
        With `table`, `points`, `lens`, `settings`, `reasons`, `graph`, `layout`, `colouring` and
        `notes`.

    Examples
    --------
    >>> ml.pipeline(ml.example("circle"), "x").lens.shape[1]
    1
    """
    return pipeline_of_inputs(Pipeline, points, lens, settings, copy=True)


def intervals(
    values: ArrayLike,
    count: int,
    overlap: float,
    cover: str = "uniform",
    low: float | None = None,
    high: float | None = None,
) -> Floats:
    """Give the closed intervals with which Mapper covers a lens.

    Parameters
    ----------
    values : array
        The lens's value in each row.
    count : int
        The number of intervals.
    overlap : float
        The share of an interval that it has in common with the next, from 0 to below 1.
    cover : {"uniform", "balanced", "padded", "trailing"}, default "uniform"
        Where the intervals lie.
    low, high : float, optional
        Where the cover starts and ends; by default at the smallest and the largest value.

    Returns
    -------
    array of shape (count, 2)
        The two ends of each interval.

    Examples
    --------
    >>> ml.intervals(range(100), 10, 0.5)[1].tolist()
    [9.0, 27.0]
    """
    if not (isinstance(count, Real) and 1 <= count <= MAX_INTERVALS and count == int(count)):
        raise SettingError(
            f"intervals must be a whole number from 1 to {MAX_INTERVALS}; got {count!r}."
        )
    if not (isinstance(overlap, Real) and 0 <= overlap < 1):
        raise SettingError(f"overlap must be at least 0 and below 1; got {overlap!r}.")
    lens = real_numbers(values, "values must be numbers.")
    try:
        lows, highs = (None if end is None else (float(end),) for end in (low, high))
    except (TypeError, ValueError):
        raise SettingError("low and high must be numbers.") from None
    if lens.size != max(lens.shape, default=1) and lens.size:
        raise SettingError(f"values must be those of one lens; got shape {lens.shape}.")
    settings = GraphSettings.parse(
        {"intervals": int(count), "overlap": float(overlap), "cover": cover}
    )
    limits = {"lens_min": lows, "lens_max": highs}
    return cover_intervals(lens.reshape(-1, 1), settings.updated(limits))[0]


def _graph(points: Any, lens: Any, settings: dict[str, Any]) -> Graph:
    # The graph is built at once, so the caller's array need not be copied.
    stages = pipeline_of_inputs(output.Pipeline, points, lens, settings)
    return Graph.of(stages, is_borrowed(stages.table, points))
