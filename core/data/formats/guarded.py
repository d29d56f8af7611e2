"""Parsing in a process of its own, which a damaged file may crash or fill without harm."""

from collections.abc import Callable
from typing import TypeVar

import polars as pl

from mapperlab.core.base.errors import MapperLabError, TableError
from mapperlab.core.base.parallel.processes import ProcessEndedError, run_in_process
from mapperlab.core.base.parallel.worker import silenced
from mapperlab.core.data.formats.source import damaged

Parsed = TypeVar("Parsed")


def parse_in_worker(what: str, parse: Callable[..., Parsed], *args: object) -> Parsed:
    """`parse(*args)`, which must be a module-level function. `what` names the file in a message."""
    try:
        parsed: Parsed = run_in_process(_parse, (what, parse, *args))
    except ProcessEndedError:
        raise _crashed(what) from None
    return parsed


def _parse(what: str, parse: Callable[..., Parsed], *args: object) -> Parsed:
    try:
        with silenced():
            return parse(*args)
    except (MapperLabError, ImportError):
        raise
    except MemoryError:
        raise _crashed(what) from None
    # Libraries report damage with errors of every class.
    except (Exception, pl.exceptions.PanicException) as error:
        raise damaged(what, error) from None


def _crashed(what: str) -> TableError:
    return TableError(
        f"The {what} is damaged, or too large for the memory. Download or save it again,"
        " or keep fewer rows or columns."
    )
