import numpy as np
import pytest

from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.distributions import paired_distributions
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.table import Column, Table
from support.comparisons import mask, table_of

HALF = mask(100, range(50))
NOISE = np.random.default_rng(0).normal(size=100)


def test_the_summary_names_the_best_column_that_is_not_circular():
    died = ["yes"] * 40 + ["no"] * 50 + ["yes"] * 10
    table = table_of(noise=NOISE, died=died, gene=np.arange(100))
    found = compare(table, HALF, circular=["gene"])
    assert [(each.column, each.circular) for each in found.differences] == [
        ("gene", True),
        ("died", False),
        ("noise", False),
    ]
    assert found.summary == (
        "Between the selection (50 rows) and the rest (50 rows), 2 of 3 columns differ, most of all"
        " gene (mean 24.5 against 74.5), which helped build the graph; of those that did not,"
        " died (yes in 80% against 20%)."
    )


def test_a_wide_gap_among_few_values_does_not_outrank_an_established_one():
    sparse = np.full(100, np.nan)
    sparse[[0, 1, 98, 99]] = 1, 2, 3, 4
    found = compare(table_of(sparse=sparse, shifted=NOISE + 1.5 * HALF), HALF)
    assert found["sparse"].separation == 1
    assert [each.column for each in found.differences] == ["shifted", "sparse"]


def test_among_fully_separated_columns_the_larger_effect_ranks_first():
    found = compare(table_of(near=NOISE + 10 * HALF, far=NOISE - 50 * HALF), HALF)
    assert [(each.column, each.separation) for each in found.differences] == [
        ("far", 1),
        ("near", 1),
    ]


def test_columns_that_cannot_be_tested_come_last_and_say_so():
    one_sided = np.where(HALF, NOISE, np.nan)
    table = table_of(constant=[7] * 100, one_sided=one_sided, blank=[None] * 100, x=NOISE)
    found = compare(table, HALF)
    assert found.differences[0].q == found.differences[0].p
    assert [(each.test, each.p, each.q) for each in found.differences[1:]] == [(None,) * 3] * 3
    assert (found["one_sided"].count_a, found["one_sided"].count_b) == (50, 0)


def test_identifiers_and_free_text_are_not_compared():
    columns = Column("id", "id"), Column("note", "text", ["a", "b"])
    found = compare(Table(columns, np.column_stack([np.arange(100.0), HALF])), HALF)
    assert found.differences == []
    assert "no column has varying values" in found.summary


def test_a_tiny_group_is_not_said_to_be_the_same():
    found = compare(table_of(x=range(10)), mask(10, [0]))
    assert found.summary.endswith("so few rows can hide a real difference.")


def test_rows_in_both_groups_are_left_out():
    found = compare(table_of(x=range(10)), mask(10, range(7)), mask(10, range(3, 10)))
    assert (found.sizes, found.shared) == ((3, 3), 4)
    assert (found["x"].mean_a, found["x"].mean_b) == (1, 8)


def test_a_group_inside_another_is_compared_with_the_rest_of_it():
    inner, outer, table = mask(10, range(3)), mask(10, range(7)), table_of(x=range(10))
    found = compare(table, inner, outer, names=("Tip", "Flare"))
    assert (found.names, found.sizes) == (("Tip", "the rest of Flare"), (3, 4))
    found = compare(table, outer, inner, names=("Flare", "Tip"))
    assert (found.names, found.sizes) == (("the rest of Flare", "Tip"), (4, 3))


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([[]], "no rows in the selection"),
        ([range(10)], "no rows in the rest"),
        ([[1, 2], [1, 2]], "The same rows"),
    ],
)
def test_nothing_to_compare_is_refused(groups, message):
    with pytest.raises(SettingError, match=message):
        compare(table_of(x=range(10)), *(mask(10, group) for group in groups))


def test_quoted_values_have_the_digits_that_tell_them_apart():
    found = compare(table_of(x=1 + np.arange(100) / 100_000), HALF)
    assert found.contrast(0) == ("mean", "1", "1.001")


def test_dates_are_quoted_as_dates():
    days = np.arange(100.0)[:, None] * 86_400
    summary = compare(Table((Column("seen", "date"),), days), HALF).summary
    assert "seen (mean 1970-01-25 against 1970-03-16)" in summary


def test_distributions_share_bins_that_an_outlier_does_not_squeeze():
    values = np.r_[np.linspace(0, 1, 500), np.linspace(2, 3, 499), 1e9]
    first = np.arange(1000) < 500
    found = paired_distributions(table_of(x=values), "x", (first, ~first))
    assert found.shares.sum(axis=1) == pytest.approx([1, 1])
    assert not found.shares.min(axis=0).any()
    assert found.shares.max() < 0.2
    assert found.labels[1].startswith("≥ 2.9")


def test_whole_numbers_make_no_false_comb():
    found = paired_distributions(table_of(x=list(range(10)) * 10), "x", (HALF, ~HALF))
    assert found.shares == pytest.approx(np.full((2, 10), 0.1))


def test_rare_categories_are_drawn_together():
    words = ["common"] * 50 + [f"rare {number:02}" for number in range(49)] + [None]
    found = paired_distributions(table_of(x=words), "x", (HALF, ~HALF))
    assert (found.labels[0], found.labels[-1], len(found.labels)) == ("common", "others", 9)
    assert found.shares[:, -1] == pytest.approx([0, 42 / 49])
