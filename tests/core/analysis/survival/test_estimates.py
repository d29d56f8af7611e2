"""Curves, tests and hazard ratios equal statsmodels', and the test of proportions R's."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError


def check(frame, labels, time="months", event="died"):
    names = sorted(set(labels))
    found = ml.survival(frame, {name: labels == name for name in names}, time=time, event=event)
    known = frame[[time, event]].notna().all(axis=1).to_numpy()
    times, events = (frame[name][known].to_numpy(float) for name in (time, event))
    labels = np.asarray(labels)[known]
    assert found.blank == (~known).sum()
    statistic, p = survdiff(times, events, labels)
    assert found.test.statistic == pytest.approx(statistic, rel=1e-9)
    assert found.p == pytest.approx(p, rel=1e-6, abs=1e-15)  # Theirs is 1 minus a probability.
    for group, name in zip(found.groups, names, strict=True):
        rows = labels == name
        assert (group.size, group.events) == (rows.sum(), events[rows].sum())
        theirs = SurvfuncRight(times[rows], events[rows])
        assert group.curve.at(theirs.surv_times) == pytest.approx(theirs.surv_prob)
        assert group.sample.at_risk(theirs.surv_times).tolist() == theirs.n_risk.tolist()
    if all(group.events for group in found.groups):
        members = np.column_stack([labels == name for name in names[:-1]]).astype(float)
        cox = PHReg(times, members, events, ties="efron").fit()
        ours = [(group.hazard_ratio, *group.interval) for group in found.groups[:-1]]
        assert ours == pytest.approx(np.exp(np.c_[cox.params, cox.conf_int()]), rel=1e-6)
    return found


@pytest.fixture(params=["gbsg2", "nki"])
def cohort(request, shared_data):
    if request.param == "gbsg2":
        frame = pd.read_csv(shared_data / "studies/gbsg2.csv")
        columns = frame.time / 30.4, frame.cens, frame.horTh, frame.tgrade, frame.age
    else:
        frame = pd.read_csv(shared_data / "papers/nki_272.csv.gz", usecols=range(17))
        columns = frame.survival * 12, frame.eventdeath, frame.esr1 < -0.5, frame.grade, frame.age
    names = "months", "died", "two", "three", "age"
    return pd.DataFrame(dict(zip(names, columns, strict=True))).astype({"died": float})


@pytest.mark.parametrize("groups", ["two", "three"])
@pytest.mark.parametrize("case", ["as published", "ties", "blanks", "no events in one"])
def test_real_cohorts(cohort, groups, case):
    if case == "ties":
        cohort["months"] = cohort.months // 12
    if case == "blanks":
        cohort.loc[::7, "months"] = cohort.loc[::11, "died"] = np.nan
    if case == "no events in one":
        cohort.loc[cohort[groups] == cohort[groups].min(), "died"] = 0
    found = check(cohort, cohort[groups])
    if case == "no events in one":
        assert (found.hazard_ratio, found.interval) == (0, (0, np.inf))
        assert found.lines[0][3:] == ("not reached", "not estimable")


def test_hormone_therapy_has_its_published_hazard_ratio(shared_data):
    table = ml.read_table(shared_data / "studies/gbsg2.csv")
    found = ml.survival(ml.mapper(table), np.array(table.cells("horTh")) == "yes")
    assert found.summary == (
        "The hazard ratio of the selection against the rest is 0.69 (95% CI 0.54 to 0.89); "
        "log-rank p = 0.0034."
    )
    assert [group.median for group in found.groups] == [2018, 1528]
    assert "if cens is true" in found.outcome.definition
    assert not found.circular


def test_a_real_cohort_with_its_codes_swapped_is_asked_about(shared_data):
    frame = pd.read_csv(shared_data / "studies/gbsg2.csv")
    swapped, treated = frame.assign(cens=1 - frame.cens), frame.horTh == "yes"
    with pytest.raises(ChoiceNeededError):
        ml.survival(swapped, treated)
    found = ml.survival(swapped, treated, event_value=0)
    assert (found.outcome.event_values, round(found.hazard_ratio, 2)) == (("0",), 0.69)


def simulated(hazards, size=60):
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(len(hazards)), size)
    ends, lost = (
        random.exponential(10 / np.array(hazards)[labels]),
        random.uniform(0, 30, len(labels)),
    )
    columns = {"months": np.minimum(ends, lost).round(1), "died": (ends < lost) * 1.0}
    return pd.DataFrame(columns | {"age": random.normal(size=len(labels))}), labels


# From R's survival 3.8: cox.zph(coxph(Surv(months, died) ~ factor(group))), the line GLOBAL.
@pytest.mark.parametrize(
    ("hazards", "p"), [((1, 2), 0.4790974), ((40, 1), 0.1634305), ((1, 0.2, 5, 2), 0.09095928)]
)
def test_simulated_cohorts_also_get_the_test_of_proportions_that_r_gives(hazards, p):
    found = check(*simulated(hazards))
    assert found.proportional_p == found.to_json()["proportional_p"] == pytest.approx(p, rel=1e-6)
    assert "proportional" not in found.summary


def test_proportions_in_a_real_cohort_are_tested_as_in_r(shared_data):
    frame = pd.read_csv(shared_data / "studies/gbsg2.csv")
    for days, groups, p in ((1, "horTh", 0.6334014), (365, "tgrade", 0.005222003)):
        found = check(frame.assign(time=frame.time // days), frame[groups], "time", "cens")
        assert found.proportional_p == pytest.approx(p, rel=1e-6)
    assert found.summary.endswith("p = 0.0052), so a ratio is only an average over time.")


def test_crossing_curves_are_said_to_have_no_one_ratio():
    random, early = np.random.default_rng(0), np.arange(300) < 150
    months = 10 * random.weibull(np.where(early, 0.6, 3))
    frame = {"age": random.normal(size=300), "months": months.clip(max=20), "died": months < 20}
    found = ml.survival(frame, early)
    assert (
        "cross and the hazards are not proportional (Grambsch–Therneau p < 0.0001)" in found.summary
    )
    assert b"not proportional" in ml.export(found, "svg")
    assert ml.explain(frame, early).notes == [
        found.outcome.definition,
        "The hazard ratio of months changes over time.",
    ]


def test_events_at_one_time_leave_no_trend_to_test():
    frame = {"age": range(8), "months": [1, 1, 2, 3] * 2, "died": [1, 1, 0, 0, 1, 0, 0, 0]}
    found = ml.survival(frame, range(4), time="months", event="died")
    assert 1 < found.hazard_ratio < np.inf
    assert found.to_json()["proportional_p"] is None


def test_two_groups_get_scipys_log_rank_test():
    frame, labels = simulated((1, 30))
    samples = (frame[labels == n] for n in (0, 1))
    censored = (stats.CensoredData.right_censored(s.months, s.died == 0) for s in samples)
    p = stats.logrank(*censored).pvalue
    assert ml.survival(frame, labels == 0).p == pytest.approx(p, rel=1e-9, abs=0)


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
def test_the_bands_are_scipys_where_those_are_defined():
    frame, labels = simulated((1, 30))
    for number, group in enumerate(ml.survival(frame, labels == 0).groups):
        own = frame[labels == number]
        estimate = stats.ecdf(stats.CensoredData.right_censored(own.months, own.died == 0)).sf
        for ours, theirs in zip(
            group.band, estimate.confidence_interval(method="log-log"), strict=True
        ):
            limits = theirs.probabilities
            assert ours.survival == pytest.approx(
                np.where(np.isnan(limits), estimate.probabilities, limits)
            )


def test_a_group_without_events_leaves_the_other_ratios_as_they_are_without_it():
    frame, labels = simulated((1, 2, 3))
    frame.loc[labels == 0, "died"] = 0
    without = check(frame[labels > 0].reset_index(), labels[labels > 0])
    assert check(frame, labels).groups[1].interval == pytest.approx(without.interval)


def test_no_events_at_all():
    frame, labels = simulated((1, 2))
    found = ml.survival(frame.assign(died=0), labels == 0, time="months", event="died")
    assert found.p == 1
    assert np.isnan([found.hazard_ratio, *found.interval]).all()
    assert "nothing is tested" in found.summary
    assert found.to_json()["interval"] == [None, None]
    assert b"No log-rank test" in ml.export(found, "svg")


def test_events_that_never_interleave_have_no_finite_ratio():
    frame = {"age": [1, 5, 2, 4], "months": [1, 2, 3, 4], "died": [1, 1, 1, 1]}
    found = ml.survival(frame, [0, 1], time="months", event="died")
    assert (found.hazard_ratio, found.interval) == (np.inf, (0, np.inf))
    assert found.groups[0].median == 1
