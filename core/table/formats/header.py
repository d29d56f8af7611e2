"""Headers that look like data, and headers that do not match the rows below them."""

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.table.cells.spellings import cell_type

_COLUMNS_SEEN = 200


def repeats_below(row: list[str], below: list[list[str]]) -> bool:
    """In a table of words, a first row whose cells come up again in their columns is data."""
    others = [other for other in below if other != row or len(row) == 1]
    repeated = [
        any(other[position : position + 1] == [cell] for other in others)
        for position, cell in enumerate(row[:_COLUMNS_SEEN])
        if cell.strip()
    ]
    return 2 * sum(repeated) > len(repeated)


def is_numeric_header(row: list[str], below: list[list[str]], words: int, width: int) -> bool:
    """Years, wavelengths, or pandas' 0, 1, 2. `words` of its cells stand over numbers."""
    below = [other for other in below if len(other) == width]
    if not below:
        return False
    if len(row) == width - 1 and below[0][-1].strip():
        row, words = ["", *row], words + 1
    first, *rest = (_numbers(each, min(width, _COLUMNS_SEEN)) for each in [row, *below])
    known = ~np.isnan(first) & ~np.isnan(rest).all(axis=0)
    names, body = first[known], np.array(rest)[:, known]
    if not len(names) or len(set(names)) < len(names) or _starts_distances(names, body):
        return not len(names) and words > 0
    low, high = np.fmin.reduce(body, axis=0), np.fmax.reduce(body, axis=0)
    steps = np.diff(names)
    is_ordered = _is_ordered(names)
    is_even = len(names) >= 3 and np.allclose(steps, steps[0], rtol=0.01)
    is_whole = bool((names == np.rint(names)).all()) and not any(
        "." in c for c in row if cell_type(c) == "number"
    )
    over_fractions = is_whole and np.mean(body % 1 > 0) > 0.5
    apart = np.mean((names < 2 * low - high) | (names > 2 * high - low)) > 0.5 and len(body) >= 3
    is_unlike = bool(over_fractions or apart)
    rows_ordered = np.mean([_is_ordered(other) for other in body]) > 0.5
    corner_blank = not row[0].strip() and all(other[0].strip() for other in below)

    if words or corner_blank:
        is_run = is_even or (is_whole and len(names) == 2 and steps[0] == 1)
        return (
            is_run
            or is_unlike
            or words >= len(names) - 1 + corner_blank
            or (is_ordered and len(names) > 4)
        )
    if is_whole and len(names) > 1 and ((names >= 1800) & (names <= 2100)).all():
        return bool(np.mean((body >= 1800) & (body <= 2100)) < 0.5)
    if is_whole and np.array_equal(names, np.arange(len(names))) and len(names) > 1:
        # (0, 1) also starts a curve, on which the next point is close by.
        is_near = (np.abs(body[0] - names) <= 0.15 * (high - low)).all()
        return (len(names) > 3 and not rows_ordered) or (is_unlike and not is_near)
    if len(names) >= 10 and is_ordered and not rows_ordered:
        return True
    return (is_even and is_unlike) or (
        len(names) > 2 and bool(apart) and (is_ordered or bool(over_fractions)) and len(names) > 3
    )


def _numbers(row: list[str], count: int) -> Floats:
    numbers = np.full(count, np.nan)
    for position, cell in enumerate(row[:count]):
        try:
            numbers[position] = float(cell.replace(",", "."))
        except ValueError:
            continue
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


def fit_names(header: list[str], body: list[list[str]], width: int, notes: list[str]) -> list[str]:
    """One name for each column; `notes` hears of any that had to be placed."""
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
