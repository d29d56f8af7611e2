"""Random series that have no cycle, although each row depends on those before it."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import butter, lfilter

_SETTLING = 200


def _subjects(white):
    """Each has 20 visits and a level of its own."""
    smooth = gaussian_filter1d(white, 2)
    subject, visit = np.divmod(np.arange(len(white)), 20)
    return {"subject": subject, "visit": visit, "value": smooth + white[::-1][subject]}


_FILTERS = {
    "moving average": lambda white: uniform_filter1d(white, 20),
    "Gaussian filter": lambda white: gaussian_filter1d(white, 8),
    "low-pass filter": lambda white: lfilter(*butter(4, 0.1), white),
    "band-pass filter": lambda white: lfilter(*butter(2, (0.13, 0.2), "band"), white),
    "AR(1)": lambda white: lfilter([1], [1, -0.9], white),
    "AR(2)": lambda white: lfilter([1], [1, -1.645, 0.9025], white),  # It rings every 12 rows.
    "random walk": np.cumsum,
    "trend": lambda white: gaussian_filter1d(white, 3) + np.linspace(0, 3, len(white)),
    "curved trend": lambda white: white + 15 * np.linspace(-1, 1, len(white)) ** 2,
    "short series of subjects": _subjects,
}
NOISES = tuple(_FILTERS)


def noise_series(name, rows, seed):
    white = np.random.default_rng(seed).normal(size=rows + 2 * _SETTLING)
    return pd.DataFrame(_FILTERS[name](white)).rename(columns=str)[_SETTLING:-_SETTLING]


def noisy_sine(rows, period, noise, seed):
    """Its amplitude is 1, and `noise` is a standard deviation."""
    wave = np.sin(2 * np.pi * np.arange(rows) / period)
    return pd.DataFrame({"value": wave + noise * np.random.default_rng(seed).normal(size=rows)})
