"""How people and programs write blanks, numbers and dates. Both `re` and polars read these."""

import re
from string import ascii_lowercase
from typing import Literal, TypeAlias

CellType: TypeAlias = Literal["blank", "number", "date", "word"]

_SPREADSHEET_ERRORS = "#n/a #div/0! #value! #ref! #num! #name? #null! #nv #wert! #zahl! #na"
# In lower case. Among words "none" may be a treatment and "-" a strand, so fewer mean nothing.
BLANK_WORDS = frozenset(["", *f"na n/a nan null <na> \\n ? {_SPREADSHEET_ERRORS}".split()])
BLANK_NUMBERS = BLANK_WORDS | {
    *"none nil nat n.a. n.a n.d. nd n/d k.a. missing unknown undefined (null) (blank) -nan".split(),  # noqa: SIM905
    *". .. ... - -- --- – — _ * ?? : 1.#qnan 1.#ind -1.#ind".split(),  # noqa: SIM905
    # Stata's missing values.
    *(f".{letter}" for letter in ascii_lowercase),
    "not available",
    "no data",
}

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽¢]|USD|EUR|GBP|CHF|JPY|CNY)"
_UNIT = r"[%‰$€£¥₹₩₽¢]|[A-Za-zµμ°Ω][A-Za-zµμ°Ω/.]{0,9}(?:[23²³])?"
BOUND = "[<>≤≥]=?"
# A limit of detection or of quantification without its number: <LOD, BLQ, above the upper limit.
# ND is none of these, since it also stands for "not determined".
_LIMIT = r"(?:the )?(?:[lu]?lo[dqr]|[mlu]?[dqr]l|[a-z ]*limit[a-z ]*|detection|(?:curve )?range)"
BELOW_THE_LIMIT = rf"(?i:^\s*(?:(?:[<≤]=?|below) ?{_LIMIT}|b[dq]l|bl?lo?[dq])\s*$)"
ABOVE_THE_LIMIT = rf"(?i:^\s*(?:(?:[>≥]=?|above) ?{_LIMIT}|aql|alo?q)\s*$)"
# A number with a bound, sign, currency or unit: <0.01, ($1,200.50), 12,5 %, 3 kg, 17-, 1.5D+03.
FORMATTED_NUMBER = (
    rf"^(?P<bound>{BOUND})? ?(?P<open>(?:{_CURRENCY} *)?\()?"
    rf"(?P<sign>[+-])? ?(?P<currency>{_CURRENCY})? *"
    r"(?P<late_sign>-)?(?P<digits>[.,]?[0-9](?:[0-9.,]|[' ][0-9]{3})*)"
    r"(?P<exponent>[eE][+-]?[0-9]+|[dD][+-][0-9]+)?"
    rf" ?(?P<unit>{_UNIT})?(?P<last_sign>-)?(?P<close>\))?$"
)
# How a spreadsheet's accounting format shows zero.
ACCOUNTING_ZERO = rf"^(?:{_CURRENCY} *-|- *{_CURRENCY})$"
# A plate's number, row and column. In row E, this is also how a number may be written.
WELL = r"^ *[0-9]+[A-Za-z][0-9]+ *$"

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_ONE_OR_TWO, _YEAR = "[0-9]{1,2}", "(?:[0-9]{4}|[0-9]{2})"
_DAY = "|".join(
    [
        rf"[0-9]{{4}}[-/.]{_ONE_OR_TWO}[-/.]{_ONE_OR_TWO}",
        rf"{_ONE_OR_TWO}[-/]{_ONE_OR_TWO}[-/]{_YEAR}",
        # With a short year only if padded: 1.2.10 is a version.
        rf"{_ONE_OR_TWO}\. ?{_ONE_OR_TWO}\. ?[0-9]{{4}}|[0-9]{{2}}\.[0-9]{{2}}\.[0-9]{{2}}",
        rf"{_ONE_OR_TWO}(?:st|nd|rd|th|\.)?[-/ ]?{_MONTH}[-/ ,]{{0,2}}{_YEAR}",
        rf"{_MONTH}[- ]{_ONE_OR_TWO}(?:st|nd|rd|th)?[-, ]{{1,2}}{_YEAR}",
        rf"[0-9]{{4}}[- ]{_MONTH}[- ]{_ONE_OR_TWO}|{_MONTH}[- ][0-9]{{4}}",
        r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])",
    ]
)
DATE = (
    rf"^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?P<day>{_DAY})"
    r"(?:(?:[T:]|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))? ?(?P<half>[AaPp][Mm])?"
    r" ?(?:Z|UTC|GMT)?"
    r"(?:(?P<zone_sign>[+-])(?P<zone_hour>[01][0-9]|[0-9]):?(?P<zone_minute>[0-9]{2})?)?)?$"
)

_is_formatted_number = re.compile(FORMATTED_NUMBER).match
_is_accounting_zero = re.compile(ACCOUNTING_ZERO).match
_is_date = re.compile(DATE).match


def cell_type(cell: str) -> CellType:
    """A quick verdict on one cell, for finding where a table starts and how it is separated."""
    text = " ".join(cell.split()).replace("−", "-")
    if text.lower() in BLANK_NUMBERS:
        return "blank"
    if len(text) > 64:
        return "word"
    if _is_date(text):
        return "date"
    if found := _is_formatted_number(text):
        # 3P, 2nd and the gene GBP2 are more often names than quantities.
        letters = found["unit"] or found["currency"] or ""
        is_name = letters[:1].isalpha() and text.replace(letters, "", 1).isdigit()
        return "word" if is_name else "number"
    is_infinite = text.lower().lstrip("+-") in ("inf", "infinity")
    return "number" if is_infinite or _is_accounting_zero(text) else "word"
