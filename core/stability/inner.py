"""Graphs that are built as steps of a longer job."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from mapperlab.core.jobs.job import checkpoint, current_job, map_tasks, running
from mapperlab.core.jobs.threads import CORES, Item, Result, Shared, Threads


def inner_job() -> AbstractContextManager[None]:
    """Work inside can still be stopped, but stays on this thread and reports no progress."""
    return running(replace(current_job(), executor=Threads(1), report=None))


def in_rounds(
    task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], label: str
) -> Iterator[Result]:
    """Like `map_tasks`, but a few items at a time, so that the first results can be shown."""
    size = max(CORES, len(items) // 5)
    for start in range(0, len(items), size):
        checkpoint(label, start / len(items))
        yield from map_tasks(task, shared, items[start : start + size])
