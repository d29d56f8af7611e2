import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mapperlab as ml
from mapperlab.core.base.aggregates import aggregate_groups
from mapperlab.core.base.groups import Groups
from mapperlab.core.data.table import Column
from mapperlab.core.output.colours import (
    GRADIENT,
    MISSING,
    OTHER,
    PALETTE,
    Colouring,
    colour_by_rows,
)
from support.line import X, line_pipeline


def coloured_by(values, **settings):
    return line_pipeline({"c": values}, color="c", **settings).colouring


def test_missing_values_do_not_spoil_a_mean():
    assert coloured_by(np.where(X < 1, np.nan, X)).node_values.tolist() == [3.5, 6]


def test_a_node_with_no_value_is_drawn_as_missing():
    colouring = coloured_by(np.where(X < 7, np.nan, X))
    assert colouring.node_colours == [MISSING, GRADIENT[4]]
    assert colouring.node_values[1] == 8
    assert np.flatnonzero(colouring.swatch_rows(0)).tolist() == list(range(7))


def test_the_legend_is_in_the_columns_units():
    colouring = coloured_by(100 * X + 1)
    assert colouring.node_values.tolist() == [301, 601]
    assert len(set(colouring.node_colours)) == 2
    assert colouring.ticks == ["1", "451", "901"]


def test_ticks_tell_close_values_apart():
    assert coloured_by(1000.5 + X / 1000).ticks == ["1,000.5", "1,000.5045", "1,000.509"]


def test_dates_are_labelled_as_dates():
    ticks = coloured_by(pd.date_range("1969-12-27", periods=10)).ticks
    assert (ticks[0], ticks[2]) == ("1969-12-27", "1970-01-05")


def test_categories_are_pies():
    colouring = coloured_by(np.where(X < 5, "a", "b"))
    assert [swatch.label for swatch in colouring.swatches] == ["a", "b"]
    np.testing.assert_allclose(colouring.shares, [[5 / 7, 2 / 7], [2 / 7, 5 / 7]])


def test_rare_categories_share_a_slice_and_blanks_have_their_own():
    labels = [f"k{k}" for k in range(34) for _ in range(40 - k)] + [None] * 3
    frame = pd.DataFrame({"x": np.linspace(0, 1, len(labels)), "c": labels})
    colouring = ml.pipeline(frame, "x", intervals=1, radius=1, color="c").colouring
    assert [swatch.label for swatch in colouring.swatches[-2:]] == ["4 others", "missing"]
    np.testing.assert_allclose(colouring.shares[0, -2:] * len(labels), [10 + 9 + 8 + 7, 3])


def test_thirty_categories_have_a_colour_each():
    frame = pd.DataFrame({"x": np.linspace(0, 1, 300), "c": [f"k{k}" for k in range(30)] * 10})
    colouring = ml.pipeline(frame, "x", intervals=1, radius=1, color="c").colouring
    colours = [swatch.colour for swatch in colouring.swatches]
    assert colours == list(PALETTE)
    assert len({*colours, OTHER, MISSING}) == 32
    assert (colours[0], colours[9]) == ("#0072b2", "#999933")


def test_one_outlier_does_not_leave_the_rest_one_colour():
    x = np.linspace(0, 1, 1000)
    frame = pd.DataFrame({"x": x, "c": np.where(x < 1, x, 1e9)})
    colouring = ml.pipeline(frame, "x", columns="x", intervals=5, radius=1, color="c").colouring
    assert len(set(colouring.node_colours)) == 5
    assert colouring.ticks[2].startswith("≥ 0.99")


def test_size_and_spread_are_scaled_over_the_nodes():
    assert line_pipeline(color="size").colouring.node_values.tolist() == [7, 7]
    spread = coloured_by(X**2, aggregate="std")
    assert spread.node_colours == [GRADIENT[0], GRADIENT[-1]]
    assert spread.row_values is None


@pytest.mark.parametrize("aggregate", ["mean", "median", "min", "max", "std"])
@given(
    values=st.lists(st.integers(-9, 9) | st.just(np.nan), min_size=8, max_size=8),
    sets=st.lists(st.sets(st.integers(0, 7)), max_size=5),
)
def test_aggregates_equal_numpys(aggregate, values, sets):
    values, groups = np.array(values, float), Groups.of([sorted(rows) for rows in sets])
    present = [values[rows][~np.isnan(values[rows])] for rows in groups.split()]
    expected = [getattr(np, aggregate)(part) if len(part) else np.nan for part in present]
    np.testing.assert_allclose(aggregate_groups(values, groups, aggregate), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (1570, 1570, ["1,570"] * 2),
        (1570, 1571.5, ["1,570", "1,571.5"]),
        (0, 999.7, ["0", "999.7"]),
    ],
)
def test_thousands_are_written_out(low, high, labels):
    colouring = Colouring("c", "mean", np.empty(0), low=low, high=high)
    assert [colouring.label(low), colouring.label(high)] == labels


def test_long_category_codes_keep_every_digit():
    codes = np.where(X < 5, 1234567.0, 1234568.0)
    graph = line_pipeline({"c": codes}).graph
    swatches = colour_by_rows(graph, Column("c", "category"), codes, "mean").swatches
    assert [swatch.label for swatch in swatches] == ["1234567", "1234568"]
