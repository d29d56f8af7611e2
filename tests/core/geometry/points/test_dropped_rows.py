import csv
import io

import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.analysis.explain.paging import row_records
from mapperlab.core.analysis.stability.diagnosis import diagnose
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.sheets import rows_csv
from support.tables import as_lines, noise, reader_in

ONE_NODE = {"method": "ball", "ball_radius": 5, "scale": "none"}


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_each_dropped_row_has_its_own_cause_and_its_line(tmp_path, metric):
    rows = noise(20, 3).tolist()
    rows[1], rows[2] = [0, 0, 0], [1, "NA", 2]
    table = reader_in(tmp_path)("Run 7\n\nu,v,w\n" + as_lines([rows[0], [], *rows[1:]]))
    pipeline = ml.pipeline(table, metric=metric, **ONE_NODE)
    expected = [(6, "no distance"), (7, "missing value")]

    shown = row_records(table, pipeline.graph, pipeline.graph.dropped, [], {}, np.zeros(20, bool))
    assert [(row["line"], row["place"]) for row in shown] == expected
    saved = csv.DictReader(io.StringIO(rows_csv(pipeline, Extras()).decode()))
    assert [(int(row["line"]), row["dropped"]) for row in saved if row["dropped"]] == expected


def test_many_rows_of_zeros_are_not_blamed_on_blanks():
    values = np.vstack([noise(20, 3), np.zeros((20, 3))])
    found = diagnose(ml.pipeline(values, metric="cosine", **ONE_NODE))
    assert "20 of the 40 rows have only zeros" in found.text
