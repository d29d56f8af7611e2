"""Whom the current thread works for."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple


class Visitor(NamedTuple):
    """`id` is safe in a file name. `disconnected` tells whether the request was given up."""

    id: str = "local"
    disconnected: Callable[[], bool] | None = None


current_visitor = ContextVar("visitor", default=Visitor())  # noqa: B039 (it is a tuple)
