"""The interface through which tasks run in parallel, and its default: threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol, TypeVar

from mapperlab.core.base.parallel.machine import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = usable_cores()
# It pays to wake another thread for a quarter of a full task.
_WORTH_A_THREAD = 4
_pool = ThreadPoolExecutor(CORES + 4, thread_name_prefix="mapperlab")


def task_count(work: int, most: int) -> int:
    """Into how many equal tasks of at `most` to cut some work, so that the threads end together."""
    threads = min(CORES, work * _WORTH_A_THREAD // most + 1)
    return threads * max(-(-work // (threads * most)), 1)


class Executor(Protocol):
    def map(
        self, task: Callable[[Item], Result], items: Sequence[Item], on_step: Callable[[int], None]
    ) -> list[Result]:
        """Results in the items' order. `on_step` gets the count done, and may raise to stop."""


@dataclass(frozen=True)
class Threads:
    """The caller works too, so nested and competing maps never wait for a free thread."""

    threads: int = CORES

    def map(
        self, task: Callable[[Item], Result], items: Sequence[Item], on_step: Callable[[int], None]
    ) -> list[Result]:
        if len(items) == 1:
            on_step(0)
            return [task(items[0])]
        results: list[Any] = [None] * len(items)
        tickets = count()
        failures: list[BaseException] = []

        def work() -> None:
            try:
                while not failures and (number := next(tickets)) < len(items):
                    on_step(number)
                    results[number] = task(items[number])
            except BaseException as failure:
                failures.append(failure)

        others = range(min(self.threads, len(items)) - 1)
        futures = [_pool.submit(copy_context().run, work) for _ in others]
        work()
        for future in futures:
            if not future.cancel():
                future.result()
        if failures:
            try:
                raise failures[0]
            finally:  # The traceback refers to this list, and the cycle would keep `task` alive.
                failures.clear()
        return results
