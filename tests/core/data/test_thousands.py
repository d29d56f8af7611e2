"""Years are written without a comma, and other thousands with one."""

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.explain.distributions import paired_distributions
from mapperlab.core.service.column_overview import summarise_column


@pytest.mark.parametrize(("low", "high"), [("1990", "2009"), ("2,700", "6,300")])
def test_the_ends_of_a_column_read_alike_everywhere(low, high):
    values = np.linspace(*(int(end.replace(",", "")) for end in (low, high)), 20).round()
    pipeline = ml.pipeline({"a": values, "b": np.arange(20) / 7}, "a", color="a")
    halves = np.arange(20) < 10, np.arange(20) >= 10
    assert paired_distributions(pipeline.table, "a", halves).labels == (low, high)
    assert summarise_column(pipeline.table, 0).extent == f"{low} to {high}"
    assert pipeline.colouring.label(values[0]).partition(".")[0] == low
