"""Where the table starts among the first rows of a file, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import takewhile

from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.wording import counted
from mapperlab.core.data.columns.identifiers import names_identifier
from mapperlab.core.data.formats.dialect import is_comment
from mapperlab.core.data.formats.head import Head
from mapperlab.core.data.formats.header import (
    fit_names,
    has_repeats,
    is_numeric_header,
    joined_names,
    repeats_below,
)

_MOST_DETAILS = 60
_UNIT = re.compile(
    r"[(\[].*[)\]]|%|-|°.?|\w+/\w+|[µμnmckMG]?(m|g|s|[lL]|Hz|V|A|W|Pa|mol)"
    r"|min|h|years?|days?|units?|pp[mbt]|N|K"
)
_NO_RESULT = re.compile(r"(?i)[<>]? ?(bdl|b?l?lo[dq]|blq|fail(ed)?|err(or)?|invalid|not .*|over.*)")


@dataclass
class Extent:
    """Rows count from 0: `first` is the first of data. `names` has one for each column."""

    names: list[str]
    header: int | None
    first: int
    notes: list[str]


def find_extent(rows: list[list[str]], options: ReadOptions) -> Extent:
    has_hint = bool(rows and rows[0] and re.fullmatch(r"sep=.?", rows[0][0]))
    head = Head(rows, has_hint if options.skip_rows is None else options.skip_rows)
    if options.skip_rows is None:
        top, is_header = _find_top(head)
    else:
        top = head.filled[0]
        is_header = head.is_heading(top) or _names_columns(head, top)
    notes = []
    if above := [n for n in head.filled if n < top]:
        shown = " ".join(rows[above[0]]).strip()[:50]
        notes.append(f"Skipped {counted(len(above), 'line')} above the table, from {shown!r} on.")
    if options.header is None and not is_header:
        notes.append("The first row looks like data, so the columns are numbered.")
    elif options.header is None and head.fits(top):
        notes.append("The first row is read as the header, although it holds numbers.")
    if not (is_header if options.header is None else options.header):
        return Extent([""] * max(head.width, len(rows[top])), None, top, notes)

    header, last = rows[top], top
    if levels := _two_levels(head, top):
        upper, header = levels
        last = upper + 1
        notes = [] if above in ([], [upper]) else notes[:1]
        notes.append(f"The names in lines {upper + 1} and {upper + 2} are joined.")
        if last + 1 in head.live and (index := _index_names(rows[last + 1], header)):
            last += 1
            header[: len(index)] = index
    for n in [n for n in head.live if n > last][:3]:
        if not _continues_header(head, n) or (options.transpose and _is_kept(rows[n], options)):
            break
        notes.append(f"Skipped line {n + 1}, which holds units or a second header.")
        last = n
    body = head.below(last)
    names = fit_names(header, body, head.width if body else len(rows[top]), notes)
    return Extent(names, top, last + 1, notes)


def _is_kept(row: list[str], options: ReadOptions) -> bool:
    """Transposed, a row of words annotates the samples, unless it only gives their units."""
    is_nameless = re.fullmatch(r"(?i)(units?|[-=:+ ]*)", row[0].strip())
    return options.keep_descriptions or not (is_nameless and _are_units(row))


def _two_levels(head: Head, top: int) -> tuple[int, list[str]] | None:
    """Where names repeat, as under pandas' MultiIndex: the upper row, and the names joined."""
    if not has_repeats(head.rows[top]):
        return None
    for upper in (top - 1, top):
        if upper not in head.live or upper + 1 not in head.live:
            continue
        first, second = head.rows[upper : upper + 2]
        if upper < top:
            is_level = head.count(upper) > 1
        else:
            # A level of numbers, such as years, repeats and has no row name of the usual kind.
            has_corner = head.types(top + 1)[0] != head.types(head.live[-1])[0]
            is_level = _continues_header(head, top + 1) or (has_corner and has_repeats(second))
        if is_level and len(first) == len(second):
            names = joined_names(first, second)
            if not has_repeats(names):
                return upper, names
    return None


def _index_names(row: list[str], header: list[str]) -> list[str]:
    """Under two rows of names, pandas gives the names of the index a line of their own."""
    names = list(takewhile(str.strip, row))
    return [] if "".join(row[len(names) :] + header[1 : len(names)]).strip() else names


def _find_top(head: Head) -> tuple[int, bool]:
    """The table's first row, and whether it is a header."""
    for n in (n for n in head.filled if n < head.live[0]):
        # QIIME's header starts with #SampleID, and comments may follow it.
        row = head.rows[n]
        if re.match(r"#\w", row[0]) and names_identifier(row[0]) and len(row) == head.width > 1:
            return n, True
    data = next((n for n in head.live if head.is_data(n) and head.is_full(n)), None)
    if data is None:
        full = (
            n for n in head.live if head.is_full(n) and head.count(n) >= min(2, head.usual_count)
        )
        top = next(full, head.live[0])
        follows_hash = top - 1 in head.filled and re.match(r"#\w", head.rows[top - 1][0])
        if follows_hash and _is_odd_header(head, top - 1):
            return top - 1, True
        return top, not repeats_below(head.rows[top], head.below(top))
    for n in head.live:
        if data < n < data + _MOST_DETAILS and _ends_details(head, n):
            return n, True
    above = [n for n in head.live if n < data]
    if headings := [n for n in above if head.is_heading(n)]:
        return _best_heading(head, headings), True
    if _names_columns(head, data):
        return data, True
    if data - 1 in head.filled and _is_odd_header(head, data - 1):
        return data - 1, True
    # Rows that are mostly blank are rows all the same.
    while (
        data - 1 in above and len(head.rows[data - 1]) == head.width and not head.clashes(data - 1)
    ):
        data -= 1
    return data, False


def _ends_details(head: Head, n: int) -> bool:
    """Lines such as `Gain,5` can pass for data, until a gap or a wider header follows them."""
    earlier = [m for m in head.live if m < n]
    if head.fits(n) or not head.is_heading(n) or n + 1 not in head.live:
        return False
    if 2 * len(earlier) >= len(head.live) or any(head.rows[m] == head.rows[n] for m in earlier):
        return False
    if all(head.count(m) < head.count(n) for m in earlier):
        return True
    # After an empty row, one stray word is not a header, even if it stands in every column.
    has_names = len(set(_words_over_numbers(head, n))) > 1
    is_sure = has_names or len(earlier) <= 2 or not all(map(head.is_data, earlier[1:]))
    return n - 1 not in head.filled and is_sure


def _words_over_numbers(head: Head, n: int) -> list[str]:
    return [head.rows[n][c].strip() for c in head.typed if head.types(n)[c] == "word"]


def _best_heading(head: Head, headings: list[int]) -> int:
    """The row with the most distinct names. Group titles and units repeat, or leave gaps."""
    run = headings[-1:]
    while run[0] - 1 in headings:
        run.insert(0, run[0] - 1)

    def merit(n: int) -> tuple[bool, int]:
        row = head.rows[n]
        return not any(row[head.width :]), len({*map(str.strip, row)} - {""})

    return max((n for n in run if n == run[0] or not _are_units(head.rows[n])), key=merit)


def _names_columns(head: Head, n: int) -> bool:
    if not head.typed:
        return not repeats_below(head.rows[n], head.below(n))
    return is_numeric_header(head.rows[n], head.below(n)[:50], head.clashes(n), head.width)


def _is_odd_header(head: Head, n: int) -> bool:
    """Right above the data: `#ID,x,y`, NumPy's `# x y z`, or a few names among many blanks."""
    row = head.rows[n]
    names = [cell for cell in row if cell.strip("#/ ")]
    if is_comment(row):
        # A # by itself names the column of row numbers.
        is_phrase = row[0].strip() != "#" and any(
            len(name.strip("# ").split()) > min(head.width, 2) for name in names
        )
        return (
            head.width in (len(names), len(row)) and len(names) >= head.width - 1 and not is_phrase
        )
    if len(names) < 2 or head.fits(n) or head.is_data(n):
        return False
    if len(names) == len(row) < head.width - 1 and n == head.filled[0]:
        raise ChoiceNeededError(
            f"Line {n + 1} has {len(row)} names, but the rows below it have {head.width} cells."
            " If cells hold the separator, as in 1,5 or 1,234, put quotes around them.",
            {f"Line {n + 1} is a title, not a header": {"skip_rows": n + 1, "header": False}},
        )
    return len(row) == head.width and head.clashes(n) > 0


def _are_units(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _continues_header(head: Head, n: int) -> bool:
    if not "".join(head.rows[n]).strip("-=:+ "):
        return True
    row, words = head.rows[n], _words_over_numbers(head, n)
    if words and all(map(_NO_RESULT.fullmatch, words)):
        return False
    if _are_units(row):
        return head.clashes(n) > head.fits(n)
    return head.clashes(n) > 1 and not head.fits(n)
