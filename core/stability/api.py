"""The public Python functions that say which parts of a graph are real."""

from collections.abc import Sequence
from typing import Any

from mapperlab.core.api import pipeline
from mapperlab.core.progress import progress_bar
from mapperlab.core.stability import diagnosis, reports


def sweep(
    points: Any,
    lens: Any = None,
    *,
    counts: Sequence[int] | None = None,
    values: Sequence[float] | None = None,
    steps: int = 20,
    progress: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """The stability map: the graph's shape at each of the interval `counts` and radius `values`."""
    with progress_bar(progress):
        return reports.sweep_report(pipeline(points, lens, **settings), counts, values, steps)


def features(
    points: Any, lens: Any = None, *, repeats: int = 40, progress: bool = False, **settings: Any
) -> dict[str, Any]:
    """The graph's components, loops and flares, each with its rows and how often it recurs."""
    with progress_bar(progress):
        return reports.features_report(pipeline(points, lens, **settings), repeats)


def diagnose(points: Any, lens: Any = None, **settings: Any) -> diagnosis.Diagnosis | None:
    """What is wrong with the graph, and the settings that mend it; None if nothing is."""
    return diagnosis.diagnose(pipeline(points, lens, **settings))
