"""Runs of numbered columns, such as the pixels of an image or the coordinates of an embedding."""

from itertools import groupby

from mapperlab.core.data.stems import name_stem
from mapperlab.core.data.table import Table


def numbered_runs(table: Table) -> list[tuple[str, range]]:
    """Each run of adjacent columns of numbers whose names differ only in digits, with its stem."""
    stems = [name_stem(column.name) if column.kind == "number" else "" for column in table.columns]
    runs, start = [], 0
    for stem, members in groupby(stems):
        stop = start + len(list(members))
        if stem and stop - start > 1:
            runs.append((stem, range(start, stop)))
        start = stop
    return runs
