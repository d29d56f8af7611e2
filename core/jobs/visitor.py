"""Whom the current thread works for."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple


class Visitor(NamedTuple):
    """`id` is safe in a file name. `gone` tells whether the request's connection has closed."""

    id: str = "local"
    gone: Callable[[], bool] | None = None


current_visitor = ContextVar("visitor", default=Visitor())  # noqa: B039 (it is a tuple)
