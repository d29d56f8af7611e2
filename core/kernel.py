"""The decorator for compiled loops."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs.

    Numba compiles once for each set of argument types, so callers pass one dtype and layout.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
