import numpy as np
import pytest

from mapperlab.core.base.errors import ChoiceNeededError
from support.tables import as_lines, columns_of, kinds_of, noise, noted

HEADER = "site,depth,ph\n"
BODY = "north,1.5,7.1\nsouth,12.5,6.4\neast,3.25,8.2\nwest,0.5,5.9\nmid,8.5,7.7\n"
CELLS = {
    "site": ["north", "south", "east", "west", "mid"],
    "depth": [1.5, 12.5, 3.25, 0.5, 8.5],
    "ph": [7.1, 6.4, 8.2, 5.9, 7.7],
}
SAME = {
    "title": "Soil survey\n" + HEADER + BODY,
    "title with commas": "Soil, water, air\n\n" + HEADER + BODY,
    "padded title": "Soil survey,,\n,,\n" + HEADER + BODY,
    "details": "Device:,M3\nRows,5\nDate,2024-01-05\n\n" + HEADER + BODY,
    "details with no gap": "Device,M3,\nGain,5,\n" + HEADER + BODY,
    "comments": '# one, "two\n# 1,2,3\n' + HEADER + BODY.replace("east", "# a, b, c\n#x\neast"),
    "long preamble": "".join(f'!key{n}\t"value {n}"\n' for n in range(90)) + HEADER + BODY,
    "commented header": "# Soil\n# " + HEADER + BODY,
    "empty rows": "\n\n" + HEADER + "\n" + BODY.replace("east", ",,\n  \neast") + "\n,,\n",
    "group names": ",Measured,\n" + HEADER + BODY,
    "repeated group names": "Place,Measured,Measured\n" + HEADER + BODY,
    "units": HEADER + ",m,-\n" + BODY,
    "units in brackets": HEADER + "[name],[m],[pH]\n" + BODY,
    "rule": HEADER + "---,---,---\n" + BODY,
    "joined files": HEADER + BODY.replace("east", HEADER + "east"),
    "total": HEADER + BODY + "Total,26.25,35.3\n",
    "footnotes": HEADER + BODY + "\nSource: us, 2024, spring, unchecked\n* estimated\n",
    "code fence": "```csv\n" + HEADER + BODY + "```\n",
    "empty columns": "".join(
        f",{line.replace(',', ',,', 1)},\n" for line in (HEADER + BODY).split()
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_what_surrounds_a_table_is_left_out(read, form):
    assert columns_of(read(SAME[form])) == CELLS


def test_rows_lead_back_to_their_lines(read):
    table = read("Title\n\n" + HEADER + BODY.replace("east", "\neast"))
    assert table.lines.tolist() == [4, 5, 7, 8, 9]
    assert noted(table, "1 line above the table", "Title")


@pytest.mark.parametrize("row", ["up,,", "up,NA,NA", "up,oops,7", "up,,7"])
@pytest.mark.parametrize("last", [False, True])
def test_a_row_of_missing_values_is_still_a_row(read, row, last):
    table = read(HEADER + (BODY + row if last else f"{row}\n{BODY}"))
    assert table.names == ("site", "depth", "ph")
    assert table.cells("site")[-last] == "up"
    assert table.cells("depth")[-last] is None


@pytest.mark.parametrize(
    "header",
    [
        "0,1",
        "0,1,2",
        "0,1,2,3,4",
        "1,2,3,4",
        "0,1,2,3,target",
        "1990,2000,2005",
        "400,402,404,406",
        "1050.5,1052.4,1054.1,1057.9",
        "id,7,9",
        "2020-01-01,2020-02-01,2020-03-01",
    ],
)
def test_a_header_of_numbers(read, header):
    numbers = noise(40, header.count(",") + 1)
    table = read(header + "\n" + as_lines(numbers))
    assert table.names == tuple(header.split(","))
    np.testing.assert_array_equal(table.values, numbers)


@pytest.mark.parametrize("corner", ["", "country"])
def test_years_over_counts(read, corner):
    table = read(f"{corner},1990,1991\nChad,15,17\nPeru,3200,3100\nFiji,72,80\n")
    assert table.cells("1991") == [17, 3100, 80]


ANGLES = np.linspace(0, 6, 60)
HEADERLESS = {
    "noise": noise(30, 4).tolist(),
    "one column": noise(30, 1).tolist(),
    "circle from (0, 1)": [[f"{np.sin(t):.4g}", f"{np.cos(t):.4g}"] for t in ANGLES],
    "origin first": [[0, 0, 0], *noise(30, 3).tolist()],
    "outlier first": [[50.5, 80.25, 60.5], *noise(30, 3).tolist()],
    "lattice": [[x, y] for x in range(5) for y in range(1, 5)],
    "counts": np.random.default_rng(1).integers(0, 50, (30, 6)).tolist(),
    "rising rows": np.sort(noise(30, 12), axis=1).tolist(),
    "distances along a line": np.abs(np.subtract.outer(range(12), range(12))).tolist(),
    "labels": [[f"s{n}", *row] for n, row in enumerate(noise(20, 2).tolist())],
    "classes": [[*row, "ab"[n % 2]] for n, row in enumerate(noise(20, 3).tolist())],
    "stray word first": [[0.3, "oops", -1.2], *noise(30, 3).tolist()],
    "stray word first of two": [[0.3, "oops"], *noise(30, 2).tolist()],
    "blank first": [["", 0.3, -1.2], *noise(30, 3).tolist()],
    "words": [["p", "x", "s"], ["e", "x", "y"], ["p", "b", "s"], ["e", "b", "s"]],
}


@pytest.mark.parametrize("form", HEADERLESS)
def test_no_row_is_taken_for_a_header(read, form):
    table = read(as_lines(HEADERLESS[form]))
    assert table.values.shape == (len(HEADERLESS[form]), len(HEADERLESS[form][0]))
    assert table.names[0] == "column1"


def test_numpy_writes_its_header_as_a_comment(read, tmp_path):
    np.savetxt(tmp_path / "saved", noise(9, 3), header="x y z")
    table = read((tmp_path / "saved").read_bytes())
    assert table.names == ("x", "y", "z")
    np.testing.assert_array_equal(table.values, noise(9, 3))


def test_a_comment_of_other_length_is_no_header(read):
    table = read("# made by hand on Monday\n" + as_lines(noise(9, 3), " "))
    assert table.names == ("column1", "column2", "column3")


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_r_leaves_its_row_names_without_a_name(read, separator):
    table = read('"a","b"\n"r1",1.5,2\n"r2",3.5,4\n"r3",5.5,7\n'.replace(",", separator))
    assert columns_of(table) == {
        "column1": ["r1", "r2", "r3"],
        "a": [1.5, 3.5, 5.5],
        "b": [2, 4, 7],
    }
    assert kinds_of(table)["column1"] == "id"


def test_a_short_header_over_measurements_lacks_its_last_name(read):
    table = read("a,b\n1.5,2,9\n3.5,4,8\n5.5,7,1\n")
    assert (table.names, table.cells("a")) == (("a", "b", "column3"), [1.5, 3.5, 5.5])


def test_names_with_spaces_over_aligned_columns(read):
    table = read("sepal length   petal width\n5.1            0.2\n4.9            0.4\n")
    assert columns_of(table) == {"sepal length": [5.1, 4.9], "petal width": [0.2, 0.4]}


def test_unquoted_decimal_commas_between_commas_are_not_read_as_more_columns(read):
    with pytest.raises(ChoiceNeededError, match="2 names"):
        read("a,b\n1,5,2,25\n3,5,4,75\n6,1,7,5\n")


def test_blank_and_repeated_names(read):
    table = read("a,,a,a_2, a ,column2\n1,2,3,4,5,6\n7,8,9,1,2,3\n")
    assert table.names == ("a", "column2_2", "a_3", "a_2", "a_4", "column2")
    assert table.values[0].tolist() == [1, 2, 3, 4, 5, 6]


def test_overrides(read):
    text = "5,3\n1,2\n8,4\n6,7\n"
    assert columns_of(read(text, header=True)) == {"5": [1, 8, 6], "3": [2, 4, 7]}
    assert columns_of(read(text, header=True, skip_rows=1)) == {"1": [8, 6], "2": [4, 7]}
    assert read("a,b\nc,d\ne,f\n", header=False).row_count == 3


def test_genes_in_rows(read):
    text = "gene,symbol,s1,s2,s3\ng1,AB,1.5,2,3\ng2,CD,4,5.5,6\ng3,EF,7,8,NA\n"
    table = read(text, transpose=True)
    assert columns_of(table) == {
        "name": ["s1", "s2", "s3"],
        "g1": [1.5, 2, 3],
        "g2": [4, 5.5, 6],
        "g3": [7, 8, None],
    }
    assert table.row_labels([2]) == ["s3"]
    assert noted(table, "'symbol'")


def test_a_row_of_classes_becomes_a_column(read):
    table = read("gene,a,b,c\ntype,T,N,T\ng1,1.5,2,3\ng2,4,5,6\ng3,1,2,9\n", transpose=True)
    assert table.cells("type") == ["T", "N", "T"]
    assert table.cells("g3") == [1, 2, 9]


def test_transposing_bare_numbers(read):
    np.testing.assert_array_equal(read(as_lines(noise(3, 8)), transpose=True).values, noise(3, 8).T)


@pytest.mark.parametrize("ending", ["", "NA,NA\n", "NA,NA\n\n", "\n\n"])
def test_a_row_of_na_is_no_empty_line(read, ending):
    table = read("a,b\n1.5,NA\n2.5,3\n4,5\n" + ending)
    assert table.cells("b") == [None, 3, 5] + [None] * ("NA" in ending)


@pytest.mark.parametrize(
    "text",
    [
        "Gene,1,2,3\nAbc,0,0,0\nDef,7,5,1\nGhi,3,10,2\n",
        "Country,2019,2020\nChad,1950,2010\nPeru,2001,1999\nFiji,1980,2050\n",
        "0,1,2\n0,1,2\n1,0,1\n2,1,0\n",
        "#name,city\nAl,Rome\nBo,Oslo\nCy,Lima\n",
    ],
)
def test_headers_that_resemble_their_rows(read, text):
    assert read(text).names == tuple(text.split()[0].split(","))


def test_a_second_table_below_the_first_is_refused(read):
    with pytest.raises(ChoiceNeededError, match="Line 8 has 3 cells"):
        read("x,y\n1.5,2\n3,4\n5,1\n2,2\n7,1\n\np,q,r\n1,2,3\n")


def test_last_rows_that_start_with_a_star_are_no_footnotes(read):
    rows = "allele,dose,level\n*1/*1,5,0.5\n*1/*2,0,1.5\n*2/*2,7,\n"
    table = read(rows + "* Fasting, since 2019, 2020\n")
    assert table.cells("allele") == ["*1/*1", "*1/*2", "*2/*2"]
    assert table.cells("dose") == [5, 0, 7]
