"""Recognising the outcome, refusing to guess it, and what becomes of it in explanations."""

import io
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.explain.findings import explain_shown
from mapperlab.core.analysis.explain.survival import survival_of
from mapperlab.core.analysis.rowsets import Selection
from mapperlab.core.analysis.survival.columns import censored_times
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.outcome_options import RECOGNISED
from mapperlab.core.data.frames import as_table
from mapperlab.core.service.picks import after_pick

ROWS = 90
RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, ROWS))
MONTHS = RANDOM.exponential(20 * np.exp(X)).round(1)
DIED = RANDOM.random(ROWS) < 0.7
LOW = X < 0


def cohort(**columns):
    return pd.DataFrame({"x": X, "w": Y, **(columns or {"months": MONTHS, "died": DIED})})


@pytest.mark.parametrize(
    ("times", "flags", "events"),
    [
        ("time", "cens sex", ["cens"]),
        ("futime", "fustat", ["fustat"]),
        ("time", "er_status status", ["status"]),
        ("survival timerecurrence", "eventdeath", ["eventdeath", None]),
        ("OS_MONTHS PFS_MONTHS", "PFS_STATUS OS_STATUS", ["OS_STATUS", "PFS_STATUS"]),
        ("months", "relapse death", [None]),
        ("pfs_months", "died", [None]),
        ("time", "marital_status", []),
        ("survival_time", "sex", []),
    ],
)
def test_each_time_is_paired_with_its_own_event(times, flags, events):
    frame = cohort(**dict.fromkeys(times.split(), MONTHS), **dict.fromkeys(flags.split(), DIED * 1))
    assert list(censored_times(as_table(frame)).values()) == events


@pytest.mark.parametrize(
    ("name", "event", "other"),
    [
        ("died", 1, 0),
        ("event", True, False),
        ("relapse", "yes", "no"),
        ("alive", 0, 1),
        ("status", "Dead", "Alive"),
        ("OS_STATUS", "1:DECEASED", "0:LIVING"),
        ("DFS_STATUS", "1:Recurred/Progressed", "0:DiseaseFree"),
        ("status", "event", "censored"),
        ("status", "relapse", "no relapse"),
    ],
)
def test_a_plain_event_is_recognised(name, event, other):
    found = ml.survival(cohort(time=MONTHS, **{name: np.where(DIED, event, other)}), LOW)
    assert found.outcome.events.tolist() == DIED.tolist()


@pytest.mark.parametrize(
    ("name", "event", "other"),
    [
        ("status", 2, 1),
        ("cens", 1, 0),
        ("cens", False, True),
        ("censored", 0, 1),
        ("overall_survival", 0, 1),
        ("status", "D", "A"),
    ],
)
def test_an_ambiguous_event_is_asked_for(name, event, other):
    frame = cohort(time=MONTHS, **{name: np.where(DIED, event, other)})
    with pytest.raises(ChoiceNeededError, match=f"Which value of '{name}'"):
        ml.survival(frame, LOW, time="time", event=name)
    found = ml.survival(frame, LOW, time="time", event=name, event_value=event)
    assert found.p == ml.survival(cohort(), LOW).p
    line = ml.explain(frame, LOW)["time"]
    assert (line.test, line.p, line.mean_a) == (None, None, None)


@pytest.mark.parametrize(("event", "other"), [(1, 0), ("yes", "no")])
def test_under_cens_the_value_that_piles_up_at_the_end_is_censored(event, other):
    died = MONTHS < 30
    frame = cohort(time=MONTHS.clip(max=30), cens=np.where(died, event, other))
    found = ml.survival(frame, LOW)
    assert found.outcome.events.tolist() == died.tolist()
    said = f"if cens is {event}, and is otherwise censored. That was inferred"
    assert said in repr(found)
    assert said in ml.explain(frame, LOW).notes[0]
    sheet = ml.export(ml.mapper(frame), "explanation.csv", selection=LOW)
    assert pd.read_csv(io.BytesIO(sheet), index_col="column").event["time"] == f"cens is {event}"
    told = ml.survival(frame, LOW, event_value=other).outcome
    assert (told.events.tolist(), told.is_inferred) == ((~died).tolist(), False)


def test_events_that_outlast_the_dropouts_are_not_taken_for_censoring():
    random = np.random.default_rng(0)
    ends, lost = random.weibull(2, 5000), random.exponential(1, 5000)
    frame = {"x": random.normal(size=5000), "time": np.minimum(ends, lost), "cens": ends < lost}
    with pytest.raises(ChoiceNeededError):
        ml.survival(frame, range(100))


def test_events_that_pile_up_at_one_age_are_not_taken_for_censoring():
    died = MONTHS >= 30
    with pytest.raises(ChoiceNeededError):
        ml.survival(cohort(time=MONTHS.clip(max=30), cens=died), LOW)


def test_a_cens_of_one_value_is_no_event_or_is_asked_for():
    assert ml.survival(cohort(time=MONTHS, cens=0), LOW, time="time", event="cens").p == 1
    with pytest.raises(ChoiceNeededError):
        ml.survival(cohort(time=MONTHS, cens=1), LOW, time="time", event="cens")


def test_several_values_may_be_the_event():
    frame = cohort(time=MONTHS, status=DIED * (1 + np.arange(ROWS) % 2))
    assert ml.survival(frame, LOW, event_value=[1, 2]).p == ml.survival(cohort(), LOW).p


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"months": -MONTHS}, {}, "cannot be negative"),
        ({"months": pd.date_range("2020", periods=ROWS)}, {}, "holds dates"),
        ({"months": np.where(DIED, MONTHS, np.nan)}, {}, "blank in every row without the event"),
        ({"months": np.where(LOW, np.nan, MONTHS)}, {}, "No row of the selection has both"),
        ({}, {"event": "x"}, "1 to 5 values"),
        ({}, {"event": "dead"}, "no column named 'dead'"),
        ({}, {"event_value": 2}, "is never '2'"),
        ({}, {"time": MONTHS}, "name columns"),
    ],
)
def test_a_bad_outcome_is_refused(changes, options, message):
    with pytest.raises(ml.MapperLabError, match=message):
        ml.survival(
            cohort().assign(**changes), LOW, **{"time": "months", "event": "died"} | options
        )


def test_a_censored_time_is_explained_by_the_log_rank_test():
    graph = ml.mapper(cohort().assign(time_to_relapse=MONTHS / 2, survival=MONTHS))
    assert graph.pipeline.points.columns == ("x", "w")
    found, explained = ml.survival(graph, LOW), ml.explain(graph, LOW)
    line = explained["survival"]
    assert (line.test, line.p, line.effect) == ("log-rank", found.p, found.hazard_ratio)
    assert (line.median_a, line.mean_a) == (found.groups[0].median, None)
    assert explained["time_to_relapse"].test is explained["months"].test is None


def test_an_outcome_that_formed_the_groups_is_marked():
    assert not ml.survival(ml.mapper(cohort(), "x"), LOW).warning
    sliced = ml.mapper(cohort(), ["x", "died"])
    assert ml.survival(sliced, LOW).circular == {"died": "helped build the graph"}
    assert b"Circular: died helped build" in ml.export(ml.survival(sliced, LOW), "svg")
    assert ml.explain(sliced, LOW)["months"].circular
    assert ml.survival(cohort(), LOW, picked_by="months").circular == {"months": "picked the rows"}

    coloured = ml.pipeline(cohort(), "x", color="died")
    picked = after_pick(Selection.of(None, ROWS), {"nodes": [0]}, coloured)
    rows, picked_by, _ = Selection.of(picked.token, ROWS)
    found = survival_of(coloured, [("tip", rows)], RECOGNISED, picked_by)
    assert found.circular == {"died": "coloured the rows as they were chosen"}
    explained = explain_shown(coloured, picked.token, [], None)
    assert explained["died"].circular
    assert explained["months"].circular
    said = " ".join([explained.summary, *explained.notes])
    assert "coloured the rows as they were chosen" in said
    assert not ml.explain(coloured, rows)["died"].circular


def test_no_row_is_counted_in_two_groups():
    numbers = np.arange(ROWS)
    found = ml.survival(cohort(), {"a": numbers[:40], "b": numbers[30:60], "c": numbers[60:]})
    assert ([group.size for group in found.groups], found.shared) == ([30, 20, 30], 10)
    inside = ml.survival(cohort(), numbers[:20], numbers[:50])
    assert [group.size for group in inside.groups] == [20, 30]
    with pytest.raises(ml.MapperLabError, match="Up to 12 groups"):
        ml.survival(cohort(), dict(enumerate(np.array_split(numbers, 13))))


def test_the_figure_has_the_numbers_at_risk_and_keeps_names_as_text():
    name = "<b>$x^2$</b> & _\x01"
    found = ml.survival(cohort(), {name: LOW, "others": ~LOW})
    root = ElementTree.fromstring(ml.export(found, "curves.svg"))
    texts = [each.text for each in root.iterfind(".//{*}text")]
    at = texts.index(name.replace("\x01", " "))
    step = float(texts[1])
    assert texts[at + 2 : at + 4] == [str(LOW.sum()), str((MONTHS[LOW] >= step).sum())]
    assert ml.export(found, "png").startswith(b"\x89PNG")
    assert ml.export(ml.mapper(cohort()), "survival-pdf").startswith(b"%PDF")


def test_the_curves_of_many_rows_stay_light():
    months, x = RANDOM.exponential(size=(2, 40_000))
    found = ml.survival({"x": x, "months": months, "died": x < 1.5}, x < 1)
    assert len(ml.export(found, "svg")) < 250_000


def test_the_command(tmp_path):
    path, figure = tmp_path / "cohort.csv", tmp_path / "curves.svg"
    cohort(time=MONTHS, status=DIED + 1).to_csv(path, index=False)
    words = [
        "survival",
        str(path),
        "--lens",
        "x",
        "--intervals",
        "3",
        "--radius",
        "9",
        "--node",
        "0",
    ]
    asked = CliRunner().invoke(main, words)
    assert asked.exit_code == 1
    assert "2 is the event: --event-value 2" in asked.stderr
    words += ["--event-value", "2"]
    printed = CliRunner().invoke(main, [*words, "--json", "-o", str(figure)]).stdout
    graph = ml.mapper(cohort(), "x", intervals=3, radius=9)
    assert json.loads(printed)["p"] == ml.survival(graph, graph.nodes[0]).p
    assert "Number at risk" in figure.read_text("utf-8")
    assert "event if status is 2" in CliRunner().invoke(main, words).stdout
