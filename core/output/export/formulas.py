"""Text that a spreadsheet would run as a formula."""

import re

# A plain number with a sign is no formula.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)([\t\r\n]|\s*[-+=@＝＋－＠])")
# Where lists are separated by semicolons, a spreadsheet also starts cells inside our quotes.
_CELL_START, _INNER_FORMULA = r"(?<=[;\r\n])", r'(?="*([=@]|[-+][^;\r\n]*[(|]))'
_UNGUARDED = re.compile(_CELL_START + _INNER_FORMULA)
_GUARDED = re.compile(f"{_CELL_START}'{_INNER_FORMULA}")


def as_text(text: str) -> str:
    """An apostrophe before text that a spreadsheet would take for a formula."""
    text = _UNGUARDED.sub("'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def from_text(text: str) -> str:
    """Without the apostrophes of `as_text`."""
    is_guarded = text.startswith("'") and _FORMULA.match(text[1:])
    return _GUARDED.sub("", text[1:] if is_guarded else text)
