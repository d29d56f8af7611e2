from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import mapperlab as ml

ANGLES = np.linspace(0, 2 * np.pi, 400, endpoint=False)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
COVER = {"intervals": 8, "overlap": 0.3, "radius": 0.4}
STEPS = np.arange(400)
BLANK = STEPS == 7
DATES = pd.Series(pd.date_range("1970-01-01", periods=400)).mask(BLANK)
DAYS = 86_400.0 * STEPS
LEVELS = ["low", "middle", "high"]
WORDS = [None if step == 7 else LEVELS[step % 3] for step in STEPS]


def nodes(graph):
    return [rows.tolist() for rows in graph.nodes]


def with_blank(cells, blank=None):
    return [blank if step == 7 else cell for step, cell in enumerate(cells)]


@pytest.fixture
def frame():
    return pd.DataFrame(CIRCLE, columns=["x", "y"]).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("lens", "expected"),
    [
        (DATES, DAYS),
        (DATES.to_numpy(), DAYS),
        (DATES.tolist(), DAYS),
        (DATES.to_frame(), DAYS),
        (pd.DatetimeIndex(DATES), DAYS),
        (DATES.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), DAYS),
        (DATES.dt.strftime("%Y-%m-%d"), DAYS),
        (DATES - DATES[0], DAYS),
        (with_blank(date(1970, 1, 1) + timedelta(step) for step in range(400)), DAYS),
        (pl.Series(DATES.to_numpy()).cast(pl.Date), DAYS),
        (pl.Series(with_blank(map(timedelta, range(400)))).to_frame(), DAYS),
        (np.ma.array(STEPS.astype("datetime64[D]"), mask=BLANK), DAYS),
        (np.ma.array(STEPS[:, None], mask=BLANK), STEPS),
        (pd.array(with_blank(STEPS), "Int64"), STEPS),
        (with_blank(STEPS, pd.NA), STEPS),
        (pd.Series(with_blank(STEPS > 99), dtype="boolean"), STEPS > 99),
        (pl.Series(with_blank((STEPS > 99).tolist())), STEPS > 99),
        (pd.Categorical(with_blank(STEPS % 3 * 10)), STEPS % 3 * 10),
        (pd.Series(pd.Categorical(WORDS, LEVELS, ordered=True)), STEPS % 3),
        (pl.Series(WORDS, dtype=pl.Enum(LEVELS)), STEPS % 3),
        (pd.Series(WORDS, dtype="category"), (STEPS + 1) % 3),
    ],
)
def test_a_lens_of_any_type_has_its_values_and_loses_its_blank(lens, expected):
    stages = ml.pipeline(CIRCLE, lens, **COVER)
    assert stages.graph.dropped.tolist() == [7]
    assert stages.lens[:, 0].tolist() == expected[~BLANK].tolist()


def test_each_column_of_a_frame_is_a_lens_of_its_own_type():
    lens = ml.pipeline(CIRCLE, pd.DataFrame({"when": DATES, "step": STEPS}), **COVER).lens
    assert np.array_equal(lens, np.column_stack([DAYS, STEPS])[~BLANK])


def test_a_blank_date_is_no_number_to_a_cover_or_a_mesh():
    with pytest.raises(ml.MapperLabError, match="blank"):
        ml.intervals(DATES, 4, 0.3)
    assert ml.reeb([[0, 1, 2], [1, 2, 3]], DATES[4:8]).dropped.tolist() == [3]


def test_free_text_is_no_lens():
    with pytest.raises(ml.MapperLabError, match="lens must be"):
        ml.mapper(CIRCLE, pd.Series([f"note number {step}" for step in STEPS]))


def test_a_lens_is_matched_to_the_frame_by_index(frame):
    whole, part = frame.sort_index(), frame[:300]
    assert nodes(ml.mapper(part, whole.x, **COVER)) == nodes(ml.mapper(part, "x", **COVER))
    for lens in (whole, [whole.x, "y"]):
        assert np.array_equal(ml.pipeline(frame, lens).lens, frame)
    assert ml.pipeline(frame).index.equals(frame.index)


def test_a_lens_that_cannot_be_matched_is_refused(frame):
    with pytest.raises(ml.MapperLabError, match="lacks the label"):
        ml.mapper(frame, frame.x.rename(str))
    twice = pd.concat([frame, frame])
    with pytest.raises(ml.MapperLabError, match="repeats labels"):
        ml.mapper(twice, twice.x.sort_index())
    assert np.array_equal(ml.pipeline(twice, twice.x).lens[:, 0], twice.x)


@pytest.mark.parametrize("label", [int, "cell {}".format])
def test_rows_are_matched_to_the_frame_by_index(frame, label):
    frame = frame.rename(label)
    right = frame.x > 0.5
    expected = ml.explain(frame, right.to_numpy())["x"].q
    unknown = right.astype("boolean").mask(frame.x < 0)
    for rows in (frame.index[right], right.sort_index(), unknown, unknown.tolist()):
        assert ml.explain(frame, rows)["x"].q == expected
    assert ml.explain(frame, right, frame.index[~right])["x"].q == expected
    assert ml.ball_mapper(frame, 0.5, frame.index[[5, 2]]).origins.tolist() == [5, 2]


def test_rows_that_cannot_be_matched_are_refused(frame):
    for points, rows, cause in [
        (frame, pd.Index([1, 2, 400]), "index lacks"),
        (pd.concat([frame, frame]), frame.index[:50], "repeats"),
        (frame.to_numpy(), frame.index[:50], "no index"),
        (frame, pd.Series([1, 2, 3]), "row numbers or labels"),
    ]:
        with pytest.raises(ml.MapperLabError, match=cause):
            ml.explain(points, rows)


def test_reading_options_are_applied(tmp_path):
    path = tmp_path / "turned.csv"
    turned = pd.DataFrame(CIRCLE.T, ["x", "y"], [f"cell{step}" for step in STEPS])
    turned.to_csv(path)
    expected = nodes(ml.mapper(CIRCLE, **COVER))
    for points in (path, turned, CIRCLE.T, ml.read_table(path, transpose=True)):
        assert nodes(ml.mapper(points, transpose=True, **COVER)) == expected
    coded = np.where(BLANK[:, None], 77, CIRCLE)
    assert ml.mapper(coded, blank="77", **COVER).dropped.tolist() == [7]


def test_a_reading_option_that_cannot_apply_is_refused(frame):
    with pytest.raises(ml.MapperLabError, match="already read"):
        ml.mapper(ml.example("torus"), transpose=True)
    with pytest.raises(ml.MapperLabError, match="skip_rows applies to a file"):
        ml.mapper(frame, skip_rows=2)


@pytest.mark.parametrize("wrap", [np.asarray, pl.DataFrame, lambda x: pd.DataFrame(x, copy=False)])
def test_a_pipeline_keeps_its_inputs_as_they_were_given(wrap):
    points, lens = CIRCLE.copy("F"), CIRCLE[:, 0].copy()
    stages = ml.pipeline(wrap(points), lens, scale="none", **COVER)
    points *= 100
    lens[:] = 0
    assert nodes(stages.graph) == nodes(ml.mapper(CIRCLE, CIRCLE[:, 0], **COVER))


@pytest.mark.parametrize("change", [np.negative, np.flipud, lambda x: x + 1e-9 * BLANK[:, None]])
def test_a_graph_uses_the_array_in_place_and_is_not_shown_once_that_changed(change):
    points = CIRCLE.copy()
    graph = ml.mapper(points, **COVER)
    assert np.shares_memory(graph.pipeline.table.values, points)
    points[:] = change(points)
    with pytest.raises(ml.MapperLabError, match="has changed"):
        graph.show(browser=False, wait=False)
