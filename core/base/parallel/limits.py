"""The time and memory that a job may take."""

import psutil

from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.machine import usable_memory
from mapperlab.core.base.server_options import MEGABYTE, ServerOptions

_SHARE_OF_MEMORY = 0.75


def memory_limit(options: ServerOptions) -> float:
    """In bytes."""
    if options.memory_mb:
        return options.memory_mb * MEGABYTE
    return _SHARE_OF_MEMORY * usable_memory(psutil.virtual_memory().total)


def memory_used(pid: int | None = None) -> int:
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def out_of_memory(limit: float) -> StoppedError:
    return stopped_at(f"{limit / MEGABYTE:,.0f} MB of memory", "--memory-mb")


def stopped_at(limit: str, flag: str) -> StoppedError:
    return StoppedError(
        f"This was stopped at the server's limit of {limit}. Try fewer rows or columns or "
        f"coarser settings, or ask whoever runs the server to raise {flag}."
    )
