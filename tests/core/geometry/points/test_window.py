import numpy as np
import pandas as pd
import pytest

import mapperlab as ml
from mapperlab.core.analysis.window_offer import window_offer
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.topology.graph import Fate
from support.tables import noise

DAYS = pd.date_range("2020-01-01", periods=20)


def panel(label="patient", starts=(0, 0, 0)):
    """A level's hundreds are its subject, and the rest is its day."""
    return pd.concat(
        [
            pd.DataFrame({label: name, "date": DAYS + pd.Timedelta(days=start)}).assign(
                level=100 * n + np.arange(20) + 0.5
            )
            for n, (name, start) in enumerate(zip("abc", starts, strict=True))
        ],
        ignore_index=True,
    )


def shuffled(frame):
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize(
    "frame",
    [
        shuffled(panel()),
        shuffled(panel("country")),
        shuffled(panel(starts=(0, 30, 60))),
        panel("country", starts=(30, 0, 60)),
        panel("country").drop(columns="date"),
        shuffled(panel().assign(patient=np.repeat([7, 8, 9], 20))),
        shuffled(panel().drop(columns="date").assign(t=np.tile(np.arange(20) / 8, 3))),
        shuffled(
            panel()
            .drop(columns="date")
            .assign(month=np.arange(60) % 20 % 12 + 1, year=2001 + np.arange(60) % 20 // 12)
        ),
    ],
)
def test_windows_are_in_time_order_and_never_cross_subjects(frame):
    stages = ml.pipeline(frame, window=4, scale="none")
    points = stages.points
    assert len(points) == 3 * 17
    levels = frame["level"].to_numpy()
    np.testing.assert_array_equal(points.coordinates, levels[points.rows, None] + np.arange(4))
    np.testing.assert_array_equal(stages.graph.fates == Fate.NO_WINDOW, levels % 100 > 17)
    again = ml.pipeline(frame, **vars(stages.settings)).points
    np.testing.assert_array_equal(again.coordinates, points.coordinates)


def test_a_window_of_several_columns():
    values = noise(9, 2)
    points = ml.pipeline(values, window=2).points
    np.testing.assert_array_equal(points.coordinates, np.c_[values[:-1], values[1:]])
    assert points.encoded == ("column1", "column2", "column1 +1", "column2 +1")


def test_every_row_without_a_window_has_its_reason():
    frame = panel()[:20].drop(columns="patient")
    frame.loc[5, "level"], frame.loc[12, "date"] = np.nan, pd.NaT
    stages = ml.pipeline(frame, window=3, method="ball", ball_radius=100)
    assert {n: fate for n, fate in enumerate(stages.graph.fates) if fate} == {
        **dict.fromkeys((3, 4), Fate.BLANK_IN_WINDOW),
        **dict.fromkeys((5, 12), Fate.MISSING_VALUE),
        **dict.fromkeys((18, 19), Fate.NO_WINDOW),
    }
    assert "There is a gap in 'date' within 2 windows." in stages.notes
    assert ml.diagnose(ml.mapper(frame, window=6, missing="drop")) is not None


def test_repeated_times_without_a_subject_are_a_question():
    frame = panel().drop(columns="patient")
    with pytest.raises(ChoiceNeededError, match="Times repeat in 'date'") as question:
        ml.mapper(frame, window=3)
    (answer,) = question.value.choices.values()
    assert len(ml.pipeline(frame, window=3, **answer).points) == 58


def test_no_window_spans_the_rows_that_a_selection_left_out():
    table = ml.pipeline(panel()).table.take([0, 1, 2, 3, 10, 11, 12])
    assert ml.pipeline(table, window=3).points.coordinates[:, 0].tolist() == [0.5, 1.5, 10.5]


@pytest.mark.parametrize(("name", "size"), [("elnino", 12), ("sunspots", 10)])
def test_a_real_series_is_offered_its_cycle(shared_data, name, size):
    table = ml.read_table(shared_data / f"studies/{name}.csv")
    changes = window_offer(ml.pipeline(table))[1]
    stages = ml.pipeline(table, **changes)
    assert (changes["window"], stages.loops, stages.graph.components) == (size, 1, 1)
    assert window_offer(stages) == ("", {})


def test_sunspots_hold_their_cycle_in_eight_years(shared_data):
    assert ml.pipeline(shared_data / "studies/sunspots.csv", window=8).loops == 1


def test_only_a_time_and_one_number_is_offered_windows():
    days, (first, second) = pd.date_range("2020-01-01", periods=200), noise(200, 2).T

    def offered(**columns):
        return window_offer(ml.pipeline(pd.DataFrame(columns)))[1].get("window")

    assert offered(date=days, level=first) == 5
    assert offered(date=days, level=first, flow=second) is None
    assert offered(level=first) is None
    assert offered(date=days[np.arange(200) // 4], level=first) is None
