"""The time and memory that a job may take."""

from contextlib import suppress
from pathlib import Path

import psutil

from mapperlab.core.errors import StoppedError
from mapperlab.core.storage.options import MEGABYTE, ServerOptions

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_SHARE_OF_MEMORY = 0.75


def memory_limit(options: ServerOptions) -> float:
    """In bytes."""
    if options.memory_mb:
        return options.memory_mb * MEGABYTE
    available = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):
        available = min(available, int(_CONTAINER_LIMIT.read_text()))
    return _SHARE_OF_MEMORY * available


def memory_used(pid: int | None = None) -> int:
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def out_of_memory(limit: float) -> StoppedError:
    return StoppedError(_past(f"{limit / MEGABYTE:,.0f} MB of memory", "--memory-mb"))


def out_of_time(seconds: float, flag: str) -> StoppedError:
    return StoppedError(_past(f"{seconds:,g} seconds", flag))


def _past(limit: str, flag: str) -> str:
    return (
        f"This was stopped at the server's limit of {limit}. Try fewer rows or columns or "
        f"coarser settings, or ask whoever runs the server to raise {flag}."
    )
