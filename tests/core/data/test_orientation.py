"""A table with genes or taxa as rows is offered the swap, and other tables are left in peace."""

import pandas as pd
import pytest

import mapperlab as ml
from support.tables import as_lines, noise, noted

SYMBOLS = ["A1BG", "ACTB", "BRCA1", "CD3E", "EGFR", "FOXP3", "GAPDH", "IL6", "KRT18", "TP53"]
RUNS = ["ctrl_a", "ctrl_b", "ko_a", "ko_b"]


def numbered(pattern):
    return [pattern.format(n) for n in range(1, 11)]


def table(heading, rows, columns):
    cells = noise(len(columns), len(rows))
    return as_lines([[heading, *columns], *zip(rows, *cells, strict=True)])


@pytest.mark.parametrize(
    "names",
    [
        ("", SYMBOLS, RUNS),
        ("", [symbol.title() for symbol in SYMBOLS], RUNS),
        ("", numbered("ENSG{:011}"), RUNS),
        ("", numbered("100{}_s_at"), RUNS),
        ("", numbered("OTU_{}"), RUNS),
        ("", numbered("k__Bacteria|p__{}"), RUNS),
        ("", [f"{genus} {kind}" for genus in ("Rothia", "Prevotella") for kind in "abcde"], RUNS),
        ("Geneid", numbered("b{}"), RUNS),
        ("gene_id", numbered("70{}"), RUNS),
        ("name", numbered("f{}"), numbered("GSM{}")),
    ],
)
def test_the_swap_is_offered_and_not_made(read, names):
    offered = read(table(*names))
    assert len(offered) == 10
    assert noted(offered, "To map the samples, set transpose")
    assert not read(table(*names), transpose=True).notes


@pytest.mark.parametrize(
    "names",
    [
        ("sample", numbered("S{}"), SYMBOLS),
        ("line", ["A549", "MCF7", "HT29", "HCT116", "SW480", "PC3"], SYMBOLS),
        ("patient", numbered("PT{}"), ["age", "mass", "height"]),
        ("ticker", ["AAPL", "MSFT", "IBM", "GE", "KO", "XOM"], ["open", "high", "low"]),
        ("species", ["Cat", "Cow", "Goat", "Horse", "Pig"], ["body", "brain", "sleep"]),
        ("engine", numbered("E{}"), numbered("s{}")),
        ("gene", SYMBOLS, ["baseMean", "log2FoldChange", "pvalue", "padj"]),
    ],
)
def test_an_ordinary_table_is_not_asked(read, names):
    assert not noted(read(table(*names)), "transpose")


def test_a_frame_is_told_too():
    genes = pd.DataFrame(noise(10, 4), SYMBOLS, RUNS)
    assert noted(ml.pipeline(genes).table, "set transpose")
    assert not noted(ml.pipeline(genes.T).table, "set transpose")
