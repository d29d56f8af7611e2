import numpy as np
import pytest
from sklearn.preprocessing import RobustScaler, StandardScaler

from mapperlab.core.base.errors import ChoiceNeededError, LimitError, SettingError, TableError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.frames import as_table
from mapperlab.core.geometry.points.build import build_points
from mapperlab.core.output.layout.projection import project
from support.tables import as_lines, noise, noted, reader_in

LINE = np.abs(np.subtract.outer(np.arange(6.0), np.arange(6.0)))


def points_of(data, required=(), **settings):
    return build_points(as_table(data), Settings.parse(settings), required)


def test_an_array_is_used_in_place():
    array = noise(50, 3)
    points = points_of(array)
    assert np.shares_memory(points.coordinates, array)
    assert (points.scale, points.metric.name, points.notes) == ("none", "euclidean", ())


@pytest.mark.parametrize("settings", [{"scale": "standard"}, {"missing": "median"}])
def test_the_callers_array_is_never_changed(settings):
    array = noise(50, 3)
    array[0, 0] = np.nan if "missing" in settings else 1
    before = array.copy()
    points_of(array, **settings)
    np.testing.assert_array_equal(array, before)


def test_kernels_get_one_layout():
    frozen = noise(9, 4)
    frozen.flags.writeable = False
    for array in (frozen, np.asfortranarray(noise(9, 4)), noise(9, 4)[::2, ::2]):
        assert points_of(array).coordinates.flags.carray


@pytest.mark.parametrize(
    ("scale", "peer"), [("standard", StandardScaler), ("robust", RobustScaler)]
)
@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_scales_match_scikit_learn_in_any_unit(scale, peer, unit):
    array = np.column_stack([noise(41, 2) + np.array([1e3, 0]), np.full(41, 0.1)])
    scaled = points_of(array * unit, scale=scale).coordinates
    np.testing.assert_allclose(scaled, peer().fit_transform(array), atol=1e-9)


def test_values_that_would_overflow_are_refused():
    with pytest.raises(SettingError, match="too large"):
        points_of(noise(9, 2) * 1e200)


@pytest.mark.parametrize("metric", ["hamming", "jaccard"])
def test_some_metrics_are_never_scaled(metric):
    array = (noise(9, 4) > 0).astype(float)
    points = points_of(array, metric=metric, scale="standard")
    assert points.scale == "none"
    np.testing.assert_array_equal(points.coordinates, array)


def test_a_few_rows_with_blanks_are_dropped_and_listed():
    array = noise(20, 2)
    array[3, 0], array[7, 1] = np.nan, np.inf
    points = points_of(array)
    assert set(range(20)) - set(points.rows.tolist()) == {3, 7}
    np.testing.assert_array_equal(points.coordinates, array[points.rows])
    assert noted(points, "Dropped 2 rows", "3, 7")


def test_losing_over_a_tenth_is_a_question_whose_answers_work():
    array = noise(20, 3)
    array[:8, 1] = array[10, 2] = np.nan
    table = as_table(array)
    with pytest.raises(ChoiceNeededError, match="9 of 20 rows") as question:
        points_of(table)
    fewer, dropped, filled = (points_of(table, **a) for a in question.value.choices.values())
    assert (len(fewer), fewer.columns) == (19, ("column1", "column3"))
    assert (len(dropped), len(filled)) == (11, 20)
    assert filled.coordinates[0, 1] == np.nanmedian(array[:, 1])
    assert table.cells("column2", [0]) == [None]


def test_a_blank_lens_value_is_never_filled():
    table = as_table(np.column_stack([noise(5, 2), [1, np.nan, 3, 4, 5]]))
    points = points_of(table, ["column3"], missing="median", columns="column1..column2")
    assert (points.rows.tolist(), points.columns) == ([0, 2, 3, 4], ("column1", "column2"))


@pytest.mark.parametrize(("metric", "kept"), [("cosine", [0, 2, 3]), ("correlation", [0, 3])])
def test_rows_that_the_metric_cannot_measure(metric, kept):
    points = points_of([[1, 2, 4], [0, 0, 0], [0.1, 0.1, 0.1], [3, 1, 2]], metric=metric)
    assert points.rows.tolist() == kept
    assert noted(points, f"no {metric}")


def test_one_row_is_too_few():
    with pytest.raises(TableError, match="only one row"):
        points_of({"a": [1.5], "b": [2.5]})


def test_categories_become_coordinates():
    data = {"mass": [1.0, 3.0, 1.0, 3.0], "side": list("abca"), "ill": ["yes", "no", "no", "no"]}
    points = points_of(data, columns=list(data))
    assert points.encoded == ("mass", "side = a", "side = b", "side = c", "ill = yes")
    assert points.coordinates[:2].tolist() == [[-1, 1, 0, 0, 1], [1, 0, 1, 0, 0]]
    assert points_of(data, columns="side", metric="hamming").coordinates.shape == (4, 1)


def test_too_many_levels_are_refused():
    with pytest.raises(LimitError, match="11,000 different values"):
        points_of({"remark": [f"remark {n}" for n in range(11_000)]})


@pytest.mark.parametrize("form", ["bare", "labelled", "numbered", "triangle"])
def test_a_distance_matrix_is_recognised(tmp_path, form):
    labels = list(range(6)) if form == "numbered" else list("abcdef")
    rows = LINE.astype(int).tolist()
    if form == "triangle":
        rows = [row[: n + 1] + [""] * (5 - n) for n, row in enumerate(rows)]
    if form != "bare":
        rows = [["", *labels], *([label, *row] for label, row in zip(labels, rows, strict=True))]
    points = points_of(reader_in(tmp_path)(as_lines(rows)))
    assert (points.metric.name, points.scale) == ("precomputed", "none")
    np.testing.assert_array_equal(points.distances, LINE)


def test_part_of_a_distance_matrix_is_one_too():
    points = points_of(as_table(LINE).take([0, 2, 5]))
    assert points.metric.name == "precomputed"
    assert points.distances.tolist() == [[0, 2, 5], [2, 0, 3], [5, 3, 0]]


def test_other_square_tables_are_measurements():
    adjacency = (LINE == 1).astype(float)
    for square in (noise(6, 6), adjacency, np.eye(6)):
        assert points_of(square).metric.name == "euclidean"
    assert points_of(LINE, metric="manhattan").metric.name == "manhattan"


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (LINE[:4], "square"),
        (-LINE, "negative"),
        (LINE + 1, "itself"),
        (np.triu(LINE) + LINE, "each way"),
    ],
)
def test_what_cannot_be_precomputed(matrix, message):
    with pytest.raises(SettingError, match=message):
        points_of(matrix, metric="precomputed")


def test_every_part_of_a_large_matrix_is_checked():
    matrix = np.abs(np.subtract.outer(np.arange(300.0), np.arange(300.0)))
    matrix[290, 3] += 1e-4
    evened = points_of(matrix).distances
    assert evened[290, 3] == evened[3, 290]
    matrix[290, 3] += 1
    with pytest.raises(SettingError, match="rows 3 and 290"):
        points_of(matrix, metric="precomputed")


def test_the_axes_of_the_cloud_name_each_level():
    table = as_table({"side": ["a", "b"] * 3, "mass": [1.5, 2, 3, 4, 5, 6]})
    points = build_points(table, Settings(columns=["side", "mass"]))
    assert project(points).titles == ["side = a", "side = b", "mass"]
