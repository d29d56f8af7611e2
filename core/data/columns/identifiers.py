"""Finding the columns that name rows rather than measure them."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.data.matrix import matrix_positions
from mapperlab.core.data.names import words
from mapperlab.core.data.table import Column, Table

# The last word of a name that is an identifier's whatever its values, and of one that is only if
# the values agree: "body mass index" and "copy number" are measurements.
_SURE = re.compile(
    r"(row|user|patient|subject|sample|case|cell|gene|customer|item|record|obj|[pu]|[ug]u)?id"
    r"|identifier|barcode|accession|rownames?|unnamed|zip|zipcode|postcode|fips|isbn|phone|mrn|seqn"
)
_LIKELY = re.compile(
    r"#|no|nr|num|number|index|idx|key|code|row|obs|record|serial|name|names"
    r"|patient|subject|participant|respondent|sample|specimen|case|well"
)
# Quantities that often run 0, 1, 2, … and are measurements all the same.
_QUANTITY = re.compile(
    r"[xyzt]|(time|year|month|week|day|hour|minute|second|age|depth|dose|value|lens|count|size)s?"
    r"|temp(erature)?|conc(entration)?|pressure|distance|length|height|width|weight|mass|volume"
    r"|angle|degrees?|position|voltage|frequency|speed|energy|percent|ph|[cknmu]m|ms|sec|min"
    r"|(score|rate|ratio|level|rating|error|point|amount)s?|accuracy|latency|duration|diameter"
)
# In "cost per patient" and "n obs", the last word says what was counted.
_TALLY = re.compile(r"per|n|total|mean")
# The dose that infects or inhibits a half, or nine tenths.
_DOSE = re.compile(r"(?i)id[ _]?[589]0")
_COUNTED = re.compile(r"cell|copy|colony|platelet|particle|seed|egg|leaf|read|spot|atomic")
# What R calls a column of row names that it reads back.
_R_ROW_NAMES = re.compile(r"X(\.1)?|\.\.\.1")
# What pandas and R append to a name that both sides of a join have.
_MERGE_SUFFIX = re.compile(r"(?i)(?<=id)[_.][xy]$")
# Single tokens such as S017 or TCGA-A1-0001.
_KEY = re.compile(r"[\w.:-]*\d[\w.:-]*")
_WIDE = 30
_FEWEST_TO_COUNT = 10
# Enough rows that a measurement would not rise at every step by chance.
_FEWEST_TO_RISE = 20


def names_identifier(name: str) -> bool:
    """Whether the name alone says so, as `patient_id` and `id_patient` do, but not `id_score`."""
    parts = words(_MERGE_SUFFIX.sub("", name))
    if not parts or _DOSE.match(name):
        return False
    if _SURE.fullmatch(parts[-1]):
        return not any(map(_TALLY.fullmatch, parts[:-1]))
    return parts[0] == "id" and not names_quantity(parts) and not _TALLY.fullmatch(parts[-1])


def hints_identifier(name: str) -> bool:
    return names_identifier(name) or any(_LIKELY.fullmatch(word) for word in words(name)[-1:])


def names_quantity(parts: list[str]) -> bool:
    return any(map(_QUANTITY.fullmatch, parts))


def mark_identifiers(table: Table, unnamed: int, settled: Collection[str] = ()) -> Table:
    """Give the kind `id` to row numbers and identifiers, but leave the `settled` columns alone.

    The first `unnamed` columns had no name, as R and pandas write their row names.
    """
    distances = matrix_positions(table) or range(0)
    numbers = sum(column.kind == "number" for column in table.columns)
    head = table.values[:64]
    whole = np.all(head == np.rint(head), axis=0, where=~np.isnan(head)).tolist()
    columns = list(table.columns)
    for position, column in enumerate(columns):
        if column.name in settled or position in distances or column.kind == "date":
            continue
        values = table.values[:, position]
        if column.levels is not None:
            found = _labels_rows(column, values, first=position == 0)
        elif position < unnamed and (position == 0 or whole[position]):
            found = numbers > position + 1
        elif position == 0 and whole[0] and _holds_r_row_names(table):
            found = numbers > 2
        elif whole[position] and _may_label(column.name, position, len(columns)):
            found = _numbers_rows(column.name, values, needed=numbers <= 2)
        else:
            found = False
        if found:
            columns[position] = replace(column, kind="id")
    return replace(table, columns=tuple(columns))


def _holds_r_row_names(table: Table) -> bool:
    if not _R_ROW_NAMES.fullmatch(table.names[0]) or {"Y", "y"} & {*table.names}:
        return False
    values = table.values[:, 0]
    return bool(values.min() >= 0 and len(np.unique(values)) == len(values) >= _FEWEST_TO_COUNT)


def _may_label(name: str, position: int, count: int) -> bool:
    """In a wide table identifiers stand near its ends, and ID2 or ZIP4 is one more gene."""
    is_near_an_end = position < _WIDE or position >= count - 5
    return count <= _WIDE or (is_near_an_end and not re.fullmatch(r"[A-Z][A-Za-z]+[0-9]+", name))


def _labels_rows(column: Column, codes: Floats, first: bool) -> bool:
    if column.kind == "category":
        return False
    levels = column.levels or ()
    if names_identifier(column.name):
        return True
    is_unique = len(levels) >= 0.9 * len(codes)
    is_short = max(map(len, levels[:100]), default=0) <= 60
    if not (is_unique and is_short):
        return False
    return first or hints_identifier(column.name) or all(map(_KEY.fullmatch, levels[:100]))


def _numbers_rows(name: str, values: Floats, needed: bool) -> bool:
    """Whether the column numbers the rows. One `needed` as a coordinate must be so named."""
    hinted = hints_identifier(name)
    first_steps = np.diff(values[:_FEWEST_TO_RISE])
    is_likely = hinted or (np.abs(first_steps) == 1).all()
    # Row numbers in another order still span one less than their count.
    if not is_likely and (len(values) < _FEWEST_TO_RISE or np.ptp(values) != len(values) - 1):
        return False
    present = values[~np.isnan(values)]
    if not len(present) or (present != np.rint(present)).any():
        return False
    if names_identifier(name):
        return True
    steps = np.diff(np.sort(present))
    if hinted and _may_measure(name):
        return bool((steps == 1).all())
    if hinted:
        in_order = len(present) >= _FEWEST_TO_RISE and (np.diff(present) >= 0).all()
        return bool(
            in_order or (steps == 1).all() or (len(steps) >= _FEWEST_TO_RISE and steps.all())
        )
    is_quantity = names_quantity(words(name)) and "id" not in words(name)
    is_count = len(present) >= _FEWEST_TO_COUNT and bool((steps == 1).all())
    return is_count and present.min() in (0, 1) and not needed and not is_quantity


def _may_measure(name: str) -> bool:
    """`quality index`, `cell number` and `cost per patient` only end as identifiers do."""
    *before, last = words(name)
    if not before or _LIKELY.fullmatch(before[-1]):
        return False
    is_count = last in ("number", "num", "no") and bool(_COUNTED.fullmatch(before[-1]))
    return last == "index" or is_count or any(map(_TALLY.fullmatch, before))
