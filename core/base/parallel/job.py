"""The job that the current thread works for: where it reports, and how it learns to stop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from mapperlab.core.base.parallel.threads import CORES, Executor, Item, Result, Threads

Shared = TypeVar("Shared")


@dataclass(frozen=True)
class Job:
    """`check` raises `StoppedError` once the job should end; `report` takes a label and a share.

    `memory_limit` is the bytes that a process started for the job may use.
    """

    executor: Executor = Threads()  # noqa: RUF009 (it is frozen)
    check: Callable[[], None] | None = None
    report: Callable[[str, float], None] | None = None
    memory_limit: float = float("inf")


_current = ContextVar("job", default=Job())  # noqa: B039 (it is frozen)


def current_job() -> Job:
    return _current.get()


@contextmanager
def running(job: Job) -> Iterator[None]:
    token = _current.set(job)
    try:
        yield
    finally:
        _current.reset(token)


def checkpoint(label: str | None = None, share: float = 0.0) -> None:
    """Stop here if the job was cancelled; otherwise say how far it has come."""
    job = current_job()
    if job.check:
        job.check()
    if job.report and label:
        job.report(label, share)


def map_tasks(
    task: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    label: str | None = None,
) -> list[Result]:
    """`task(shared, item)` for each item, in parallel; the results keep the items' order.

    The executor may be a cluster, so `task` is a module-level function that changes nothing
    in `shared`. Items are started in order: put the largest first.
    """
    return current_job().executor.map(
        partial(task, shared), items, lambda done: checkpoint(label, done / len(items))
    )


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
