import json

import pytest

import mapperlab as ml
from mapperlab.core.base.wording import number_text
from mapperlab.core.service.reading_report import inspect_table
from mapperlab.core.service.reading_text import report_text


@pytest.fixture(scope="module")
def wild(shared_data):
    manifest = json.loads((shared_data / "wild/MANIFEST.json").read_text())
    assert manifest
    return {name: (ml.read_table(shared_data / "wild" / name), manifest[name]) for name in manifest}


def test_files_as_their_owners_saved_them(wild):
    for name, (table, truth) in wild.items():
        found = {
            "rows": table.row_count,
            "columns": len(table.columns),
            "numeric_columns": sum(column.levels is None for column in table.columns),
            "has_header": table.reading["header"],
        }
        assert found == {key: truth[key] for key in found}, name


def test_accents_and_dashes_survive(wild):
    assert "Nb pièces par personne" in wild["rstat_qualite_vie.csv"][0].names
    assert wild["btw17_wahlkreisnamen.csv"][0].cells("WKR_NAME", [0]) == ["Flensburg – Schleswig"]


def test_each_opens_on_a_graph(wild):
    for name, (table, _) in wild.items():
        graph = ml.mapper(table)
        assert len(graph.nodes) > 0, name
        assert len(graph.dropped) < table.row_count / 2, name


def test_quoting_cases(shared_data):
    paths = sorted((shared_data / "csv-spectrum").glob("*.csv"))
    assert paths
    for path in paths:
        table = ml.read_table(path)
        expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        for name in expected[0]:
            cells = [
                c if isinstance(c, str) else "" if c is None else number_text(c)
                for c in table.cells(name)
            ]
            assert cells == [row[name] for row in expected], path.name


@pytest.mark.parametrize(
    ("name", "first", "count", "scale"),
    [
        ("diabetes.csv", "relwt", 5, "standard"),
        ("nki_272.csv.gz", "esr1", 1554, "none"),
        ("nba_2010_11.csv", "minutes", 8, "standard"),
    ],
)
def test_the_papers_tables_get_their_measurements(shared_data, name, first, count, scale):
    report = inspect_table(ml.read_table(shared_data / "papers" / name))
    used = [column["name"] for column in report["columns"] if column["used"]]
    assert (used[0], len(used), report["defaults"]["scale"]) == (first, count, scale)
    assert f"{report['rows']} rows" in report_text(report)
