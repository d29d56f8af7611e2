"""A progress bar on standard error, for the command and for Python."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from mapperlab.core.base.parallel.job import current_job, running

_BAR = 30
_LINE = 79


@contextmanager
def progress_bar(shown: bool = True) -> Iterator[None]:
    if not shown:
        yield
        return
    drawn = ""

    def draw(label: str, share: float) -> None:
        nonlocal drawn
        line = f"[{'#' * round(_BAR * share):-<{_BAR}}] {label}"
        if line != drawn:
            print(f"\r{line:{_LINE}.{_LINE}}", end="", file=sys.stderr, flush=True)
        drawn = line

    try:
        with running(replace(current_job(), report=draw)):
            yield
    finally:
        if drawn:
            print(f"\r{'':{_LINE}}\r", end="", file=sys.stderr, flush=True)
