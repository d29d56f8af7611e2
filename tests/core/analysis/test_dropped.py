import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.dropped import uneven_losses
from mapperlab.core.data.frames import as_table

ROWS = np.arange(200)
TABLE = as_table(
    pd.DataFrame(
        {
            "x": np.sin(ROWS),
            "cells": np.where(ROWS < 25, "NK", np.where(ROWS < 190, "T", None)),
            "sex": np.where(ROWS % 2, "f", "m"),
            "cluster": ROWS // 20,
        }
    )
)


@pytest.mark.parametrize(
    ("dropped", "text"),
    [
        (ROWS[:4], ""),
        (ROWS[::3], ""),
        (ROWS, ""),
        (ROWS[:12], "60% of cluster “0” and 48% of cells “NK”"),
        (ROWS[180:], "all of cluster “9”"),
        (
            ROWS[:70],
            "all of cells “NK”, all of cluster “0”, all of cluster “1”"
            " and much of 2 more categories",
        ),
    ],
)
def test_only_categories_that_lose_more_than_the_rest_are_named(dropped, text):
    assert uneven_losses(TABLE, ["x"], dropped) == text


def test_the_note_does_not_depend_on_the_colour():
    x = np.concatenate([np.linspace(0, 1, 90), 10.5 + np.arange(10)])
    frame = pd.DataFrame({"x": x, "cells": ["T"] * 80 + ["NK"] * 20})
    settings = {"scale": "none", "intervals": 1, "radius": 0.1, "color": "x"}
    note = "These settings drop 10 rows, including 50% of cells “NK”."
    assert note in ml.mapper(frame, "x", min_samples=3, **settings).pipeline.notes
    assert not ml.mapper(frame, "x", min_samples=1, **settings).pipeline.losses
