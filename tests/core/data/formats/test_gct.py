import pytest

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, TableError
from support.tables import columns_of

TEXT = (
    "#1.3\n2\t3\t1\t2\nid\tsymbol\tA\tB\tC\n"
    "dose\tna\t0.5\t-666\t2.5\ntissue\tna\tgut\tgut\tskin\n"
    "g1\tTP53\t1.5\t2\t-666\ng2\tMYC\t3\tNA\t5\n"
)


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.replace("\n", "\t\t\n"), TEXT.replace("\n", " \n \n"), TEXT.replace("\t", ",")],
)
def test_samples_are_the_rows(read, text):
    table = read(text)
    assert columns_of(table) == {
        "sample": ["A", "B", "C"],
        "dose": [0.5, None, 2.5],
        "tissue": ["gut", "gut", "skin"],
        "g1": [1.5, 2, -666],
        "g2": [3, None, 5],
    }
    assert ml.pipeline(table, missing="drop").points.columns == ("g1", "g2")


def test_transposed(read):
    table = read(TEXT, transpose=True)
    assert table.names == ("gene", "symbol", "A", "B", "C")
    assert table.cells("symbol") == ["TP53", "MYC"]


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (TEXT[: TEXT.index("g2")], TableError, "fewer rows than line 2 announces"),
        (TEXT[:-3], TableError, "line 7 has 4 cells"),
        (TEXT + "g3\tX\t1\t2\t3\n", TableError, "line 8 is beyond"),
        (TEXT.replace("1.5", "high"), TableError, "line 6: .*high"),
        (TEXT.replace("2\t3\t1", "200000\t3\t1"), LimitError, "100,000 columns"),
    ],
)
def test_refusals(read, text, error, cause):
    with pytest.raises(error, match=cause):
        read(text)
