import csv

import pytest

import mapperlab as ml


@pytest.mark.parametrize("rows", [range(40), [39, 6, 5, 4, 3, 20, 21]])
def test_cells_without_a_measured_value_are_exported_as_the_file_had_them(tmp_path, rows):
    cells = [[f"{row}.5", f"{row}.25", f"{row % 7}.5"] for row in range(40)]
    cells[3][1], cells[4][1], cells[5][2], cells[6][1] = "<0.5", "see note", "-999", "NA"
    path = tmp_path / "assay.csv"
    path.write_text("\n".join(map(",".join, [["dose", "level", "mass"], *cells])))
    table = ml.read_table(path).take(rows)
    exported = ml.export(ml.pipeline(table, columns="dose"), "csv").decode().splitlines()
    cells[6][1] = ""
    assert [row[-3:] for row in csv.reader(exported[1:])] == [cells[row] for row in rows]
    assert table.cells("level").count(None) == 2
