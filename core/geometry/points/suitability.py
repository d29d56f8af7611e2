"""Tables that would give a clean but meaningless graph under the metric in use."""

import numpy as np

from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.data.matrix import holds_similarities, matrix_positions
from mapperlab.core.data.names import listed
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.metrics import Metric

SIMILARITIES = (
    "The table is a matrix of similarities or correlations: it is square and symmetric, and largest"
    " on its diagonal, where distances are 0. Turn it into distances first, such as 1 − r."
)
_MOST_LEVELS = 10


def check_suitability(table: Table, positions: list[int], metric: Metric | None) -> None:
    """`metric` is the one that the user chose, if any."""
    if metric is None:
        matrix = matrix_positions(table, holds_similarities)
        if matrix and {*positions} & {*matrix}:
            raise ChoiceNeededError(
                SIMILARITIES,
                {"Compare its rows as if they were measurements": {"metric": "euclidean"}},
            )
    elif metric.only_asks and not table.any_metric:
        _check_discrete(table, positions, metric)


def _check_discrete(table: Table, positions: list[int], metric: Metric) -> None:
    """Refuse if half the columns are continuous. A few only shift all distances alike."""
    profile = table.profile
    numbers = np.array([n for n in positions if table.columns[n].levels is None], np.intp)
    has_many = profile.distinct > _MOST_LEVELS
    seldom_repeats = 2 * profile.distinct > profile.sampled
    is_continuous = np.where(profile.whole, has_many & seldom_repeats, has_many | seldom_repeats)
    unsuited = numbers[is_continuous[numbers] & (profile.distinct[numbers] > 2)]
    asks = "whether two values are equal"
    if metric.only_asks == "zero":
        # Abundances are continuous too, but their zeros say what is absent.
        unsuited = unsuited[(table.values[:, unsuited] == 0).mean(axis=0) < 0.05]
        asks = "whether a value is zero"
    if 2 * len(unsuited) >= len(positions):
        raise SettingError(
            f"The {metric.name} metric only asks {asks}, which says nothing about continuous"
            f" columns: {listed(table.names[n] for n in unsuited)}. Choose another metric, such"
            " as euclidean, or columns of categories or of 0 and 1."
        )
