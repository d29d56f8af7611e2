"""Which columns of text are numbers."""

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.base.wording import counted
from mapperlab.core.data.cells.numbers import Form, Numbers, are_wells
from mapperlab.core.data.cells.spellings import WELL
from mapperlab.core.data.columns.censored import name_a_limit
from mapperlab.core.data.columns.draft import Draft
from mapperlab.core.data.columns.identifiers import hints_identifier
from mapperlab.core.data.limits import MAX_CELL_LENGTH, long_cell_error
from mapperlab.core.data.names import listed

# Up to this share of a column of numbers may be words, which then count as missing.
_STRAY_SHARE = 0.2
_PROBE = 1000


def take_numbers(draft: Draft) -> None:
    positions = [n for n in draft.texts if _may_be_numbers(draft, n)]
    numbers = draft.read_numbers([draft.texts[n] for n in positions])
    words, censored = numbers.count(Form.WORD), numbers.count(Form.CENSORED)
    marked = numbers.forms.max(axis=0, initial=0) > Form.WHOLE
    has_decimals = bool(marked.any()) or "decimal" in draft.sheet.reading
    numeric = np.zeros(len(positions), np.bool_)
    for column, position in enumerate(positions):
        if draft.forced.get(position) == "number":
            if words[column] and np.isnan(numbers.values[:, column]).all():
                raise SettingError(
                    f"{draft.names[position]!r} holds no numbers; choose another kind."
                )
            numeric[column] = True
        elif words[column] or censored[column]:
            numeric[column] = _mostly_numbers(draft, position, numbers, column)
        else:
            numeric[column] = marked[column] or not _holds_keys(
                draft, position, numbers.values[:, column], has_decimals
            )
    for column in np.flatnonzero(words).tolist():
        _check_length(draft, positions[column])
    _leave_lists(draft, positions, numbers, numeric)
    _ask_about_second_header(draft, positions, numbers, numeric & (words > 0))

    def describe(row: int, column: int) -> tuple[str, str]:
        return draft.texts[positions[column]][row].strip(), draft.place(row, positions[column])

    if mark := draft.settle(numbers, numeric, describe):
        draft.sheet.reading["decimal"] = mark
    for column in np.flatnonzero(numeric).tolist():
        position = positions[column]
        draft.values[:, position] = numbers.values[:, column]
        cells = draft.texts.pop(position)
        if unit := numbers.units.get(column):
            draft.note(
                "units", f"{draft.names[position]!r} is read as numbers, without its {unit}."
            )
        if len(rows := np.flatnonzero(numbers.powers[:, column])):
            draft.note(
                "converted units",
                f"{draft.names[position]!r} has {counted(len(rows), 'cell')} in another unit,"
                f" converted to {unit}, such as {cells[int(rows[0])].strip()!r} in"
                f" {draft.sheet.place(rows[0])}.",
            )
        if words[column] or censored[column]:
            _sort_out_unread(draft, position, cells, numbers.forms[:, column])


def _sort_out_unread(draft: Draft, position: int, cells: pl.Series, forms: np.ndarray) -> None:
    """A cell that holds no plain number is censored, or else a stray."""
    is_word = forms == Form.WORD
    is_censored = (forms == Form.CENSORED) | (is_word & name_a_limit(cells))
    if is_censored.any():
        draft.censored[position] = is_censored
    if (strays := is_word & ~is_censored).any():
        note_strays(draft, position, cells, strays, "number")


def note_strays(draft: Draft, position: int, cells: pl.Series, stray: Mask, noun: str) -> None:
    rows = np.flatnonzero(stray)
    examples = listed(dict.fromkeys(cells[row].strip() for row in rows[:3].tolist()))
    draft.note(
        f"cells that are no {noun}",
        f"{draft.names[position]!r} has {counted(len(rows), 'cell')} with no {noun}, read as"
        f" missing: {examples}, first in {draft.sheet.place(rows[0])}.",
    )


def _leave_lists(draft: Draft, positions: list[int], numbers: Numbers, numeric: Mask) -> None:
    """Where commas part the cells and points are decimal, "1,2" is two answers to one question."""
    reading = draft.sheet.reading
    if reading.get("separator") != "comma" or draft.options.decimal == "comma":
        return
    points, commas = (numeric & (numbers.count(form) > 0) for form in (Form.POINT, Form.COMMA))
    if not (points.any() or reading.get("decimal") == "point"):
        return
    for column in np.flatnonzero(commas & ~points).tolist():
        if positions[column] not in draft.forced:
            numeric[column] = False
            draft.note(
                "lists such as 1,2",
                f"{draft.names[positions[column]]!r} is read as words, since other columns have"
                " decimal points. If its commas are decimal marks, set its kind to number.",
            )


def _ask_about_second_header(
    draft: Draft, positions: list[int], numbers: Numbers, has_strays: Mask
) -> None:
    """The rows of a second table would pass for more of the first, whatever their columns."""
    lines = draft.sheet.lines
    columns = [c for c in np.flatnonzero(has_strays).tolist() if positions[c] not in draft.forced]
    if lines is None or len(columns) < 2:
        return
    is_wordy = (numbers.forms[:-1, columns] == Form.WORD).all(axis=1)
    is_wordy &= ~(numbers.forms[:-1] >= Form.WHOLE).any(axis=1)
    for row in np.flatnonzero(is_wordy)[:_PROBE].tolist():
        names = [draft.texts[positions[column]][row].strip() for column in columns[:_PROBE]]
        is_apart = row > 0 and lines[row] > lines[row - 1] + 1
        if len(set(names)) == len(names) and (is_apart or {*names} & {*draft.names}):
            blanks = (*(draft.options.blank or ()), *names)
            raise ChoiceNeededError(
                f"Line {lines[row]} looks like the header of a second table: {listed(names)}."
                " Save each table as a file of its own, or give both the same columns.",
                {"It is one table": {"blank": blanks}},
            )


def _may_be_numbers(draft: Draft, position: int) -> bool:
    """Spares a long column of words the search for numbers in every cell."""
    cells, forced = draft.texts[position], draft.forced.get(position)
    if forced in ("number", "date"):
        return True
    is_open = forced is None and draft.sheet.cells[position].dtype == pl.String
    if is_open and len(cells) > 10 * _PROBE:
        forms = draft.read_numbers([cells.sample(_PROBE, seed=0)]).forms
        is_open = bool((forms != Form.WORD).mean() > 0.02)
    if not is_open:
        _check_length(draft, position)
    return is_open


def _check_length(draft: Draft, position: int) -> None:
    too_long = draft.texts[position].str.len_chars() > MAX_CELL_LENGTH
    if too_long.any():
        raise long_cell_error(f"in {draft.place(too_long.arg_max() or 0, position)},")


def _mostly_numbers(draft: Draft, position: int, numbers: Numbers, column: int) -> bool:
    forms = numbers.forms[:, column]
    values = numbers.values[forms >= Form.WHOLE, column]
    cells = draft.texts[position]
    if not len(values) or are_wells(cells):
        return False
    strays = cells.filter(forms == Form.WORD)
    is_whole = not (forms > Form.WHOLE).any()
    if is_whole and len(strays) > 1 and hints_identifier(draft.names[position]):
        return False
    distinct, spellings = len(np.unique(values[: 10 * _PROBE])), strays.n_unique()
    # Chromosomes 1 to 22, X and Y: words that recur among a few whole numbers are their equals.
    if is_whole and distinct <= min(30, len(values) / 3) and 0 < 3 * spellings <= len(strays):
        return False
    allowed = max(_STRAY_SHARE * np.count_nonzero(forms), len(values) >= 3)
    # One phrase, such as "not detected", may stand for many measurements.
    are_measured = distinct > 10 or (not is_whole and distinct == len(values) > 2)
    if len(strays) <= allowed or (spellings <= 2 and are_measured):
        return True
    if len(values) > len(strays):
        draft.note(
            "numbers among words",
            f"{draft.names[position]!r} is read as words, since {len(strays):,} of its cells are"
            f" not numbers like the rest: {listed(strays.unique(maintain_order=True).head(3))}."
            " Set its kind to number to read those as missing.",
        )
    return False


def _holds_keys(draft: Draft, position: int, values: Floats, among_decimals: bool) -> bool:
    """Digits that a number would not preserve: the code 08123, a key of 19 digits, the well 1E1."""
    cells, is_hinted = draft.texts[position], hints_identifier(draft.names[position])
    if is_hinted and cells.count() and cells.str.contains(WELL).all():
        return True
    if np.fmax.reduce(values) >= 2**53:
        return bool(cells.str.contains("^ *[0-9]* *$").all())
    is_candidate = position == 0 or is_hinted
    # An instrument pads all its readings; among decimals, a padded column is a key.
    is_candidate = is_candidate or (
        among_decimals and cells.str.len_bytes().drop_nulls().n_unique() == 1
    )
    return is_candidate and bool(cells.str.contains("^ *0[0-9]{2,} *$").any())
