"""The statistics of two sorted samples: Kolmogorov–Smirnov, chi-squared and Fisher's test.

SciPy has them all, and the tests compare with it. These are compiled because SciPy takes one
column at a time, which is too slow for a table of genes (`benchmarks/explain.py`).
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.kernel import kernel

# A pair holds one value for each group. `shares` are of the value `level`, one of `levels`.
MEASURES = np.dtype(
    [
        ("counts", np.int64, 2),
        ("means", np.float64, 2),
        ("medians", np.float64, 2),
        ("shares", np.float64, 2),
        ("level", np.float64),
        ("levels", np.int64),
        ("separation", np.float64),
        ("effect", np.float64),
        ("statistic", np.float64),
        ("p", np.float64),
    ]
)
Measures: TypeAlias = NDArray[np.void]

# Below this expected count the chi-squared distribution overstates the evidence.
_LEAST_EXPECTED = 5


@kernel
def measure_sorted(block: Floats, split: int, categorical: Mask, measures: Measures) -> None:
    """Each row of `block` is two sorted samples, parted at `split`; missing values are infinite."""
    for j in range(len(block)):
        out = measures[j]
        a, b = block[j, :split], block[j, split:]
        a, b = a[: np.searchsorted(a, np.inf)], b[: np.searchsorted(b, np.inf)]
        m, n = len(a), len(b)
        out["counts"][0], out["counts"][1] = m, n
        if m == 0 or n == 0:
            continue
        low, high = min(a[0], b[0]), max(a[-1], b[-1])
        if categorical[j]:
            _compare_shares(a, b, out)
            continue
        unit = high - low if high > low else 1.0
        out["means"][0], out["medians"][0], squares_a = _describe(a, unit)
        out["means"][1], out["medians"][1], squares_b = _describe(b, unit)
        i, k = np.searchsorted(a, low, "right"), np.searchsorted(b, low, "right")
        if (i == m or a[i] == high) and (k == n or b[k] == high):
            # Two values are two categories, of which the higher one is the "yes".
            _compare_shares(a, b, out)
            if high > low:
                out["level"] = high
                out["shares"][0], out["shares"][1] = (m - i) / m, (n - k) / n
        else:
            gap = (out["means"][0] - out["means"][1]) / unit
            out["effect"] = gap / math.sqrt((squares_a + squares_b) / (m + n - 2))
            out["separation"] = out["statistic"] = max(_lead(a, b), _lead(b, a)) / (m * n)


@kernel
def _describe(sample: Floats, unit: float) -> tuple[float, float, float]:
    """The mean, the median, and the sum of squared deviations in `unit`s."""
    n = len(sample)
    median = sample[(n - 1) // 2] / 2 + sample[n // 2] / 2
    total, squares, scale = 0.0, 0.0, 1 / unit
    for i in range(n):
        # The median is within one deviation of the mean, so one pass loses no precision.
        deviation = (sample[i] - median) * scale
        total += deviation
        squares += deviation * deviation
    return median + total / n * unit, median, squares - total * total / n


@kernel
def _lead(a: Floats, b: Floats) -> int:
    """The furthest that a's cumulative share gets ahead of b's, times both sizes."""
    m, n = len(a), len(b)
    best = 0
    # A coarse pass finds a good lead, so that the exact pass can skip most of the sample.
    for least_step in (max(1, int(math.sqrt(m))), min(1, m)):
        i = k = 0
        while i < m:
            while k + 16 < n and b[k + 16] <= a[i]:
                k += 16
            while k < n and b[k] <= a[i]:
                k += 1
            lead = (i + 1) * n - k * m
            best = max(best, lead)
            i += (best - lead) // n + least_step
    return best


@kernel
def _compare_shares(a: Floats, b: Floats, out: np.void) -> None:
    """Chi-squared, or for sparse tables Fisher's test of each category with Bonferroni's factor."""
    m, n = len(a), len(b)
    tallies = np.empty((m + n, 2), np.int64)
    i = k = levels = 0
    best, rarest, gaps, squares = -1, m + n, 0, 0.0
    while i < m or k < n:
        value = min(a[i] if i < m else np.inf, b[k] if k < n else np.inf)
        x = int(np.searchsorted(a, value, "right")) - i
        y = int(np.searchsorted(b, value, "right")) - k
        i, k = i + x, k + y
        tallies[levels, 0], tallies[levels, 1] = x, y
        levels += 1
        gap = x * n - y * m
        gaps += abs(gap)
        squares += float(gap) ** 2 / (x + y) / (m * n)
        rarest = min(rarest, x + y)
        if gap > best:
            best = gap
            out["level"], out["shares"][0], out["shares"][1] = value, x / m, y / n
    out["levels"] = levels
    out["separation"] = gaps / (2 * m * n)
    out["effect"] = math.sqrt(squares / (m + n))
    if levels == 1:
        return
    if rarest * min(m, n) < _LEAST_EXPECTED * (m + n):
        tests = levels if levels > 2 else 1
        out["p"] = 1.0
        for level in range(tests):
            p = fisher_p(tallies[level, 0], tallies[level, 1], m, n, 1.0)
            out["p"] = min(out["p"], tests * p)
    elif levels == 2 and best > 0:
        out["statistic"] = squares * max(0.0, 1 - (m + n) / (2 * best)) ** 2  # Yates's correction
    else:
        out["statistic"] = squares


@kernel
def fisher_p(x: int, y: int, m: int, n: int, odds_ratio: float) -> float:
    """The two-sided exact p-value of x in m against y in n, if that is the true odds ratio."""
    both = x + y
    least, most = max(0, both - n), min(both, m)
    logs = np.empty(most - least + 1)
    logs[0] = peak = 0.0
    for k in range(least, most):
        ratio = odds_ratio * (m - k) / (k + 1) * (both - k) / (n - both + k + 1)
        logs[k - least + 1] = logs[k - least] + math.log(ratio)
        peak = max(peak, logs[k - least + 1])
    total = tails = 0.0
    for log in logs:
        chance = math.exp(log - peak)
        total += chance
        if log <= logs[x - least] + 1e-7:
            tails += chance
    return tails / total
