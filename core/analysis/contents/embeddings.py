"""The columns that are coordinates of an embedding, and so mean nothing one by one."""

import numpy as np

from mapperlab.core.analysis.contents.runs import numbered_runs
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.sampling import sample
from mapperlab.core.data.stems import EMBEDDING_STEM, LIKELY_EMBEDDING_STEM
from mapperlab.core.data.table import Table

_FEWEST_IF_LIKELY = 10
_ROWS_SEEN = 50
# What half precision, or printing three decimals, leaves of a length of 1.
_LENGTH_TOLERANCE = 0.01


def embedding_coordinates(table: Table) -> Mask:
    """For each column, whether the file's format, its name or its values say that it is one."""
    found = np.zeros(len(table.columns), np.bool_)
    for stem, run in numbered_runs(table):
        if _is_declared(table, run) or EMBEDDING_STEM.fullmatch(stem):
            found[run] = True
        elif len(run) >= _FEWEST_IF_LIKELY:
            is_named = bool(LIKELY_EMBEDDING_STEM.fullmatch(stem))
            found[run] = is_named or _is_glove(table, run) or _are_directions(table, run)
    return found


def why_left_out(coordinates: Mask) -> str:
    """The line that tells a reader why these columns are not ranked; empty if there are none."""
    count = int(np.count_nonzero(coordinates))
    if not count:
        return ""
    return f"The embedding's {count:,} coordinates are left out, because its axes are arbitrary."


def _is_declared(table: Table, run: range) -> bool:
    """Word vectors, and AnnData's `obsm`, are read as bare coordinates beside annotations."""
    is_embedding = table.bare and table.reading.get("format") in ("vectors", "anndata")
    return is_embedding and table.names[run.start] not in (table.annotations or ())


def _is_glove(table: Table, run: range) -> bool:
    """No header, and on each line a word and signed numbers, parted by spaces."""
    is_laid_out = table.reading.get("separator") == "space" and not table.reading.get("header")
    has_word = run == range(1, len(table.columns)) and table.columns[0].levels is not None
    return is_laid_out and has_word and bool((table.profile.low[run] < 0).mean() > 0.5)


def _are_directions(table: Table, run: range) -> bool:
    """Signed, with every row of length 1, as language and vision models give them."""
    values = table.values[np.ix_(sample(table.row_count, _ROWS_SEEN), np.array(run))]
    lengths = np.hypot.reduce(values, axis=1)
    lengths = lengths[lengths > 0]
    is_unit = len(lengths) > 0 and (np.abs(lengths - 1) < _LENGTH_TOLERANCE).all()
    return bool(is_unit and (values < 0).any(axis=0).mean() > 0.5)
