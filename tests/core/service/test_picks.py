import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.rowsets import Selection
from mapperlab.core.service.picks import after_pick
from support.line import LINE_SETTINGS, X

AGE = "age, in years"
OLD = {"tool": "range", "column": AGE, "low": "25", "high": "", "narrow": False}
LEFT = {"tool": "range", "column": "x", "low": "", "high": "6", "narrow": True}
ALL = {"outline": [[-999, -999], [999, -999], [0, 999]], "camera": np.eye(4).ravel().tolist()}


@pytest.mark.parametrize(
    ("picks", "rows", "columns"),
    [
        ([OLD], [5, 6, 7, 8, 9], {AGE}),
        ([OLD, LEFT], [5, 6], {AGE, "x"}),
        ([OLD, {"tool": "invert"}], [0, 1, 2, 3, 4], {AGE}),
        ([OLD, {"rows": [9], "mode": "toggle"}], [5, 6, 7, 8], {AGE}),
        ([OLD, {"rows": [9]}], [9], set()),
        ([ALL], list(range(10)), {AGE}),
    ],
)
def test_a_selection_remembers_the_columns_that_picked_it(picks, rows, columns):
    pipeline = ml.pipeline(pd.DataFrame({"x": X, AGE: X**2}), **LINE_SETTINGS, axes=[AGE])
    token = None
    for pick in picks:
        token = after_pick(Selection.of(token, 10), pick, pipeline).token
    selection = Selection.of(token, 10)
    assert (np.flatnonzero(selection.rows).tolist(), selection.picked_by) == (rows, columns)
