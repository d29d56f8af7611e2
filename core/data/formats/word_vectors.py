"""The text of word2vec, fastText and GloVe: on each line a word, then its coordinates.

A word may be a quotation mark or start with #, which delimited text would misread.
"""

import re

import numpy as np

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.annotated import Annotated, Axis, annotated_table, numbered
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.table import Table


def word_vectors_table(data: bytes, options: ReadOptions) -> Table:
    return annotated_table(parse_in_worker("file of word vectors", _parse, data), options)


def _parse(data: bytes) -> Annotated:
    # As bytes, because a word may hold what Unicode calls a space or a line end.
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip()]
    if header := re.fullmatch(rb"([0-9]+) ([0-9]+) *", lines[0][1]):
        count, width = map(int, header.groups())
        del lines[0]
    else:
        count, width = len(lines), len(lines[0][1].split()) - 1
    check_shape(len(lines), width)
    # The first lines of a large file, which is how a sample is usually taken, keep its header.
    note = f"The first line announces {count:,} words, but the file has {len(lines):,}."
    words, vectors = [], np.empty((len(lines), width))
    for row, (number, line) in enumerate(lines):
        word, *coordinates = line.rsplit(None, width)
        if len(coordinates) != width or re.search(rb" -?[0-9]+\.[0-9]+$", word):
            raise ValueError(f"line {number} does not have {width} coordinates")
        try:
            vectors[row] = coordinates
        except ValueError:
            raise ValueError(f"line {number} has a coordinate that is no number") from None
        words.append(word.decode())
    rows, columns = Axis("word", words), numbered("vector", width)
    notes = (note,) * (count != len(lines))
    return Annotated(vectors, rows, columns, {"format": "vectors"}, notes, are_coordinates=True)
