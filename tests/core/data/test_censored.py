import pytest

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError
from support.tables import noted

ASSAY = "a,b\n" + "".join(f"{'<' * (n < 5)}{max(n, 5) / 8},{n * n / 8}\n" for n in range(20))


def column(read, cells, **options):
    lines = (f"{n}.5;{cell}\n" for n, cell in enumerate(cells.split("|")))
    return read("x;v\n" + "".join(lines), **options)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("<0.01|0.5|< 0.01|>100|0.7", [0.01, 0.5, 0.01, 100, 0.7]),
        ("<0,01|0,5| ≤ 0,02|>=100|0,7", [0.01, 0.5, 0.02, 100, 0.7]),
        ("<1,000|2,500.5|1,200|3,000", [1000, 2500.5, 1200, 3000]),
        ("<5|12%|<5%|40%|7%", [5, 12, 5, 40, 7]),
        (">999|3.5|4|5|>999|6|7", [999, 3.5, 4, 5, 999, 6, 7]),
        ("<LOD|0.5|0.25|4.5|> ULOQ|1.5", [0.25, 0.5, 0.25, 4.5, 4.5, 1.5]),
        ("BLQ|0.5|<0.1|4.5|below detection limit|1.5", [0.1, 0.5, 0.1, 4.5, 0.1, 1.5]),
        ("BDL|-999|0.5|1.5|2.5|3.5|4.5|ND", [0.5, None, 0.5, 1.5, 2.5, 3.5, 4.5, None]),
    ],
)
def test_censored_cells_are_read_as_their_bounds(read, cells, values):
    table = column(read, cells)
    assert table.cells("v") == values
    assert noted(table, "censored value", "read as its bound")
    assert not noted(table, "with no number")


@pytest.mark.parametrize("cells", ["<=50K|>50K|<=50K|>50K", "<30|>30|NO|NO|>30|<30"])
def test_classes_that_are_named_by_bounds_stay_apart(read, cells):
    assert column(read, cells).cells("v") == cells.split("|")


@pytest.mark.parametrize("options", [{"keep_censored": False}, {"blank": ["<0.01", "<LOD"]}])
def test_they_can_count_as_missing(read, options):
    table = column(read, "<0.01|0.5|<LOD|0.6|0.7", **options)
    assert table.cells("v") == [None, 0.5, None, 0.6, 0.7]


def test_the_low_rows_stay_in_the_graph_and_are_exported_as_written(read):
    graph = ml.mapper(read(ASSAY))
    assert not len(graph.dropped)
    rows = ml.export(graph, "csv").decode().splitlines()[1:]
    assert [row.split(",")[-2] for row in rows[3:7]] == ["<0.625", "<0.625", "0.625", "0.75"]


def test_many_that_count_as_missing_are_offered_their_bounds(read):
    with pytest.raises(ChoiceNeededError) as question:
        ml.mapper(read(ASSAY, keep_censored=False))
    answer = question.value.choices["Read cells such as <0.625 as their bounds"]
    assert not len(ml.mapper(read(ASSAY, **answer)).dropped)


def test_a_new_row_with_a_censored_cell_is_placed_at_its_bound(read):
    placement = ml.mapper(read(ASSAY)).place({"a": ["<0.625"], "b": [0.5]})
    assert (placement.nearest.tolist(), placement.distances.tolist()) == ([2], [pytest.approx(0)])
