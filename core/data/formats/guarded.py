"""Parsing in a process of its own, which a damaged file may crash or fill without harm."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import polars as pl

from mapperlab.core.base.errors import MapperLabError, TableError
from mapperlab.core.base.parallel.processes import ProcessEndedError, run_in_process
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
        with _silenced():
            return parse(*args)
    except (MapperLabError, ImportError):
        raise
    except MemoryError:
        raise _crashed(what) from None
    # Libraries report damage with errors of every class.
    except (Exception, pl.exceptions.PanicException) as error:
        raise damaged(what, error) from None


@contextmanager
def _silenced() -> Iterator[None]:
    """Discard what compiled code prints as errors. Only for a worker, which runs nothing else."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


def _crashed(what: str) -> TableError:
    return TableError(
        f"The {what} is damaged, or too large for the memory. Download or save it again,"
        " or keep fewer rows or columns."
    )
