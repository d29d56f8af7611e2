"""When genes or taxa are the rows, only the samples become rows."""

import pytest

import mapperlab as ml
from mapperlab.core.data.read import read_table
from mapperlab.core.service.storage.readings import are_alike, options_to_repeat, reading_of
from support.tables import noted

FEATURE_COUNTS = """\
# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"
Geneid\tChr\tStart\tEnd\tStrand\tLength\tbam/A1.sorted.bam\tbam/A2.sorted.bam\tB1_Aligned.out.bam
b0001\t1;1\t190;300\t255;400\t+;+\t166\t5\t0\t7
b0002\t1\t337\t2799\t+\t2463\t9\t4\t0
b0003\tX\t2801\t3733\t-\t933\t1\t8\t3
"""


def test_the_places_and_lengths_of_genes_are_no_samples(read):
    table = read(FEATURE_COUNTS, transpose=True)
    assert table.names == ("name", "b0001", "b0002", "b0003")
    assert table.values[:, 1:].tolist() == [[5, 9, 1], [0, 4, 8], [7, 0, 3]]
    assert noted(table, "'Chr', 'Start', 'End', 'Strand' and 1 more")


def test_a_sample_is_joined_to_the_column_of_its_file(tmp_path):
    (tmp_path / "counts.txt").write_text(FEATURE_COUNTS)
    sheet = {"sample": ["B1", "A2", "A1"], "arm": ["c", "b", "a"]}
    assert ml.read_table(tmp_path / "counts.txt", join=sheet).cells("arm") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("heading", "samples"),
    [
        ("Hugo_Symbol,Entrez_Gene_Id,a,b", ["a", "b"]),
        ("OTU,a,b,Total", ["a", "b"]),
        ("gene,start,middle,end", ["start", "middle", "end"]),
        ("gene,Total1,GC,pos", ["Total1", "GC", "pos"]),
        ("plank,length,width,mass", ["length", "width", "mass"]),
    ],
)
def test_which_columns_are_samples(read, heading, samples):
    table = read(f"{heading}\nu,7157,2,3\nv,60,5,6\nw,672,8,1\n", transpose=True)
    assert table.cells("name") == samples


def test_names_in_the_last_column_become_the_header(read):
    text = "a,b,c,gene\n1,2,3,TP53\n4,5,6,ACTB\n7,8,0,EGFR\n"
    assert noted(read(text), "set transpose")
    table = read(text, transpose=True)
    assert (table.names[1:], table.cells("ACTB")) == (("TP53", "ACTB", "EGFR"), [4, 5, 6])


@pytest.mark.parametrize("label", ["", "unit", "-"])
def test_a_row_of_units_is_no_column(read, label):
    table = read(f"analyte,a,b,c\n{label},%,%,%\nurea,1.5,2,3\nsalt,4,5,6\n", transpose=True)
    assert table.names == ("name", "urea", "salt")


def test_reads_without_a_gene_are_no_gene(read):
    text = ",a,b,c\nN_unmapped,900,800,700\nTP53,1,2,3\nACTB,4,5,6\n__no_feature,70,80,90\n"
    assert read(text, transpose=True).names == ("name", "TP53", "ACTB")


def test_a_reading_that_left_nothing_out_can_be_repeated(tmp_path):
    (path := tmp_path / "counts.txt").write_text(FEATURE_COUNTS)
    stored = reading_of(ml.read_table(path, transpose=True, keep_descriptions=True))
    del stored["options"]["keep_descriptions"]
    assert stored["rows"] > 3
    assert are_alike(reading_of(read_table(path, options_to_repeat(stored))), stored)


@pytest.mark.parametrize("heading", ["#SampleID", "sample-id"])
@pytest.mark.parametrize("comment", ["#q2:types\tcategorical\tnumeric", "#Mice of two cages"])
def test_qiime_metadata_keeps_its_header(read, heading, comment):
    table = read(f"{heading}\tsite\tdays\n{comment}\nL1\tgut\t0\nL2\tskin\t84\nL3\tgut\t112\n")
    assert table.names == (heading, "site", "days")
    assert table.cells("days") == [0, 84, 112]


def test_a_sample_whose_last_cells_are_words_is_kept(read):
    lines = (f"P{n}\t{n}.5\t{n}.25\t{'Filtered' if n >= 30 else n / 4}\n" for n in range(42))
    table = read("protein\tA\tB\tC\n" + "".join(lines), transpose=True)
    assert table.cells("name") == ["A", "B", "C"]
    assert table.cells("P2") == [2.5, 2.25, 0.5]
