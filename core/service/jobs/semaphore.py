"""A bound on the work that runs at once, of which no visitor can take more than a share."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition

from mapperlab.core.base.errors import LimitError

_POLL_SECONDS = 0.05
# A waiting request holds one of the server's threads, so the queue is bounded too.
_MOST_WAITING = 8


class BusyError(LimitError):
    """A visitor has asked for too much at once."""


class FairSemaphore:
    def __init__(self, total: int, per_visitor: int) -> None:
        self._total = total
        self._per_visitor = per_visitor
        self._running: Counter[str] = Counter()
        self._waiting: list[tuple[str, object]] = []
        self._changed = Condition()

    @contextmanager
    def hold(self, visitor: str, on_wait: Callable[[], None]) -> Iterator[None]:
        """First come, first served. `on_wait` is called now and then, and may raise to give up."""
        ticket = (visitor, object())
        with self._changed:
            if sum(waiter == visitor for waiter, _ in self._waiting) >= _MOST_WAITING:
                raise BusyError("Too many of your requests are waiting. Try again in a moment.")
            self._waiting.append(ticket)
            try:
                while self._next() is not ticket:
                    on_wait()
                    self._changed.wait(_POLL_SECONDS)
                self._running[visitor] += 1
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._running -= Counter([visitor])
                self._changed.notify_all()

    def _next(self) -> tuple[str, object] | None:
        if self._running.total() >= self._total:
            return None
        return next((t for t in self._waiting if self._running[t[0]] < self._per_visitor), None)
