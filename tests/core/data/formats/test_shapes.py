"""Files that others made have their true shapes, and open on a graph."""

import pytest

import mapperlab as ml

# The rows, and the columns that are no annotations.
SHAPES = {
    "formats/10x": (1107, 507),
    "formats/10x.h5": (1107, 507),
    "formats/test_l1000.gct.gz": (377, 978),
    "formats/tore3D_1307.off": (1307, 3),
    "formats/human.off": (4706, 3),
    "formats/lucky_cat.csv.gz": (72, 16_384),
    "formats/test_glove.txt": (76, 1 + 50),
    "formats/lee_fasttext.vec": (1762, 10),
    "formats/sample.sav": (5, 7),
    "formats/sample.dta": (5, 7),
    "formats/diabetes.arff": (768, 9),
    "formats/breast-cancer-wisconsin.data": (699, 11),
    "faults/dark_border.csv": (4, 6),
    "faults/ring.off": (60, 3),
    "faults/tetra.off": (4, 3),
    "faults/tetra.ply": (4, 3),
    "faults/counts.mtx": (3, 4),
    "faults/annotated.gct": (4, 10),
    "faults/named.arff": (4, 3),
    "faults/words.vec": (4, 3),
    "faults/vectors.txt": (20, 1 + 32),
    "faults/embedding.csv": (60, 1 + 3),
    "faults/id_and_class.data": (30, 7),
    "faults/real_minus99.csv": (12, 3),
    "faults/step.csv": (60, 3),
}


def test_no_file_is_left_out(shared_data):
    paths = (path for folder in ("formats", "faults") for path in (shared_data / folder).iterdir())
    assert {path.relative_to(shared_data).as_posix() for path in paths} == SHAPES.keys()


@pytest.mark.parametrize("name", SHAPES)
def test_shape_and_graph(shared_data, name):
    table = ml.read_table(shared_data / name)
    assert (len(table), len(table.columns) - len(table.annotations or ())) == SHAPES[name]
    graph = ml.mapper(table)
    if "sample." in name:  # One of its five rows has a blank.
        assert graph.dropped.tolist() == [4]
        assert any("Dropped 1 row" in note for note in graph.pipeline.notes)
    else:
        assert len(graph.dropped) < len(table) / 10
