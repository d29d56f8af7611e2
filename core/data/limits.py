"""The largest table that is read."""

from mapperlab.core.base.errors import LimitError

MAX_BYTES = 2 * 10**9
MAX_ROWS = 10_000_000
MAX_COLUMNS = 100_000
# Every cell takes eight bytes, however short it is in the file.
MAX_CELLS = 500_000_000
# Those that a sparse matrix stores. Each takes eight bytes, or twelve in double precision.
MAX_ENTRIES = 500_000_000
MAX_WORKBOOK_CELLS = 50_000_000
# The default of Python's csv module, and four times what a spreadsheet's cell holds.
MAX_CELL_LENGTH = 131_072
MAX_LINE_BYTES = 16 * 10**6


def check_bytes(size: int, packed: bool = False) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"The file {'unpacks to' if packed else 'has'} more than the limit of"
            f" {MAX_BYTES / 1e9:g} GB. Keep fewer rows or columns."
        )


def check_shape(rows: int, columns: int, entries: int | None = None) -> None:
    """A sparse matrix is limited by the `entries` that it stores, and not by its cells."""
    size = (rows * columns, MAX_CELLS, "cells")
    if entries is not None:
        size = (entries, MAX_ENTRIES, "stored entries")
    for count, limit, noun, remedy in (
        (columns, MAX_COLUMNS, "columns", "Keep the columns that vary most."),
        (rows, MAX_ROWS, "rows", "Use a sample of the rows."),
        (*size, "Keep fewer rows or columns."),
    ):
        if count > limit:
            raise LimitError(f"The table has more than the limit of {limit:,} {noun}. {remedy}")


def check_matrix(rows: int, columns: int, entries: int | None = None) -> None:
    """The same, with a message that gives the shape."""
    try:
        check_shape(rows, columns, entries)
    except LimitError as error:
        raise LimitError(f"The matrix is {rows:,} by {columns:,}. {error}") from None


def check_dense(
    rows: int, columns: int, step: str = "This", remedy: str = "Choose fewer rows or columns."
) -> None:
    """Before a part of a sparse table is given its zeros."""
    if rows * columns > MAX_CELLS:
        raise LimitError(
            f"{step} needs all {rows:,} by {columns:,} cells of the sparse table, zeros too, which"
            f" is more than the limit of {MAX_CELLS:,}. {remedy}"
        )


def long_cell_error(where: str) -> LimitError:
    return LimitError(
        f"A cell {where} is longer than the limit of {MAX_CELL_LENGTH:,} characters."
        " Shorten it, or look for a quotation mark that is never closed."
    )


def check_lines(count: int, columns: int) -> None:
    """An early check by lines, which allows for a title and a header above the rows."""
    check_shape(count - 1000, columns)


def check_line_length(length: int) -> None:
    if length > MAX_LINE_BYTES:
        raise LimitError(
            f"A line is longer than the limit of {MAX_LINE_BYTES // 10**6} MB. A table may have"
            f" {MAX_COLUMNS:,} columns, and a cell {MAX_CELL_LENGTH:,} characters."
        )


def check_workbook_cells(count: int) -> None:
    if count > MAX_WORKBOOK_CELLS:
        raise LimitError(
            f"A sheet spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells. Delete stray"
            " cells far from the table, or save it as CSV."
        )
