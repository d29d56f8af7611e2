"""Decorators for kernels that allocate nothing: Python hands them every array.

Without reference counts they compile in about half the time, and threads that read the same
array do not fight over its counter.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from mapperlab.core.kernel import Function, kernel

Scalar = TypeVar("Scalar", bound=np.generic)
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Numba compiles a function anew for each integer type and each literal; this gives them one type.
wide = cast(Callable[[Any], int], np.int64)


def bare_kernel(function: Function) -> Function:
    """A kernel that Python calls."""
    return kernel(function, **_OPTIONS)


def inlined(function: Function) -> Function:
    """A part of a kernel. Python cannot call it."""
    options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """A contiguous view that is never writable: to numba, writable arrays are a second type."""
    view = np.ascontiguousarray(array).view()
    view.setflags(write=False)
    return view
