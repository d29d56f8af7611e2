"""The columns that picked a group stay circular wherever the group goes."""

import html
import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.rowsets import COLOURED_BY
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.group_cells import picks_in, picks_text

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(RANDOM.normal(size=(200, 4)), columns=["u", "v", "outcome", "age"]).assign(
    site=RANDOM.choice(list("abc"), 200),
    months=RANDOM.exponential(20, 200),
    died=RANDOM.integers(0, 2, 200),
)
GIVEN = {"columns": "u..v", "lens": "u", "intervals": 4, "overlap": 0.2, "radius": 3}
BOTH = ((TABLE.outcome > 0) & (TABLE.age > 0)).to_numpy()


def circular_in(explanation):
    lines = pd.read_csv(io.BytesIO(explanation))
    return set(lines.column[lines.circular]) - {"u", "v"}


@pytest.fixture
def run(tmp_path):
    """Runs a command on the table, with the groups of some exported rows."""
    TABLE.to_csv(table := tmp_path / "table.csv", index=False)
    flags = [part for name, value in GIVEN.items() for part in (f"--{name}", str(value))]

    def with_rows(rows, command, *more):
        (path := tmp_path / "rows.csv").write_bytes(rows)
        words = [command, str(table), "--groups", str(path), *flags, *more]
        return CliRunner().invoke(main, words, catch_exceptions=False).stdout_bytes

    return with_rows


def test_the_rows_carry_the_marks_to_the_command(run):
    extras = Extras(
        groups={"both": BOTH, "first": np.arange(200) < 80},
        picked_by={"both": ["outcome..age", COLOURED_BY + "died"]},
    )
    rows = formats.export(ml.pipeline(TABLE, **GIVEN), "csv", extras)
    lines = pd.read_csv(io.BytesIO(run(rows, "graph", "--format", "explanation.csv")))
    marked = lines[lines.circular].groupby("group_a").column.agg(set).to_dict()
    assert marked == {"both": {"u", "v", "outcome", "age", "died", "months"}, "first": {"u", "v"}}
    assert list(json.loads(run(rows, "survival", "--json"))["circular"]) == ["died"]


def test_python_takes_the_marks_and_writes_them(run):
    graph, given = ml.mapper(TABLE, **GIVEN), {"groups": [BOTH], "picked_by": ["outcome", "age"]}
    assert circular_in(ml.export(graph, "explanation.csv", **given)) == {"outcome", "age"}
    again = run(ml.export(graph, "csv", **given), "graph", "--format", "explanation.csv")
    assert circular_in(again) == {"outcome", "age"}


@pytest.mark.parametrize(
    ("rows", "picks"),
    [
        (TABLE.outcome > 0.5, {"outcome"}),
        (TABLE.outcome.abs() < 0.5, {"outcome"}),
        (TABLE.outcome.abs() > 1, {"outcome"}),
        (TABLE.site != "b", {"site"}),
        (TABLE.died == 1, {"died", "months"}),
        (TABLE.outcome + TABLE.u / 2 > 0, set()),
        ([7], set()),
    ],
)
def test_without_a_record_the_rows_show_what_picked_them(run, rows, picks):
    graph = ml.mapper(TABLE, **GIVEN)
    assert circular_in(ml.export(graph, "explanation.csv", groups={"mine": rows})) == picks
    sheet = ml.export(graph, "csv", groups={"mine": rows})
    assert circular_in(run(sheet, "graph", "--format", "explanation.csv")) == picks


def test_curves_of_rows_that_the_outcome_picked_say_so():
    figure = ml.export(ml.mapper(TABLE, **GIVEN), "survival-svg", selection=TABLE.months < 9)
    assert b"Circular: months picked the rows" in figure


def test_a_class_that_the_graph_found_stays_evidence():
    graph = ml.mapper(TABLE.assign(u=TABLE.u + 50 * (TABLE.site == "a")), **GIVEN)
    assert not circular_in(ml.export(graph, "explanation.csv", groups={"a": TABLE.site == "a"}))


def test_names_come_back_from_the_rows_as_they_were(run):
    names = ["+ve", "-ve", "=a", "@b", "a;=b", "'quoted'", "a | b", r"a \| b", "c |", "1", "体重"]
    groups = {name: range(n, n + 30) for n, name in enumerate(names)}
    rows = ml.export(ml.mapper(TABLE, **GIVEN), "csv", groups=groups)
    figure = run(rows, "graph", "--format", "svg", "--color", "saved_groups").decode()
    assert [name for name in names if f">{name}" not in html.unescape(figure)] == []


@pytest.mark.parametrize("name", ["-x", "a, b", "a | b", "color:a", "5%20", "a;=b", "体重"])
def test_any_column_can_be_a_mark(name):
    marks = {name, COLOURED_BY + name}
    assert picks_in(picks_text(marks)) == [marks]
