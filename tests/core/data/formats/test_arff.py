import pytest

from mapperlab.core.base.errors import TableError
from support.tables import columns_of, kinds_of

TEXT = """% A comment
@RELATION two words
@ATTRIBUTE 'body mass'\tINTEGER
@attribute seen date "yyyy-MM-dd"
@attribute town string
@attribute class {0, 1}
@DATA
1.5,2020-01-02,'Köln, Süd',0
% Another
?,2020-01-03,Bonn,1
"""


def test_every_type(read):
    table = read(TEXT)
    assert columns_of(table) == {
        "body mass": [1.5, None],
        "seen": ["2020-01-02", "2020-01-03"],
        "town": ["Köln, Süd", "Bonn"],
        "class": ["0", "1"],
    }
    assert (kinds_of(table)["seen"], kinds_of(table)["class"]) == ("date", "category")


def test_sparse_rows(read):
    table = read("@relation t\n@attribute a real\n@attribute b {x,y}\n@data\n{0 1.5}\n{1 y}\n")
    assert columns_of(table) == {"a": [1.5, 0], "b": ["x", "y"]}


@pytest.mark.parametrize("row", ["2,2020-01-04", "2,2020-01-04,Ulm,7", "big,2020-01-04,Ulm,1"])
def test_a_bad_row_is_named_by_its_line(read, row):
    with pytest.raises(TableError, match=r"ARFF file .*line 11"):
        read(TEXT + row)
