"""x = 0…9 under two intervals: node A holds rows 0…6, and node B rows 3…9."""

import numpy as np
import pandas as pd

import mapperlab as ml

LINE_SETTINGS = {
    "columns": "x",
    "scale": "none",
    "lens": "x",
    "intervals": 2,
    "overlap": 0.5,
    "radius": 1.5,
}
X = np.arange(10.0)


def line_pipeline(columns=None, **settings):
    return ml.pipeline(pd.DataFrame({"x": X, **(columns or {})}), **LINE_SETTINGS | settings)
