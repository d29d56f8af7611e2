"""The functions that compare survival, and write a study up."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mapperlab.api.analyses import pipeline_of
from mapperlab.api.inputs import groups_of_inputs, picks_of_inputs
from mapperlab.api.keywords import Keywords, takes_settings
from mapperlab.api.results import Graph
from mapperlab.core.analysis.explain.explanation import THE_SELECTION
from mapperlab.core.analysis.explain.survival import survival_of
from mapperlab.core.analysis.survival.comparison import Survival
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formats import export
from mapperlab.core.output.pipeline import Pipeline


@takes_settings()
def survival(
    points: Any,
    rows: ArrayLike | Mapping[str, ArrayLike] | Sequence[ArrayLike],
    others: ArrayLike | None = None,
    time: str | None = None,
    event: str | None = None,
    *,
    event_value: object = None,
    picked_by: str | Collection[str] = (),
    lens: Any = None,
    **settings: Unpack[Keywords],
) -> Survival:
    """Compare the survival of some rows with that of others, or of several groups.

    Parameters
    ----------
    points, lens
        The `Graph` in which the rows were found; or the arguments of `mapper`, with its settings.
    rows : row numbers, mask or pandas.Index; or a dict of these by name, or a list of them
        The rows, or the groups. Hazard ratios are against the last. A list's are named for you.
    others : row numbers, mask or pandas.Index, optional
        The rows to compare them with. For one group, it is by default all the rest.
    time, event : str, optional
        The columns of the follow-up time and of how it ended. Those left out are recognised.
    event_value : value or list, optional
        The value of `event` that means an event. It is needed where that is not plain, as with
        the codes 1 and 2.
    picked_by : str or list of str, optional
        The columns by whose values or colours the rows were chosen.
    **settings

    Returns
    -------
    Survival
        `p` is the log-rank test's. `hazard_ratio` and its 95% `interval` are of the first group
        against the last. Each of `groups` has its own, with `size`, `events`, `median`, `curve`
        and `band`. `circular` names any outcome that formed the groups. `export` draws them.
        `proportional_p` is small if the hazards are not proportional, as when curves cross.

    Examples
    --------
    >>> table = {"dose": [1, 2, 3, 4, 5, 6], "months": [3, 9, 5, 7, 11, 13], "died": [1] * 6}
    >>> found = ml.survival(table, [0, 1, 2], time="months", event="died")
    >>> round(found.p, 2), found.hazard_ratio > 1
    (0.11, True)
    """
    built = pipeline_of(points, lens, settings)
    is_list = isinstance(rows, list | tuple) and len(rows) and np.ndim(rows[0])
    given = rows if is_list or isinstance(rows, Mapping) else {THE_SELECTION: rows}
    masks = list(groups_of_inputs(built, given).items())
    if others is not None:
        masks += groups_of_inputs(built, {"the other group": others}).items()
    return survival_of(
        built, masks, _outcome(time, event, event_value), picks_of_inputs(built, picked_by)
    )


def report(
    graph: Graph | Pipeline,
    groups: Mapping[str, ArrayLike] | Sequence[ArrayLike] = (),
    *,
    time: str | None = None,
    event: str | None = None,
    event_value: object = None,
    picked_by: str | Collection[str] = (),
) -> bytes:
    """Write a graph up as one HTML file: its figure, methods, tests, groups and references.

    Parameters
    ----------
    graph : Graph or Pipeline
        What to report.
    groups : dict of rows by name, or list of rows, optional
        The groups to label and compare; by default the graph's large components or communities.
    time, event, event_value : optional
        As for `survival`. A table with no outcome gets no curves.
    picked_by : str or list of str, optional
        The columns by whose values or colours the groups were chosen.

    Returns
    -------
    bytes

    Examples
    --------
    >>> b"Works to cite" in ml.report(ml.mapper(ml.example("circle").take(range(25))))
    True
    """
    if not isinstance(graph, Graph | Pipeline):
        raise SettingError("report takes a graph, such as mapper(points), or a pipeline.")
    built = pipeline_of(graph, None, {})
    named = groups_of_inputs(built, groups)
    picks = dict.fromkeys(named, picks_of_inputs(built, picked_by))
    extras = Extras(groups=named, picked_by=picks, outcome=_outcome(time, event, event_value))
    return export(built, "report", extras)


def _outcome(time: object, event: object, value: Any) -> OutcomeOptions:
    if not all(isinstance(name, str | None) for name in (time, event)):
        raise SettingError("time and event name columns. Add the values to the table as columns.")
    values = value if isinstance(value, list | tuple | set | np.ndarray) else [value]
    texts = None if value is None else [str(each) for each in values]
    return OutcomeOptions.parse({"time": time, "event": event, "event_value": texts})
