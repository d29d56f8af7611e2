"""Small files for the reader, and tables as plain values."""

import numpy as np

from mapperlab import read_table


def reader_in(folder):
    """`read(content, **options)`, for text or bytes. The file's name says nothing true."""

    def read(content, **options):
        path = folder / "table.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def columns_of(table):
    return {name: table.cells(name) for name in table.names}


def kinds_of(table):
    return {column.name: column.kind for column in table.columns}


def noted(subject, *phrases):
    return any(all(phrase in note for phrase in phrases) for note in subject.notes)


def as_lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def noise(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns)).round(4)
