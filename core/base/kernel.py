"""The decorators for compiled loops. They use private parts of numba: its cache, and `_nrt`."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., object])
Scalar = TypeVar("Scalar", bound=np.generic)
_WITHOUT_ALLOCATION = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Numba compiles a function anew for each integer type and each literal; this gives them one type.
as_int64 = cast(Callable[[Any], int], np.int64)


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs.

    Numba compiles once for each set of argument types, so callers pass one dtype and layout.
    """
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy"} | options)(function)
    # Numba raises this if no folder can be written. Each process then compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _DiskCache(function)
    return cast(Function, compiled)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, because Python hands it every array.

    Without reference counts it compiles in about half the time, and threads that read the same
    array do not fight over its counter.
    """
    return kernel(function, **_WITHOUT_ALLOCATION)


def brief_kernel(function: Function) -> Function:
    """A bare kernel that keeps the GIL: getting it back would take longer than the work."""
    return kernel(function, **_WITHOUT_ALLOCATION, nogil=False)


def summing_kernel(function: Function) -> Function:
    """A bare kernel whose sums may be added in any order, which lets them use vectors."""
    return kernel(function, **_WITHOUT_ALLOCATION, fastmath={"reassoc", "contract"})


def inlined(function: Function) -> Function:
    """A part of a kernel. Python cannot call it."""
    options = _WITHOUT_ALLOCATION | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """A contiguous view that is never writable: to numba, writable arrays are a second type."""
    view = np.ascontiguousarray(array).view()
    view.setflags(write=False)
    return view


class _DiskCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, for which a damaged file or a full disk only means compiling again."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        # Numba watches only the kernel's own file. After an update it would run stale copies of
        # the kernels and constants that came from other files, and give wrong results.
        self._cache_file._source_stamp = _stamp(function.__module__)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Numba would first import its whole compiler. Machine code needs only its runtime."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)
        return None

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        """Numba loads and saves inside this block."""
        try:
            yield
        except Exception:  # Unpickling a damaged file can raise anything.
            # The index is saved before the machine code, so it may now point to stale code.
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()


@cache
def _stamp(module: str) -> str:
    """A hash of a module's source, and of all that it imports from its own package."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    source = Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8")
    package = module.partition(".")[0]
    imports = re.findall(rf"^from ({package}[\w.]*) import (\([^)]*|.*)", source, re.MULTILINE)
    names = [
        name
        for home, taken in imports
        for name in (home, *(f"{home}.{word}" for word in re.findall(r"\w+", taken)))
    ]
    return source.encode(), [name for name in names if name in sys.modules]
