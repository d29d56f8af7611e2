"""Cells that each hold a vector, as an embedding does once it is saved as text."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.read_options import ReadOptions, kinds_by_name
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.numbers import are_blank
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.names import unique_names
from mapperlab.core.data.sheet import Sheet

# What NumPy and PyTorch print around the numbers.
_WRAPPING = r"np\.\w+\(|array\(|tensor\(|, *(dtype|device|shape)=.*"
_ITEM = r"[-+]?[0-9.][-+0-9.eE]*|nan|NaN|null|None"
_ITEMS = rf"\s*({_ITEM})\)?([,;\s]+({_ITEM})\)?)+,?\s*"
_FRACTION = r"[-+]?[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?"
# Without a space after its comma, (1,200) is a negative amount. Without brackets, it takes three
# fractions to tell a vector from a date or a list of answers.
_VECTOR = (
    rf"^(\[+{_ITEMS}\]+\)?|\{{{_ITEMS}\}}|c?\(({_ITEM})\)?(, ({_ITEM})\)?)+\)"
    rf"|{_FRACTION}([,;| ] ?{_FRACTION}){{2,}})$"
)
_ABRIDGED = r"^\[[-+0-9.eE,\s]+\s\.\.\.[-+0-9.eE,\s]+\]"
_MAY_START_VECTOR = re.compile(
    rf"\s*([\[({{]|c\(|array\(|tensor\(|({_FRACTION}[,;| ]+){{2}})"
).match
# Up to a fifth of the cells may hold something else, as in a column of numbers.
_LEAST_SHARE = 0.8
_CELLS_SEEN = 20


def spread_vectors(sheet: Sheet, options: ReadOptions) -> Sheet:
    """A column of equally long vectors becomes that many columns, unless it was given a kind."""
    found = [n for n, cells in enumerate(sheet.cells) if _may_hold_vectors(cells)]
    if found[:1] == [0] and not sheet.names[0].strip() and any(sheet.names):
        # Row names such as (1, 2) come from pandas' MultiIndex.
        del found[0]
    if not found:
        return sheet
    forced = kinds_by_name(options.kind)
    own_names = unique_names(sheet.names)
    sheet = replace(sheet, names=[*sheet.names], cells=[*sheet.cells], notes=[*sheet.notes])
    for position in reversed(found):
        name = own_names[position]
        if name not in forced and (parts := _coordinates(sheet, position, name, options)):
            stem = name + "_" * name[-1].isdigit()
            sheet.names[position : position + 1] = [f"{stem}{n + 1}" for n in range(len(parts))]
            sheet.cells[position : position + 1] = parts
    return sheet


def _may_hold_vectors(cells: pl.Series) -> bool:
    if type(cells.dtype) is not pl.String:
        return False
    start = cells.drop_nulls() if cells.null_count() else cells
    return any(map(_MAY_START_VECTOR, start.head(_CELLS_SEEN).to_list()))


def _coordinates(sheet: Sheet, position: int, name: str, options: ReadOptions) -> list[pl.Series]:
    text = sheet.cells[position].str.strip_chars().str.replace_all(_WRAPPING, "")
    is_filled = ~are_blank(text)
    if text.head(_CELLS_SEEN).str.contains(_ABRIDGED).any():
        raise ChoiceNeededError(
            f"The vectors in {name!r} were saved with '...' in place of most of their numbers."
            " Save them in full, as lists or in a Parquet file.",
            {"Go on without them": {"kind": (*(options.kind or ()), f"{name}=text")}},
        )
    needed = _LEAST_SHARE * int(is_filled.sum())
    items = text.str.extract_all(_ITEM)
    lengths = (items.list.len() * text.str.contains(_VECTOR)).fill_null(0).to_numpy()
    if np.count_nonzero(lengths) < needed or not lengths.any():
        return []
    length = int(np.bincount(lengths[lengths > 0]).argmax())
    fits = lengths == length
    if fits.sum() < needed:
        sheet.notes.append(f"{name!r} is read as words, since its lists differ in length.")
        return []
    check_shape(sheet.row_count, len(sheet.cells) + length - 1)
    sheet.notes.append(f"The vectors in {name!r} are read as {length:,} columns.")
    if len(odd := np.flatnonzero(is_filled.to_numpy() & ~fits)):
        sheet.notes.append(
            f"{name!r} has {counted(len(odd), 'cell')} without {length:,} numbers, read as"
            f" missing, first in {sheet.place(odd[0])}."
        )
    values = np.full((length, sheet.row_count), np.nan)
    numbers = items.filter(fits).explode().cast(pl.Float64, strict=False)
    values[:, fits] = numbers.to_numpy().reshape(-1, length).T
    return [pl.Series(f"{position} {n}", part) for n, part in enumerate(values)]
