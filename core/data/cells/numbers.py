"""Reading text as numbers, many columns at a time."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.data.cells.spellings import (
    ACCOUNTING_ZERO,
    BLANK_NUMBERS,
    FORMATTED_NUMBER,
    WELL,
)
from mapperlab.core.data.cells.units import power_between

# Columns are stacked, so that 20,000 short ones take as few calls to polars as one long one.
_CELLS_AT_ONCE = 1_000_000
_EXPONENT = r"([eE][+-]?[0-9]+)?$"
# A price without cents, 62,- or 62.-, is not negative.
_NO_CENTS = r"([0-9])[.,]--?( ?[^0-9 ]*)$"
# Beside 63% or 2.4k, a bare 0.24 or 160 is on another scale.
_SCALES = ["%", "‰", "k", "K", "M", "B", "bn", "mn", "Mio", "Mio.", "Tsd."]
EITHER_MARK = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


class Form(IntEnum):
    """How a cell is written. `POINT` and `COMMA` can be read only with that decimal mark."""

    BLANK = 0
    WORD = 1
    CENSORED = 2
    WHOLE = 3
    POINT = 4
    COMMA = 5
    POINT_OR_THOUSANDS = 6
    COMMA_OR_THOUSANDS = 7


@dataclass(frozen=True)
class Numbers:
    """Rows by columns. A mark that may group thousands is read as a decimal mark, for now.

    `powers` holds the powers of ten that `convert_units` will apply, as -3 for g among kg.
    """

    values: Floats
    forms: NDArray[np.uint8]
    units: dict[int, str]
    powers: NDArray[np.int8]

    def count(self, *forms: Form) -> NDArray[np.int64]:
        return np.asarray(sum((self.forms == form.value).sum(axis=0) for form in forms))

    def convert_units(self) -> None:
        """In place, once the marks are settled. Dividing gives 0.3 where 300 * 0.001 may not."""
        cells = np.nonzero(self.powers)
        values, powers = self.values[cells], self.powers[cells]
        factors = 10.0 ** np.abs(powers)
        self.values[cells] = np.where(powers < 0, values / factors, values * factors)


def read_numbers(
    columns: list[pl.Series],
    blanks: Collection[str] = (),
    with_bounds: bool = False,
    converts: bool = True,
) -> Numbers:
    """`with_bounds`, <5 is read as 5 is. Otherwise it has no value, and the form `CENSORED`.

    Unless it `converts`, 300 g among kilograms is a word.
    """
    rows = len(columns[0]) if columns else 0
    values, forms = np.empty(rows * len(columns)), np.empty(rows * len(columns), np.uint8)
    powers = np.zeros(len(forms), np.int8)
    units: dict[int, str] = {}
    step = max(1, _CELLS_AT_ONCE // max(rows, 1))
    for first in range(0, len(columns), step):
        checkpoint("Reading numbers", first / len(columns))
        span = slice(first * rows, (first + step) * rows)
        cells = pl.concat(columns[first : first + step], rechunk=True)
        shifts = powers[span] if converts else None
        found = _read_stack(cells, rows, blanks, with_bounds, values[span], forms[span], shifts)
        units |= {first + column: unit for column, unit in found.items()}
    shape = (len(columns), rows)
    return Numbers(values.reshape(shape).T, forms.reshape(shape).T, units, powers.reshape(shape).T)


def are_blank(text: pl.Series, also: Collection[str] = ()) -> pl.Series:
    """Which of these stripped cells stand for no value, where a number or a date belongs."""
    return text.str.to_lowercase().is_in([*BLANK_NUMBERS, *also]).fill_null(True)


def are_wells(cells: pl.Series) -> bool:
    """Whether most cells are names such as 1E1 and 2B10, of which some can be no number."""
    wells = cells.filter(cells.str.contains(WELL))
    return 2 * len(wells) > cells.count() and not wells.str.contains("[eE]").all()


def _read_stack(
    cells: pl.Series,
    rows: int,
    blanks: Collection[str],
    with_bounds: bool,
    values: Floats,
    forms: NDArray[np.uint8],
    powers: NDArray[np.int8] | None,
) -> dict[int, str]:
    """Fill the three arrays. Each round takes only the cells that the one before left."""
    values[:], forms[:] = _read_plain(cells)
    left = np.flatnonzero(forms == Form.WORD)
    if not len(left):
        return {}
    text = cells.gather(left).str.strip_chars()
    if (text.str.len_bytes() != text.str.len_chars()).any():
        # Normalised, the power in 10² or the footnote in 12¹ would be one more digit.
        text = text.str.replace(r"([0-9])[⁰¹²³⁴-⁹₀-₉]", "$1^").str.normalize("NFKC")
        text = text.str.replace_many(["−", "–", "‐", "’", "∞"], ["-", "-", "-", "'", "inf"])
    is_blank = are_blank(text, blanks).to_numpy()
    text = text.str.replace(ACCOUNTING_ZERO, "0").str.replace(_NO_CENTS, "${1}${2}")
    values[left], forms[left] = _read_plain(text)
    forms[left[is_blank]] = Form.BLANK
    is_formatted = (forms[left] == Form.WORD) & text.str.contains(FORMATTED_NUMBER).to_numpy()
    left, text = left[is_formatted], text.filter(is_formatted)
    if not len(left):
        return {}

    parts = text.str.extract_groups(FORMATTED_NUMBER).struct.unnest()
    values[left], forms[left] = _read_grouped(_unformatted(parts))
    if not with_bounds:
        forms[left[parts["bound"].is_not_null().to_numpy()]] = Form.CENSORED
    units, foreign = _shared_units(parts, left // rows, forms.reshape(-1, rows), powers is not None)
    is_foreign = np.zeros(len(left), np.bool_)
    for unit, own, cells in foreign.iter_rows():
        if powers is not None and (power := power_between(unit, own)) is not None:
            powers[left[cells]] = power
        else:
            is_foreign[cells] = True
    forms[left[is_foreign]] = Form.WORD
    is_bare = (forms >= Form.WHOLE) & (values != 0)
    is_bare[left[(parts["unit"].is_not_null() | parts["bound"].is_not_null()).to_numpy()]] = False
    is_scaled = [units.get(column) in _SCALES for column in range(len(forms) // rows)]
    forms[is_bare & np.repeat(is_scaled, rows)] = Form.WORD
    values[forms < Form.WHOLE] = np.nan
    return units


def _read_plain(text: pl.Series) -> tuple[Floats, NDArray[np.uint8]]:
    """Cells with at most one mark, which is all that most files hold."""
    has_comma = text.str.contains(",", literal=True).fill_null(False).to_numpy()
    has_point = text.str.contains(".", literal=True).fill_null(False).to_numpy()
    dotted = text.str.replace(",", ".", literal=True) if has_comma.any() else text
    numbers = dotted.cast(pl.Float64, strict=False)
    values = numbers.to_numpy()
    forms = np.full(len(text), Form.WHOLE, np.uint8)
    forms[has_point], forms[has_comma] = Form.POINT, Form.COMMA
    either = text.str.contains(EITHER_MARK).fill_null(False).to_numpy()
    forms[either] += Form.POINT_OR_THOUSANDS - Form.POINT
    forms[np.isnan(values)] = Form.BLANK
    forms[(numbers.is_null() & text.is_not_null()).to_numpy()] = Form.WORD
    return values, forms


def _unformatted(parts: pl.DataFrame) -> pl.Series:
    """Sign, digits and exponent; a question mark where signs or brackets contradict."""
    bracketed = pl.col("open").is_not_null()
    signs = pl.sum_horizontal(pl.col("open", "sign", "late_sign", "last_sign").is_not_null())
    is_negative = (signs == 1) & pl.col("sign").ne_missing("+")
    is_sound = (signs <= 1) & (bracketed == pl.col("close").is_not_null())
    sign = pl.when(~is_sound).then(pl.lit("?")).when(is_negative).then(pl.lit("-"))
    exponent = pl.col("exponent").str.replace("[dD]", "e")
    return parts.select(pl.concat_str(sign, "digits", exponent, ignore_nulls=True)).to_series()


def _read_grouped(text: pl.Series) -> tuple[Floats, NDArray[np.uint8]]:
    """Also 1,234.5, 1.234,5, 1 234, 1'234 and India's 1,23,456."""
    values, forms = _read_plain(text)
    values = values.copy()
    for mark, groups, form in (
        (".", "' ", Form.WHOLE),
        (".", ",' ", Form.POINT),
        (",", ".' ", Form.COMMA),
    ):
        whole = rf"[1-9][0-9]{{0,2}}([{groups}][0-9]{{3}})+"
        if form == Form.POINT:
            whole += r"|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"
        fraction = "" if form == Form.WHOLE else rf"([{mark}][0-9]*)?"
        fits = text.str.contains(rf"^-?({whole}){fraction}{_EXPONENT}").to_numpy()
        fits = fits & (forms == Form.WORD)
        digits = text.filter(fits).str.replace_many(list(groups), [""])
        values[fits] = digits.str.replace(",", ".", literal=True).cast(pl.Float64).to_numpy()
        forms[fits] = form
    return values, forms


def _shared_units(
    parts: pl.DataFrame, columns: NDArray[np.int64], forms: NDArray[np.uint8], converts: bool
) -> tuple[dict[int, str], pl.DataFrame]:
    """Each column's one unit, and a row for any other: it, the column's own, and its cells."""
    unit = pl.concat_str("currency", "unit", ignore_nulls=True)
    cells = parts.select(unit=unit, column=pl.Series(columns))
    tally = cells.filter(pl.col("unit") != "").group_by("column", "unit").len()
    commonest = tally.sort("len", "unit", descending=True).unique("column", keep="first")
    numbers = (forms >= Form.CENSORED).sum(axis=1)
    alike: Counter[int] = Counter()
    pairs = tally.join(commonest, on="column").select("column", "unit", "unit_right", "len")
    for column, other, usual, count in pairs.iter_rows():
        if other == usual or (converts and power_between(other, usual) is not None):
            alike[column] += count
    units = {
        column: unit
        for column, unit, _ in commonest.iter_rows()
        # A few cells in dollars are still amounts; a few with k or % are on another scale.
        if 2 * alike[column] > numbers[column] or unit in "$€£¥"
    }
    own = cells["column"].replace_strict(units, default="", return_dtype=pl.String)
    unit_differs = (pl.col("unit") != "") & (pl.col("unit") != pl.col("own"))
    foreign = cells.with_columns(own=own).with_row_index().filter(unit_differs)
    return units, foreign.group_by("unit", "own").agg("index")
