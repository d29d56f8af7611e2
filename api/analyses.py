"""The functions that analyse or export a graph."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.api.inputs import (
    by_position,
    groups_of_inputs,
    picks_of_inputs,
    pipeline_of_inputs,
    with_picture,
)
from mapperlab.api.keywords import Keywords, takes_settings
from mapperlab.api.results import Graph
from mapperlab.core.analysis.explain import findings
from mapperlab.core.analysis.explain.explanation import THE_SELECTION, Explanation
from mapperlab.core.analysis.explain.following import Following
from mapperlab.core.analysis.explain.select import rows_in
from mapperlab.core.analysis.noise.report import features_report
from mapperlab.core.analysis.placing.placement import Placement
from mapperlab.core.analysis.rowsets import as_mask
from mapperlab.core.analysis.stability import diagnosis, reports
from mapperlab.core.analysis.survival.comparison import Survival
from mapperlab.core.analysis.time.moves import Moves, moves_of
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.progress import progress_bar
from mapperlab.core.base.settings import PictureSettings
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.pipeline import Pipeline


@takes_settings()
def sweep(
    points: Any,
    lens: Any = None,
    *,
    counts: Sequence[int] | None = None,
    values: Sequence[float] | None = None,
    steps: int = 20,
    progress: bool = False,
    **settings: Unpack[Keywords],
) -> dict[str, Any]:
    """Compute the stability map: the graph's shape over a grid of interval counts and radii.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings.
    counts : list of int, optional
        The interval counts to try.
    values : list of float, optional
        The radii to try, or the overlaps under a clusterer that has no radius.
    steps : int, default 20
        How many values to try if `values` is left out.
    progress : bool, default False
        Whether to draw a progress bar on standard error.
    **settings

    Returns
    -------
    dict
        `cells[i][j]` counts the nodes, edges, components, loops, flares and rows at
        `intervals[i]` and `values[j]`.

    Examples
    --------
    >>> graph = ml.mapper(ml.example("circle"), "x", overlap=0.3)
    >>> [cell["loops"] for cell in ml.sweep(graph, counts=[6], values=[0.5, 3])["cells"][0]]
    [1, 0]
    """
    is_table = not isinstance(points, Graph | Pipeline)
    given = reports.for_own_axes(settings, counts, values) if is_table else settings
    with progress_bar(progress):
        return reports.sweep_report(pipeline_of(points, lens, given), counts, values, steps)


@takes_settings()
def features(
    points: Any,
    lens: Any = None,
    *,
    repeats: int = 40,
    against_noise: bool = True,
    progress: bool = False,
    **settings: Unpack[Keywords],
) -> dict[str, Any]:
    """List a graph's components, loops and flares, and test each against noise.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings.
    repeats : int, default 40
        The number of resamples, and of nearby settings. With 0 there is no confidence or p-value.
    against_noise : bool, default True
        Whether to run the test against noise, which gives `p` and `supported`.
    progress : bool, default False
        Whether to draw a progress bar on standard error.
    **settings

    Returns
    -------
    dict
        `features` lists each one's `kind`, `name`, `nodes`, `rows`, `confidence`, `p`, and whether
        it is `supported`. `communities` lists those of the graph likewise, and `verdict` sums up.

    Examples
    --------
    >>> graph = ml.mapper(ml.example("circle"), "x", intervals=6, overlap=0.3, radius=0.5)
    >>> [each["kind"] for each in ml.features(graph, repeats=5)["features"]]
    ['component', 'loop']
    """
    with progress_bar(progress):
        return features_report(pipeline_of(points, lens, settings), repeats, against_noise)


@takes_settings()
def diagnose(
    points: Any, lens: Any = None, **settings: Unpack[Keywords]
) -> diagnosis.Diagnosis | None:
    """Say what makes a graph useless or misleading, and which settings mend it.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings.
    **settings

    Returns
    -------
    Diagnosis or None
        `text` names the fault, and `changes` holds the settings to change. None if all is well.

    Examples
    --------
    >>> ml.diagnose(ml.mapper(ml.example("circle"), "x", radius=1e-4, min_samples=5)).kind
    'empty'
    """
    return diagnosis.diagnose(pipeline_of(points, lens, settings))


@takes_settings()
def explain(
    points: Any,
    rows: ArrayLike,
    others: ArrayLike | None = None,
    lens: Any = None,
    *,
    picked_by: str | Collection[str] = (),
    **settings: Unpack[Keywords],
) -> Explanation:
    """Rank the columns by how far some rows differ from others.

    Parameters
    ----------
    points, lens
        The `Graph` in which the rows were found; or the arguments of `mapper`, with its settings.
        The columns that built the graph are marked as circular.
    rows : row numbers, mask or pandas.Index
        The rows to explain.
    others : row numbers, mask or pandas.Index, optional
        The rows to compare them with; by default all the rest.
    picked_by : str or list of str, optional
        The columns by whose values the rows were chosen. They are circular too.
    **settings

    Returns
    -------
    Explanation
        `summary` sums it up, `differences` is the ranked table, and `[name]` one column's line.
        `words` are the distinctive words of any free text. An embedding's coordinates are not
        ranked, as `left_out` then says.

    Examples
    --------
    >>> graph = ml.mapper(ml.example("breast_cancer"))
    >>> ml.explain(graph, ml.communities(graph)[0])["diagnosis"].significant
    True
    """
    built = pipeline_of(points, lens, settings)
    count, index = built.table.row_count, built.index
    first = as_mask(by_position(rows, index, "rows"), count)
    second = None if others is None else as_mask(by_position(others, index, "others"), count)
    return findings.explain(built, first, second, picked_by=picks_of_inputs(built, picked_by))


@takes_settings()
def following(points: Any, lens: Any = None, **settings: Unpack[Keywords]) -> list[Following]:
    """Rank the columns by how well they follow a graph, which says what to colour it by.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings.
    **settings

    Returns
    -------
    list of Following
        Each `column` with its `score`, from about 0 for noise to 1, and whether it is `circular`.

    Examples
    --------
    >>> ml.following(ml.mapper(ml.example("circle"), "x", intervals=20, radius=3))[0].column
    'x'
    """
    return findings.following(pipeline_of(points, lens, settings))


@takes_settings()
def communities(
    points: Any, lens: Any = None, *, resolution: float = 1.0, **settings: Unpack[Keywords]
) -> list[np.ndarray]:
    """Split a graph into Louvain communities.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings.
    resolution : float, default 1
        A higher one gives more and smaller communities.
    **settings

    Returns
    -------
    list of arrays
        The row numbers of each community, the largest first.

    Examples
    --------
    >>> len(ml.communities(ml.mapper(ml.example("circle")))) > 1
    True
    """
    built = pipeline_of(points, lens, settings)
    community_of = findings.communities(built, resolution)
    return [
        np.flatnonzero(rows_in(built.graph, community_of == n)) for n in np.unique(community_of)
    ]


@takes_settings()
def moves(points: Any, lens: Any = None, **settings: Unpack[Keywords]) -> Moves:
    """Count how rows move between a graph's nodes in time, and find where that has a direction.

    Parameters
    ----------
    points, lens
        A `Graph` alone; or the arguments of `mapper`, with its settings. `order_by` and
        `series_by` name the time and the subject, where the table does not make them plain.
    **settings

    Returns
    -------
    Moves
        `arrows` holds the two nodes of each arrow, and `during(start, end)` the rows of a range.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 1], [1, 0]] * 10
    >>> ml.moves(ml.ball_mapper(square, radius=0.5, order_by="none")).arrows.tolist()
    [[0, 1], [3, 0], [1, 2], [2, 3]]
    """
    return moves_of(pipeline_of(points, lens, settings))


@takes_settings(PictureSettings.model_fields)
def export(
    graph: Graph | Pipeline | Survival,
    suffix: str,
    *,
    groups: Mapping[str, ArrayLike] | Sequence[ArrayLike] = (),
    selection: ArrayLike | None = None,
    picked_by: str | Collection[str] = (),
    placed: Placement | None = None,
    **settings: Unpack[Keywords],
) -> bytes:
    """Give the contents of a figure, a table of rows or a file for another program.

    Parameters
    ----------
    graph : Graph, Pipeline or Survival
        What to export. The result of `survival` gives its curves, as "svg", "png" or "pdf".
    suffix : str
        "svg", "png", "pdf", "html", "json", "graphml", "kmapper.json", "csv" or "py"; or a file
        name that ends in one of them. "report", "features", "html-with-contents" and
        "csv-without-measurements" name the other formats.
    groups : dict of rows by name, or list of rows, optional
        Groups to outline and label in a figure, and to list in a table. Rows are given as to
        `explain`. A list's groups are named by what sets each apart.
    selection : row numbers, mask or pandas.Index, optional
        Rows to light in a figure, such as those of a range of time. A table keeps only these.
    picked_by : str or list of str, optional
        The columns by whose values the groups or the selection were chosen. They are circular.
    placed : Placement, optional
        New rows from `graph.place`, which a figure shows as dots on their nodes.
    **settings

    Returns
    -------
    bytes

    Examples
    --------
    >>> b"<svg" in ml.export(ml.mapper(ml.example("circle")), "svg", color="y")
    True
    """
    if isinstance(graph, Survival):
        from mapperlab.core.output.export.curves import curves_figure

        return curves_figure(graph, suffix)
    if not isinstance(graph, Graph | Pipeline):
        raise SettingError("export takes a graph, such as mapper(points), or a pipeline.")
    picture = {name: v for name, v in settings.items() if name in PictureSettings.model_fields}
    others = {name: v for name, v in settings.items() if name not in picture}
    built = with_picture(pipeline_of(graph, None, others), picture)
    lit = None
    if selection is not None:
        lit = as_mask(by_position(selection, built.index, "selection"), built.table.row_count)
    named = groups_of_inputs(built, groups)
    extras = Extras(
        selection=lit,
        placed=placed.counts if placed else None,
        groups=named,
        picked_by=dict.fromkeys([*named, THE_SELECTION], picks_of_inputs(built, picked_by)),
    )
    return formats.export(built, suffix, extras)


def pipeline_of(points: Any, lens: Any, settings: Mapping[str, Any]) -> Pipeline:
    if not isinstance(points, Graph | Pipeline):
        return pipeline_of_inputs(Pipeline, points, lens, settings)
    if given := [*(["lens"] if lens is not None else []), *settings]:
        raise SettingError(
            f"A graph keeps the settings that it was made with, so {given[0]} cannot be given "
            "here. Make another graph with it, and pass that."
        )
    return points.pipeline if isinstance(points, Graph) else points
