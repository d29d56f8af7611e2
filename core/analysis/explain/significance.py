"""P-values of the statistics, and their correction for testing many columns.

They are SciPy's values. Ours serve many columns at once, and spare the import of `scipy.stats`.
"""

import numpy as np

from mapperlab.core.analysis.explain.samples import Measures
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.kernel import kernel
from mapperlab.core.base.parallel.job import map_tasks

FALSE_DISCOVERY_RATE = 0.05
SMALLEST_P = 1e-300
# SciPy's own boundary between the exact test and Smirnov's approximation.
_LARGEST_EXACT = 10_000
_LATTICE_CELLS_PER_TASK = 20_000_000
_TAIL_TERMS = 512


def p_values(measures: Measures) -> Floats:
    """NaN where nothing can be tested: a constant column, or one that a group lacks."""
    p: Floats = measures["p"].copy()
    tested = ~np.isnan(measures["statistic"])
    shares = tested & (measures["levels"] > 0)
    if shares.any():
        from scipy.special import chdtrc

        p[shares] = chdtrc(measures["levels"][shares] - 1, measures["statistic"][shares])
    exact = tested & ~shares & (measures["counts"].max(axis=1) <= _LARGEST_EXACT)
    for chosen, test in ((exact, _exact_ks), (tested & ~shares & ~exact, _large_ks)):
        if chosen.any():
            p[chosen] = test(measures["statistic"][chosen], measures["counts"][chosen])
    return np.clip(p, SMALLEST_P, 1.0)


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted p-values. A NaN is no test: it stays NaN and does not count."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def corrected_apart(p: Floats, circular: Mask) -> Floats:
    """Circular tests nearly always pass; corrected together, they would lower the others' bar."""
    q = np.empty(len(p))
    for family in (circular, ~circular):
        q[family] = benjamini_hochberg(p[family])
    return q


def _exact_ks(gaps: Floats, counts: Counts) -> Floats:
    """Columns with the same sizes and gap share one computation."""
    m, n = np.sort(counts, axis=1).T
    shape = (_LARGEST_EXACT + 1, _LARGEST_EXACT + 1, _LARGEST_EXACT**2 + 1)
    keys = np.ravel_multi_index((m, n, np.rint(gaps * m * n).astype(np.int64)), shape)
    distinct, which = np.unique(keys, return_inverse=True)
    cases = np.column_stack(np.unravel_index(distinct, shape)).astype(np.int64)
    tasks = min(len(cases), 1 + cases[:, 2].sum() // _LATTICE_CELLS_PER_TASK)
    return np.concatenate(map_tasks(_exact_task, None, np.array_split(cases, tasks)))[which]


def _exact_task(_: None, cases: Counts) -> Floats:
    return np.array([_leaves_band(m, n, lead) for m, n, lead in cases.tolist()])


@kernel
def _leaves_band(m: int, n: int, lead: int) -> float:
    """The share of lattice paths from (0, 0) to (m, n) that reach |i·n − j·m| ≥ lead.

    That share is kept for each point of the diagonal i + j = step, so that small values are
    never the difference of large ones. It starts above zero because subnormal numbers are slow.
    """
    if lead == 0:
        return 1.0
    if 2 * float(lead) ** 2 / (m * n) / (m + n) > 750:
        return SMALLEST_P
    old, new = np.empty(m + 3), np.empty(m + 3)  # Point i is at index i + 1.
    old[0], old[1], old[2] = 1.0, SMALLEST_P, 1.0
    ramp = np.empty(m + 1)
    for i in range(m + 1):
        ramp[i] = i
    low = high = 0
    one = np.uint64(1)
    for step in range(1, m + n + 1):
        low += low < step - n or low * (m + n) <= step * m - lead
        high += high < m and (high + 1) * (m + n) < step * m + lead
        if low > high:
            return 1.0
        scale = 1 / step
        # Unsigned indices cannot wrap around, which lets the compiler use vector instructions.
        for k in range(np.uint64(low), np.uint64(high + 1)):
            new[k + one] = (old[k] * ramp[k] + old[k + one] * (step - ramp[k])) * scale
        new[low] = new[high + 2] = 1.0
        old, new = new, old
    return float(old[m + 1])


def _large_ks(gaps: Floats, counts: Counts) -> Floats:
    """Smirnov's approximation: the one-sample distribution at the size mn / (m + n)."""
    sizes = np.maximum(1, np.round(counts.prod(axis=1) / counts.sum(axis=1)))
    # Far out the two tails do not meet, and SciPy is slow because it sums every term of one.
    far = (sizes > _TAIL_TERMS) & (sizes * gaps**2 >= 2.2)
    p = np.empty(len(gaps))
    # Rare genes have tiny gaps, where SciPy is slow too. There p is above 0.9999, and Kolmogorov's
    # limit with Vrbik's correction (2018) has six of its digits.
    near = (sizes > _TAIL_TERMS) & (sizes * gaps**2 <= 0.09)
    if near.any():
        from scipy.special import kolmogorov

        scaled, n = (gaps * sizes**0.5)[near], sizes[near]
        p[near] = kolmogorov(scaled + 1 / (6 * n**0.5) + (scaled - 1) / (4 * n))
    if (rest := ~far & ~near).any():
        from scipy.stats import kstwo

        p[rest] = kstwo.sf(gaps[rest], sizes[rest])
    p[far] = [2 * _one_tail(gap, int(n)) for gap, n in zip(gaps[far], sizes[far], strict=True)]
    return p


def _one_tail(gap: float, n: int) -> float:
    """Birnbaum and Tingey's sum. Its terms form a smooth bell, so an even sample of them serves."""
    from scipy.special import gammaln

    stride = n // _TAIL_TERMS
    j = np.arange(0, n, stride)
    j = j[gap + j / n < 1]
    share = gap + j / n
    ways = gammaln(n + 1) - gammaln(j + 1) - gammaln(n - j + 1)
    terms = np.exp(ways + (j - 1) * np.log(share) + (n - j) * np.log1p(-share))
    return float(gap * stride * terms.sum())
