"""Headers that look like data, and headers that do not match the rows below them."""

import re
from contextlib import suppress

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.data.cells.spellings import cell_type
from mapperlab.core.data.columns.identifiers import hints_identifier

_COLUMNS_SEEN = 200
_SHORTEST_KEY = 6


def repeats_below(row: list[str], below: list[list[str]]) -> bool:
    """In a table of words, a first row whose cells come up again in their columns is data."""
    others = [other for other in below if other != row or len(row) == 1]
    repeated = [
        any(other[position : position + 1] == [cell] for other in others)
        or _is_key_like(cell, [other[position] for other in others if position < len(other)])
        for position, cell in enumerate(row[:_COLUMNS_SEEN])
        if cell.strip()
    ]
    return 2 * sum(repeated) > len(repeated)


def _is_key_like(cell: str, below: list[str]) -> bool:
    """Whether it has its letters and digits where all those below do, as ENSG00000141510 has."""
    if len(cell) < _SHORTEST_KEY or not below or not any(map(str.isdigit, cell)):
        return False
    return len({re.sub("[0-9]", "0", re.sub("[A-Z]", "A", key)) for key in (cell, *below)}) == 1


def has_repeats(row: list[str]) -> bool:
    names = [name for name in row if name.strip()]
    return len(set(names)) < len(names)


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """A merged cell of the upper row leaves blanks to its right."""
    spread: list[str] = []
    for cell in upper:
        spread.append(cell.strip() or (spread[-1] if spread else ""))
    return [f"{group} {name}".strip() for group, name in zip(spread, lower, strict=True)]


def is_numeric_header(row: list[str], below: list[list[str]], words: int, width: int) -> bool:
    """Years, wavelengths, or pandas' 0, 1, 2. `words` of its cells stand over numbers."""
    below = [other for other in below if len(other) == width]
    if not below:
        return False
    if len(row) == width - 1 and below[0][-1].strip():
        row = ["", *row]
    first, *rest = (_numbers(each, min(width, _COLUMNS_SEEN)) for each in [row, *below])
    known = ~np.isnan(first) & ~np.isnan(rest).all(axis=0)
    names, body = first[known], np.array(rest)[:, known]
    if len(names) > 2 and len(body) > 2 and _are_distances(body):
        return True
    if not len(names) or len(set(names)) < len(names) or _starts_distances(names, body):
        return not len(names) and words > 1
    labels = [other[0] for other in below]
    if _is_caption(row[0], labels) or _is_pandas_header(row, labels, body):
        return True

    low, high = np.fmin.reduce(body, axis=0), np.fmax.reduce(body, axis=0)
    is_whole = not (names % 1).any() and not any("." in row[n] for n in np.flatnonzero(known))
    over_fractions = is_whole and np.mean(body % 1 > 0) > 0.5
    is_apart = len(body) >= 3 and np.mean((names < 2 * low - high) | (names > 2 * high - low)) > 0.5
    is_unlike = over_fractions or is_apart
    is_even = len(names) >= 3 and np.allclose(np.diff(names), names[1] - names[0], rtol=0.01)
    is_ordered = _is_ordered(names) and np.mean([_is_ordered(other) for other in body]) <= 0.5

    is_count = is_whole and len(names) > 1 and (np.diff(names) == 1).all()
    counts_alone = is_count and not (np.diff(body) == 1).all(axis=1).any()
    has_corner = cell_type(row[0]) == "word" and all(other[0] != row[0] for other in below)

    if counts_alone and len(names) >= (3 if has_corner else 5):
        return True
    if is_whole and len(names) > 1 and _are_years(names).all():
        return bool(np.mean(_are_years(body)) < 0.5 or (counts_alone and has_corner))
    if words or (not row[0].strip() and all(other[0].strip() for other in below)):
        is_long_run = is_even or (is_ordered and len(names) > 4)
        return bool(is_long_run or (is_whole and (is_unlike or words >= len(names))))
    if is_count and names[0] == 0:
        # (0, 1) also starts a curve, on which the next point is close by.
        is_near = (np.abs(body[0] - names) <= 0.15 * (high - low)).all()
        is_rare = is_unlike or (len(names) == 3 and counts_alone and (high - low).min() > 20)
        return bool((len(names) > 3 and is_ordered) or (is_rare and not is_near))
    # The fewer the numbers, the more it takes to rule out chance.
    return bool(
        (len(names) >= 10 and is_ordered)
        or (len(names) >= 4 and is_apart and (_is_ordered(names) or over_fractions))
        or (is_even and is_unlike)
    )


def _is_pandas_header(row: list[str], labels: list[str], body: Floats) -> bool:
    """Too few names to tell by their order: `0` alone, or `,0,1` over an index."""
    if len(row) > 1:
        is_index = all(map(str.strip, labels)) and len(set(labels)) == len(labels) > 2
        return is_index and row == ["", *map(str, range(len(row) - 1))]
    values = body[np.isfinite(body)]
    if row != ["0"] or len(values) < 3:
        return False
    # A curve may start at 0 too, and then goes on in small steps.
    steps = np.abs(np.diff(values))
    is_curve = abs(values[0]) <= 2 * steps.max() and steps.mean() < values.std() / 2
    # Among fractions, pandas would have written a value of 0 as 0.0.
    are_fractions = not any(label.strip().lstrip("-").isdigit() for label in labels)
    return bool(not is_curve and (are_fractions or np.abs(values).min() > max(np.ptp(values), 10)))


def _is_caption(cell: str, labels: list[str]) -> bool:
    """`gene` over ENSG0001, or `name` over anything."""
    if cell_type(cell) != "word" or cell in labels or any(map(str.isdigit, cell)):
        return False
    are_keys = all(cell_type(label) == "word" and any(map(str.isdigit, label)) for label in labels)
    return hints_identifier(cell) or (are_keys and len(labels) >= 5)


def _are_years(numbers: Floats) -> Mask:
    return (numbers >= 1800) & (numbers <= 2100)


def _numbers(row: list[str], count: int) -> Floats:
    numbers = np.full(count, np.nan)
    for position, cell in enumerate(row[:count]):
        with suppress(ValueError):
            numbers[position] = float(cell.replace(",", "."))
    return np.where(np.abs(numbers) < 1e150, numbers, np.nan)


def _is_ordered(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool((steps > 0).all() or (steps < 0).all())


def _starts_distances(first: Floats, body: Floats) -> bool:
    """The distances from one end of a line rise like a header, but recur in the first column."""
    count = min(len(first) - 1, len(body))
    return (
        count > 1
        and first[0] == 0 == body[0, 1]
        and np.array_equal(first[1 : count + 1], body[:count, 0])
    )


def _are_distances(body: Floats) -> bool:
    """Whether the rows start a square matrix of distances, so that the row above is a header."""
    square = body[:, : len(body)]
    if square.shape != (len(body), len(body)) or square.diagonal().any():
        return False
    return bool((square == square.T).all() and 2 * np.count_nonzero(square) > square.size)


def fit_names(header: list[str], body: list[list[str]], width: int, notes: list[str]) -> list[str]:
    """One name for each column. If one is missing, a line is added to `notes`."""
    names = list(header)
    if names[0].strip() == "#" and len(names) == width + 1:
        del names[0]
    elif names[0].startswith("# "):
        names[0] = names[0][2:]
    while len(names) > width and not names[-1].strip():
        names.pop()
    full = [row for row in body if len(row) == width]
    if len(names) == width - 1 and any(row[-1].strip() for row in full):
        if _are_row_names([row[0] for row in full]):
            notes.append("The header is one name short, so the first column is read as row names.")
            return ["", *names]
        notes.append("The header is one name short, so the last column is left unnamed.")
    return names + [""] * (width - len(names))


def _are_row_names(cells: list[str]) -> bool:
    has_fractions = any(
        cell_type(cell) == "number" and not cell.strip().isdigit() for cell in cells
    )
    return len(set(cells)) == len(cells) and not has_fractions
