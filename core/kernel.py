"""The decorator for compiled loops."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs.

    Numba compiles once for each set of argument types, so callers pass one dtype and layout.
    """
    compiled = numba.njit(cache=True, nogil=True, **{"error_model": "numpy"} | options)(function)
    if not numba.config.DISABLE_JIT:
        # Numba watches only the kernel's own file. After an update it would run stale copies of
        # the kernels and constants that came from other files, and give wrong results.
        compiled._cache._cache_file._source_stamp = _stamp(function.__module__)
    return cast(Function, compiled)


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
