"""Leading eigenvectors, with the choices that rounding would make fixed instead."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.parallel.job import checkpoint

AXES = 3
_LARGEST_DENSE = 500
_LANCZOS_VECTORS = 40
_TIE = 1e-9
_ROUNDING = 1e-14

_lock = Lock()
_limits: list[Any] = []


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently with each number of threads; our own tasks spread the work."""
    with _lock:
        _limits.append(_libraries().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()


def leading_eigenpairs(matrix: Floats) -> tuple[Floats, Floats]:
    """The largest eigenvalues of a symmetric matrix, descending, and their vectors as columns."""
    if len(matrix) > _LARGEST_DENSE:
        return leading_eigenpairs_of(matrix.dot, len(matrix))
    return _positive(*np.linalg.eigh(matrix))


def leading_eigenpairs_of(multiply: Callable[[Floats], Floats], size: int) -> tuple[Floats, Floats]:
    """The same by Lanczos iteration, for a matrix known by its product with a vector."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def product(vector: Floats) -> Floats:
        checkpoint()
        return multiply(vector)

    start = np.random.default_rng(0).standard_normal(size)
    if not product(start).any():
        return np.zeros(0), np.zeros((size, 0))
    operator = LinearOperator((size, size), matvec=product, dtype=float)
    basis = min(_LANCZOS_VECTORS, size)
    return _positive(*eigsh(operator, AXES + 1, which="LA", v0=start, ncv=basis, tol=1e-12, rng=0))


def _positive(values: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """Turn ascending pairs round. Keep the first three, their ties, and none that is rounding."""
    values, vectors = values[::-1], vectors[:, ::-1]
    kept = (values > _ROUNDING * values[0]) & (values >= values[:AXES][-1] * (1 - _TIE))
    return values[kept], vectors[:, kept]


def oriented(values: Floats, vectors: Floats) -> Floats:
    """The first three vectors, each with its largest entry positive, as scikit-learn has them.

    Equal eigenvalues, as on a regular circle, leave the direction free too. Each is then turned
    towards the coordinate that lies most in their common space, and the earliest among equals.
    """
    vectors = vectors.copy()
    chosen = np.zeros((len(vectors), AXES))
    for axis, value in enumerate(values[:AXES]):
        tied = np.abs(values - value) <= _TIE * value
        space = vectors[:, tied]
        reach = np.einsum("ij,ij->i", space, space)
        direction = space @ space[np.argmax(reach >= reach.max() * (1 - _TIE))]
        chosen[:, axis] = direction = direction / np.linalg.norm(direction)
        vectors[:, tied] -= np.outer(direction, direction @ space)
    return chosen
