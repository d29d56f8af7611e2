"""A sparse table answers as its dense twin does."""

import numpy as np
import pytest
from scipy import sparse

from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.records import from_bytes, to_bytes
from mapperlab.core.data import limits
from mapperlab.core.data.frames import as_table
from mapperlab.core.data.table import Column, Table

DICE = np.random.default_rng(0)
CELLS = DICE.integers(-3, 9, (2100, 12)) * (DICE.random((2100, 12)) < 0.2) * 1.0
CELLS[:, 3], CELLS[:, 4], CELLS[:, 5], CELLS[7, 6] = 0, np.nan, DICE.random(2100) + 1, np.nan
ADDED = (Column("site", "category", ("a", "b")), Column("day", "date"))
BESIDE = np.c_[np.arange(2100) % 2, 1.7e9 + np.arange(2100)]


@pytest.fixture
def twins():
    forms = sparse.coo_array(CELLS), CELLS
    return [as_table(form).with_columns(ADDED, BESIDE) for form in forms]


@pytest.mark.parametrize(
    "key",
    [
        np.s_[:],
        np.s_[7],
        np.s_[-1, 5],
        np.s_[:, 13],
        np.s_[5:9, 4:],
        np.s_[:0],
        np.s_[:, []],
        np.s_[[9, 2, 9], 5],
        np.s_[:, [13, 5, 0, 5, 12]],
        np.s_[BESIDE[:, 0] > 0],
        np.ix_([8, 7], [12, 6, 1]),
    ],
)
def test_indexing(twins, key):
    ours, theirs = (table.values[key] for table in twins)
    np.testing.assert_array_equal(ours, theirs, strict=True)


def test_profile_and_sums(twins):
    ours, theirs = twins
    for name, expected in vars(theirs.profile).items():
        np.testing.assert_allclose(getattr(ours.profile, name), expected, strict=True, err_msg=name)
    weights = DICE.random(2100)
    np.testing.assert_allclose(ours.weighted_sums(weights), theirs.weighted_sums(weights))


def test_a_stored_selection_stays_sparse(twins):
    rows = np.arange(1, 2100, 2)
    ours, theirs = (
        Table.from_record(from_bytes(to_bytes(t.take(rows).to_record()))) for t in twins
    )
    np.testing.assert_array_equal(ours.values, theirs.values)
    assert ours.cells("site", [0]) == ["b"]
    assert len(to_bytes(ours.to_record())) < 0.6 * len(to_bytes(theirs.to_record()))


@pytest.mark.parametrize("value", [True, np.uint8(200), 2**24 + 1, 0.1, np.float32(0.1)])
def test_no_value_is_rounded(value):
    assert as_table(sparse.csr_array(np.array([[value]]))).values[0, 0] == float(value)


def test_the_callers_matrix_is_neither_changed_nor_shared():
    data = np.array([1, np.inf, 2, 4], np.float32)
    matrix = sparse.csr_array((data, [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    table = as_table(matrix)
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([1, np.inf, 2, 4], [2, 0, 2, 1])
    matrix.data[:] = 0
    np.testing.assert_array_equal(table.values, [[np.nan, 0, 3], [0, 4, 0]])


def test_the_limit_is_on_stored_entries(monkeypatch):
    matrix = sparse.eye_array(60_000, 20_000)
    table = as_table(matrix)
    assert table.cells("column20000", [19_999, 59_999]) == [1, 0]
    with pytest.raises(LimitError, match="60,000 by 20,000 cells"):
        np.asarray(table.values)
    monkeypatch.setattr(limits, "MAX_ENTRIES", 19_999)
    with pytest.raises(LimitError, match="19,999 stored entries"):
        as_table(matrix)
