"""The public Python functions for explaining."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.core.api import pipeline
from mapperlab.core.explain import findings
from mapperlab.core.explain.explanation import Explanation
from mapperlab.core.explain.following import Following
from mapperlab.core.explain.select import rows_in
from mapperlab.core.inputs import by_position
from mapperlab.core.rowsets import as_mask


def explain(
    points: Any,
    rows: ArrayLike,
    others: ArrayLike | None = None,
    lens: Any = None,
    *,
    picked_by: str | Collection[str] = (),
    **settings: Any,
) -> Explanation:
    """What sets `rows` apart from `others`, by default from the rest of the table.

    Each is a list of row numbers, a mask, or a pandas Index of the frame's labels.
    `lens` and the settings are those of the graph in
    which the rows were found, and decide only which columns are marked as circular. So does
    `picked_by`, the columns by whose values the rows were chosen.
    """
    built = pipeline(points, lens, **settings)
    count, index = built.table.row_count, built.index
    first = as_mask(by_position(rows, index, "rows"), count)
    second = None if others is None else as_mask(by_position(others, index, "others"), count)
    picks = [picked_by] if isinstance(picked_by, str) else picked_by
    return findings.explain(built, first, second, picked_by=picks)


def following(points: Any, lens: Any = None, **settings: Any) -> list[Following]:
    """The columns, ranked by how well they follow the graph of `mapper(points, lens, …)`."""
    return findings.following(pipeline(points, lens, **settings))


def communities(
    points: Any, lens: Any = None, *, resolution: float = 1.0, **settings: Any
) -> list[np.ndarray]:
    """The row numbers of each Louvain community of the graph, the largest first."""
    built = pipeline(points, lens, **settings)
    community_of = findings.communities(built, resolution)
    return [
        np.flatnonzero(rows_in(built.graph, community_of == n)) for n in np.unique(community_of)
    ]
