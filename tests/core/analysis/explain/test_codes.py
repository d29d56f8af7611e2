"""Whole numbers that stand for classes are explained as categories."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import mapperlab as ml
from mapperlab.core.analysis.explain.distributions import paired_distributions

RANDOM = np.random.default_rng(0)
PLACES = RANDOM.permutation(600)
CODES = PLACES % 10
CLOUD = pd.DataFrame(RANDOM.normal(size=(600, 4)) + CODES[:, None] % 3 * 9, columns=list("abcd"))
CHOSEN = (CODES == 3) | (PLACES < 100)


@pytest.mark.parametrize("name", ["target", "cultivar"])
def test_a_class_has_shares_and_no_mean(name):
    found = ml.explain(CLOUD.assign(**{name: CODES}), CHOSEN)
    line = found[name]
    assert (line.test, line.category, line.mean_a, line.share_b) == ("chi-squared", "3", None, 0)
    assert line.p == pytest.approx(chi2_contingency(pd.crosstab(CHOSEN, CODES)).pvalue)
    assert f"{name} (3 in 40% against 0%)" in found.summary
    bars = paired_distributions(found.table, name, found.groups, as_categories=True)
    assert "3" in bars.labels


def test_the_score_of_a_class_does_not_depend_on_how_it_is_numbered():
    frame = CLOUD.assign(target=CODES, label=CODES * 7 % 10, word=[f"k{code}" for code in CODES])
    scores = {each.column: each.score for each in ml.following(ml.mapper(frame))}
    assert scores["target"] == pytest.approx(scores["word"]) == scores["label"]


def test_small_numbers_that_are_measured_keep_their_mean():
    frame = CLOUD.assign(score=CODES)
    assert ml.explain(frame, CHOSEN, columns=["a", "score"])["score"].test == "KS"
    survey = pd.DataFrame(RANDOM.integers(1, 6, (600, 6)), columns=list("abcdef"))
    assert ml.explain(survey, CHOSEN, columns=["a", "b"])["f"].test == "KS"


def test_the_kind_number_keeps_the_mean(tmp_path):
    CLOUD.assign(grade=CODES).to_csv(path := tmp_path / "table.csv", index=False)
    line = ml.explain(ml.read_table(path, kind="grade=number"), CHOSEN)["grade"]
    assert line.mean_a == pytest.approx(CODES[CHOSEN].mean())


def test_the_kind_number_makes_no_classes_of_the_colour(tmp_path):
    CLOUD.assign(target=CODES).to_csv(path := tmp_path / "table.csv", index=False)
    assert ml.pipeline(ml.read_table(path)).settings.pies
    amounts = ml.pipeline(ml.read_table(path, kind="target=number"), columns=list("abcd"))
    assert not amounts.is_coloured_by_codes
    assert not amounts.settings.pies
