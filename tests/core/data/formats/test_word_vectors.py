import numpy as np
import pytest

import mapperlab as ml
from mapperlab.core.base.errors import TableError
from support.tables import as_lines, noise, noted

WORDS = ["the", ",", '"', "#", "null", "2008", "no\xa0one", "total"]
VECTORS = noise(8, 12) * np.arange(1, 13) ** 2
LINES = as_lines(([word, *row] for word, row in zip(WORDS, VECTORS, strict=True)), " ")


@pytest.mark.parametrize("header", ["8 12\n", ""], ids=["word2vec", "GloVe"])
def test_every_word_is_kept_and_nothing_is_scaled(read, header):
    table = read(header + LINES)
    assert table.cells("word") == WORDS
    assert np.array_equal(ml.pipeline(table).points.coordinates, VECTORS)


def test_the_start_of_a_larger_file(read):
    assert noted(read("400000 12\n" + LINES), "400,000 words, but the file has 8")


@pytest.mark.parametrize("line", ["cut 0.5\n", "long" + " 0.5" * 13])
def test_a_line_of_another_length(read, line):
    with pytest.raises(TableError, match="line 10 does not have 12 coordinates"):
        read("9 12\n" + LINES + line)
