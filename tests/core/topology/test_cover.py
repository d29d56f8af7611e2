import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapperlab import intervals
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.covers import cells as cover
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals

COVERS = ["uniform", "balanced", "padded", "trailing"]


def cells_of(values, *args, **options):
    lens = np.asarray(values, float)[:, None]
    return cover_cells(lens, [intervals(values, *args, **options)])


def test_overlap_is_the_share_of_an_interval():
    assert intervals(range(100), 10, 0.5).tolist() == [[9 * k, 9 * k + 18] for k in range(10)]
    assert cells_of(range(100), 10, 0.5).sizes.tolist() == [19] * 10


def test_ends_fall_exactly_on_round_values():
    assert intervals([0, 2.4], 3, 0.3).tolist() == [[0, 1], [0.7, 1.7], [1.4, 2.4]]


def test_trailing_cover_has_the_published_intervals():
    expected = [
        [-4.709972, -3.712082],
        [-4.139749, -3.141860],
        [-3.569527, -2.571637],
        [-2.999304, -2.001414],
        [-2.429081, -1.431192],
    ]
    found = intervals([-3.997193, 3.98592], 15, 3 / 7, "trailing")
    np.testing.assert_allclose(found[:5], expected, atol=1e-5)


def test_balanced_cover_spreads_a_crowded_lens():
    values = [*np.arange(95) / 100, 20, 40, 60, 80, 100]
    assert cells_of(values, 5, 0.2).sizes.max() == 96
    assert cells_of(values, 5, 0.2, "balanced").sizes.tolist() == [24] * 5


@given(
    st.lists(st.floats(-1e12, 1e12) | st.integers(0, 5), min_size=1, max_size=40),
    st.integers(1, 30),
    st.sampled_from([0, 0.3, 0.5, 0.99]) | st.floats(0, 0.99),
    st.sampled_from(COVERS),
)
def test_every_value_is_covered(values, count, overlap, name):
    cells = cells_of(values, count, overlap, name)
    assert cells.group_count == count
    assert set(cells.members) == set(range(len(values)))


def test_two_lenses_give_the_product_of_any_intervals():
    lens = np.random.default_rng(0).integers(0, 10, (3000, 2)).astype(float)
    given = [[(4, 9), (0, 5), (2, 3), (20, 30)], [(1, 1), (-np.inf, 7), (5, np.inf)]]
    cells = cover_cells(lens, cover_intervals(lens, Settings(cover=given)))
    x, y = lens.T
    expected = [
        np.flatnonzero((a <= x) & (x <= b) & (c <= y) & (y <= d)).tolist()
        for a, b in given[0]
        for c, d in given[1]
    ]
    assert [cell.tolist() for cell in cells.split()] == expected


@pytest.mark.parametrize("name", ["uniform", "balanced"])
def test_limits_keep_an_outlier_from_shifting_the_cover(name):
    assert intervals([*range(10), 1000], 2, 0.5, name, 0, 9).tolist() == [[0, 6], [3, 9]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 1], 0, 0.5), "intervals"),
        (([0, 1], 2, 1), "overlap"),
        (([0, 1], 2, 0.5, "even"), "cover"),
        (([], 2, 0.5), "no values"),
        (([0, np.nan], 2, 0.5), "blank"),
        (([0, 1], 2, 0.5, "uniform", 5), "lens_min"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(SettingError, match=cause):
        intervals(*arguments)


def test_too_much_overlap_is_refused(monkeypatch):
    monkeypatch.setattr(cover, "MAX_MEMBERSHIPS", 500)
    with pytest.raises(LimitError, match="overlap"):
        cells_of(range(100), 50, 0.99)


def test_the_limit_counts_the_rows_of_two_lenses_exactly(monkeypatch):
    lens = np.random.default_rng(0).integers(0, 13, (200, 2)).astype(float)
    ends = [intervals(values, 5, 0.5) for values in lens.T]
    total = len(cover_cells(lens, ends).members)
    monkeypatch.setattr(cover, "MAX_MEMBERSHIPS", total)
    assert len(cover_cells(lens, ends).members) == total
    monkeypatch.setattr(cover, "MAX_MEMBERSHIPS", total - 1)
    with pytest.raises(LimitError, match=f"{total:,} rows"):
        cover_cells(lens, ends)


def test_too_many_given_intervals_are_refused():
    with pytest.raises(LimitError, match="fewer intervals"):
        cover_cells(np.zeros((5, 2)), [np.zeros((1001, 2))] * 2)


@pytest.mark.parametrize("name", COVERS)
def test_cells_hold_exactly_the_values_in_their_intervals(name):
    values = np.random.default_rng(0).lognormal(0, 2, 2000).round(1)
    ends = intervals(values, 300, 0.6, name)
    inside = (ends[:, :1] <= values) & (values <= ends[:, 1:])
    cells = cover_cells(values[:, None], [ends])
    np.testing.assert_array_equal((cells.owners, cells.members), np.nonzero(inside))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a"], 3, 0.2), "must be numbers"),
        (([0, 1], 3, 0.2, "uniform", "a"), "must be numbers"),
        (([0, 1], "3", 0.2), "intervals must"),
        (([0, 1], 3, None), "overlap must"),
        (([[0, 10], [1, 90]], 3, 0.2), "one lens"),
    ],
)
def test_arguments_of_the_wrong_kind_are_named(arguments, cause):
    with pytest.raises(SettingError, match=cause):
        intervals(*arguments)


@pytest.mark.parametrize("sizes", [(195, 77), (50, 50), (1, 99), (60, 20, 20), (5, 10, 70, 15)])
@pytest.mark.parametrize("more", [0, 1, 8])
def test_a_balanced_cover_keeps_few_values_apart(sizes, more):
    values = np.repeat(np.arange(len(sizes)), sizes)
    ends = intervals(values, len(sizes) + more, 0.2, "balanced")
    held = [set(values[(low <= values) & (values <= high)]) for low, high in ends]
    assert max(map(len, held)) == 1


@pytest.mark.parametrize("heavy", [0, 0.5, 1])
def test_one_heavy_value_leaves_the_other_rows_balanced(heavy):
    rest = np.random.default_rng(0).random(200)
    ends = intervals([*rest, *[heavy] * 800], 8, 0.3, "balanced")
    held = ((ends[:, :1] <= rest) & (rest <= ends[:, 1:])).sum(axis=1)
    assert np.ptp(held) <= 2
    assert (ends[1:, 0] < ends[:-1, 1]).all()


def test_light_ties_count_with_all_their_rows():
    values = np.sort(np.random.default_rng(0).normal(size=1000).round(1))
    expected = np.interp(intervals([0, 999], 8, 0.3), np.arange(1000), values)
    assert np.array_equal(intervals(values, 8, 0.3, "balanced"), expected)
