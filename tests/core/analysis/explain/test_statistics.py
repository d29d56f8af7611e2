import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy import stats

from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.significance import SMALLEST_P, benjamini_hochberg
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.data.table import Column, Table
from support.comparisons import mask, table_of

pytestmark = pytest.mark.filterwarnings("ignore:ks_2samp")


def difference(a, b):
    cells = [*a, *b]
    return compare(table_of(x=cells), mask(len(cells), range(len(a))))["x"]


def of_counts(a, b):
    words = [f"kind {number}" for number in range(len(a))]
    return difference(np.repeat(words, a).tolist(), np.repeat(words, b).tolist())


def assert_as_scipy(a, b):
    found, expected = difference(a, b), stats.ks_2samp(a, b)
    assert found.test == "KS"
    assert found.statistic == found.separation == approx(expected.statistic, abs=1e-12)
    assert found.p == approx(expected.pvalue, rel=1e-6, abs=10 * SMALLEST_P)
    return found


@pytest.mark.parametrize("shift", [0, 0.03, 0.3, 2, 50])
@pytest.mark.parametrize(
    ("m", "n"),
    [
        (1, 9),
        (3, 3),
        (58, 54),
        (90, 211),
        (700, 3001),
        (4, 30_000),
        (600, 12_000),
        (30_000, 70_000),
    ],
)
def test_numbers_agree_with_scipy(m, n, shift):
    random = np.random.default_rng(m)
    a, b = random.normal(shift, 1, m), random.normal(0, 1, n)
    found = assert_as_scipy(a, b)
    assert found.effect == approx(stats.ttest_ind(a, b).statistic * np.sqrt(1 / m + 1 / n))
    assert (found.mean_a, found.mean_b) == approx((a.mean(), b.mean()))
    assert (found.median_a, found.median_b) == approx((np.median(a), np.median(b)))


samples = st.lists(st.integers(0, 8), min_size=1, max_size=80)


@given(samples, samples)
def test_ties_agree_with_scipy(a, b):
    assert_as_scipy([*a, 3], [*b, 0, 8])


@pytest.mark.parametrize(("offset", "unit"), [(1e12, 1), (0, 1e-200), (0, 1e200)])
def test_units_and_origin_change_nothing(offset, unit):
    a, b = np.arange(20.0), np.arange(7.0, 40.0)
    plain, moved = difference(a, b), difference(a * unit + offset, b * unit + offset)
    assert (moved.effect, moved.p) == approx((plain.effect, plain.p))


@pytest.mark.parametrize(
    ("a", "b"),
    [([30, 10], [20, 45]), ([20, 20], [21, 20]), ([20, 20], [30, 30]), ([30, 10, 9], [20, 45, 31])],
)
def test_categories_agree_with_scipy(a, b):
    found, expected = of_counts(a, b), stats.chi2_contingency([a, b])
    assert found.test == "chi-squared"
    assert (found.statistic, found.p) == approx((expected.statistic, expected.pvalue))
    assert found.effect == approx(stats.contingency.association(np.array([a, b])))
    assert found.separation == approx(abs(np.divide(a, sum(a)) - np.divide(b, sum(b))).sum() / 2)


@given(st.integers(0, 4), st.integers(1, 4), st.integers(1, 300), st.integers(0, 300))
def test_small_counts_get_fishers_exact_test(w, x, y, z):
    found = of_counts([w, x], [y, z])
    assert found.test == "Fisher"
    assert found.p == approx(stats.fisher_exact([[w, x], [y, z]]).pvalue)


def test_one_rare_row_is_no_finding():
    a, b = [1, 1, 1], [0, 150, 150]
    assert stats.chi2_contingency([a, b]).pvalue < 1e-20
    assert of_counts(a, b).p == approx(3 * stats.fisher_exact([[1, 2], [0, 300]]).pvalue)


def test_a_yes_or_no_number_is_compared_by_its_rate():
    found = difference([1] * 5 + [0] * 53, [1] * 28 + [0] * 26)
    assert found.p == approx(stats.chi2_contingency([[5, 53], [28, 26]]).pvalue)
    assert (found.category, found.share_a, found.share_b) == ("1", 5 / 58, 28 / 54)


def test_missing_values_are_left_out_column_by_column():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 40))
    values[random.random(values.shape) < 0.2] = np.nan
    values[0, :2] = np.inf, -np.inf
    first = random.random(200) < 0.3
    found = compare(Table(tuple(Column(str(j), "number") for j in range(40)), values), first)
    for j, column in enumerate(values.T):
        a, b = (column[group & np.isfinite(column)] for group in (first, ~first))
        assert found[str(j)].p == approx(stats.ks_2samp(a, b).pvalue)
        assert (found[str(j)].count_a, found[str(j)].count_b) == (len(a), len(b))
    p, q = np.array([(each.p, each.q) for each in found.differences]).T
    assert q == approx(stats.false_discovery_control(p))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_untested_columns_do_not_count_in_the_correction(p):
    q = benjamini_hochberg(np.array([np.nan, *p]))
    assert np.isnan(q[0])
    assert q[1:] == approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("size", [2, 10, 100])
def test_noise_is_rarely_called_significant(size):
    random = np.random.default_rng(size)
    blocks = [
        random.normal(size=(300, 500)),
        random.poisson(1, (300, 500)),
        random.random((300, 500)) < 0.03,
        random.geometric(0.3, (300, 500)),
    ]
    columns = tuple(Column(str(j), "number" if j < 1500 else "category") for j in range(2000))
    found = compare(Table(columns, np.hstack(blocks)), mask(300, range(size)))
    for block in range(4):
        assert np.mean(found.measures["p"][found.positions // 500 == block] < 0.05) < 0.07
    assert not any(each.significant for each in found.differences)


def test_circular_columns_make_no_discoveries_for_the_others():
    first = mask(200, range(100))
    values = np.random.default_rng(0).normal(size=(200, 2000))
    values[first, :1000] += 3
    table = Table(tuple(Column(str(j), "number") for j in range(2000)), values)
    found = compare(table, first, circular=table.names[:1000])
    p, q = found.measures["p"][~found.circular], found.q[~found.circular]
    assert q == approx(stats.false_discovery_control(p))
    assert (q < 0.05).sum() == 0
    assert (stats.false_discovery_control(found.measures["p"])[~found.circular] < 0.05).sum() > 10


def test_threads_and_memory_layout_change_nothing():
    values = np.random.default_rng(0).normal(size=(20_000, 20))
    columns, first = tuple(Column(str(j), "number") for j in range(20)), values[:, 0] > 1
    with running(Job(Threads(1))):
        alone = compare(Table(columns, values), first).differences
    with running(Job(Threads(4))):
        assert compare(Table(columns, np.asfortranarray(values)), first).differences == alone
