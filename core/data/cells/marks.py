"""Whether 1,234 and 1.234 are about one or over a thousand."""

from collections.abc import Callable

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.read_options import DecimalMark
from mapperlab.core.data.cells.numbers import Form, Numbers


def settle_marks(
    numbers: Numbers,
    numeric: Mask,
    given: DecimalMark | None,
    seen: DecimalMark | None,
    written_in: object,
    describe: Callable[[int, int], tuple[str, str]],
) -> DecimalMark | None:
    """Turn groups of thousands into their values, in place, and return the table's mark.

    The user decides; else the column's other cells; else the other columns, among them those
    in which a mark was already `seen`. `describe(row, column)` gives a cell and its place.
    `written_in` is the name of the file's separator, or "workbook".
    """
    points, commas = (numeric & (numbers.count(form) > 0) for form in (Form.POINT, Form.COMMA))
    shown = {"point": points.any() or seen == "point", "comma": commas.any() or seen == "comma"}
    common: DecimalMark | None = None
    if shown["point"] != shown["comma"]:
        common = "point" if shown["point"] else "comma"
    open_points, open_commas = (
        numbers.count(form) > 0 for form in (Form.POINT_OR_THOUSANDS, Form.COMMA_OR_THOUSANDS)
    )
    has_whole = numbers.count(Form.WHOLE) > 0
    for column in np.flatnonzero(numeric & (open_points | open_commas)).tolist():
        forms, values = numbers.forms[:, column], numbers.values[:, column]
        mark = given or common
        if not given and points[column] != commas[column]:
            mark = "point" if points[column] else "comma"
        if mark is None:
            # Thousands points come with semicolons, or beside values below a thousand. A workbook
            # holds digits as text when its program could not tell what they meant.
            is_european = written_in in ("semicolon", "workbook") or (
                has_whole[column] and written_in in ("tab", "pipe")
            )
            if open_commas[column] or is_european:
                raise _question(*describe(int((forms >= Form.POINT_OR_THOUSANDS).argmax()), column))
        thousands = Form.POINT_OR_THOUSANDS if mark == "comma" else Form.COMMA_OR_THOUSANDS
        values[forms == thousands] = np.rint(values[forms == thousands] * 1000)
    return given or common


def _question(cell: str, place: str) -> ChoiceNeededError:
    digits = "".join(c for c in cell if c.isdigit() or c in ".,")
    with_point = digits.replace(",", "")
    with_comma = digits.replace(".", "").replace(",", ".")
    return ChoiceNeededError(
        f"{cell!r} in {place} could be {with_point} or {with_comma}: nothing in the file shows"
        " whether its decimal mark is a point or a comma.",
        {
            f"Decimal point: it is {with_point}": {"decimal": "point"},
            f"Decimal comma: it is {with_comma}": {"decimal": "comma"},
        },
    )
