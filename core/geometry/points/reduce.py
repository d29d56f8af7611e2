"""The setting `reduce`: points as their scores on the leading principal components."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.parallel.job import checkpoint, map_tasks
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.wording import counted
from mapperlab.core.data.sparse_loops import column_ranges, column_variances
from mapperlab.core.geometry.eigen import one_blas_thread
from mapperlab.core.geometry.points.build import measurable
from mapperlab.core.geometry.points.centred import Centred, runs
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.sparse_rows import SparseRows

Rows: TypeAlias = Floats | SparseRows
Block: TypeAlias = Floats | Centred
FITTED_ROWS = 10_000
# With more rows and more columns than this, an exact decomposition takes over a second.
_LARGEST_EXACT = 2_000
_SPARE_AXES, _ITERATIONS = 10, 5
_BLOCK_CELLS = 1 << 20
_NEGLIGIBLE_VARIANCE = 1e-12
# Scores keep this many binary places. BLAS rounds a row by its position, and equal rows must tie.
_PLACES = 30
_LABEL = "Finding principal components"


def reduced_points(points: Points, count: int) -> Points:
    """On `count` components, or on all that the rows span if those are fewer."""
    if not points.metric.suits_components:
        raise SettingError(
            f"reduce replaces the columns by principal components, to which the"
            f" {points.metric.name} metric does not apply. Set it to 0, or choose another metric."
        )
    data: Rows = points.coordinates if points.sparse is None else points.sparse
    fitted, mean, unit, total = _centred_sample(data)
    if not total:
        return points.dense()
    checkpoint(_LABEL)
    with one_blas_thread():
        variances, axes = leading_axes(fitted, count)
        step = _BLOCK_CELLS // data.shape[1]
        spans = data.spans() if isinstance(data, SparseRows) else runs(len(data), step)
        shared = data, mean, np.ascontiguousarray(axes / unit)
        scores = np.concatenate(map_tasks(_scores, shared, spans, _LABEL))
    scores *= unit
    share = variances.sum() / total
    note = (
        f"Distances are measured on {counted(len(variances), 'principal component')}, with"
        f" {share:.0%} of the variance of {counted(data.shape[1], 'column')}."
    )
    if len(fitted) < len(data):
        note += f" Their directions are those of a fixed sample of {FITTED_ROWS:,} rows."
    if min(fitted.shape) > _LARGEST_EXACT:
        note += " They are estimated by a repeatable randomised decomposition."
    on_components = replace(
        points,
        coordinates=scores,
        distances=None,
        sparse=None,
        fitted=points.fitted._replace(mean=mean, axes=axes),
        encoded=tuple(f"PCA {n} ({v / total:.0%})" for n, v in enumerate(variances, 1)),
        variance_kept=share,
        reduced_from=data.shape[1],
        notes=(*points.notes, note),
    )
    return measurable(on_components)


def _centred_sample(data: Rows) -> tuple[Block, Floats, float, float]:
    """The rows that are fitted, their mean, a unit near their size, and their sum of squares."""
    rows = sample(len(data), FITTED_ROWS)
    if isinstance(data, SparseRows):
        block = data[rows]
        means, variances = column_variances(block.matrix)
        total = float(variances.sum() * len(rows))
        # The unit of a dense array, so that both have their scores rounded alike.
        unit = unit_of(np.array(column_ranges(block.matrix)[1:]) - data[:1].matrix.toarray())
        return Centred(block.matrix, means), means - block.centre, unit, total
    fitted = data[rows]
    # From the first row, so that a constant column has exactly its own value as mean.
    fitted -= (first := data[0])
    fitted /= (unit := unit_of(fitted))
    fitted -= (shift := fitted.mean(axis=0))
    return fitted, first + shift * unit, unit, float(np.vdot(fitted, fitted))


def leading_axes(centred: Block, count: int) -> tuple[Floats, Floats]:
    """Descending sums of squares, and their axes as columns. The largest entry is positive."""
    from scipy.linalg import eigh

    size = min(centred.shape)
    count = min(count, size)
    if size > _LARGEST_EXACT:
        basis = _leading_subspace(centred, count + _SPARE_AXES)
        scores = centred @ basis
        variances, turn = eigh(scores.T @ scores)
        variances, axes = variances[-count:], basis @ turn[:, -count:]
    else:
        is_wide = size < centred.shape[1]
        if isinstance(centred, np.ndarray):
            products = centred @ centred.T if is_wide else centred.T @ centred
        else:
            products = centred.products(of_rows=is_wide)
        variances, axes = eigh(products, subset_by_index=(size - count, size - 1))
        axes = (axes.T @ centred).T if is_wide else axes
    variances, axes = variances[::-1], axes[:, ::-1]
    spanned = variances > _NEGLIGIBLE_VARIANCE * variances[0]
    axes = axes[:, spanned]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return variances[spanned], axes * signs / np.linalg.norm(axes, axis=0)


def _leading_subspace(centred: Block, width: int) -> Floats:
    """By randomised subspace iteration (Halko, Martinsson and Tropp 2011).

    scikit-learn's takes no sparse matrix whose centring is put off.
    """
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], width))
    for _ in range(_ITERATIONS):
        checkpoint()
        basis = np.linalg.qr(((centred @ basis).T @ centred).T)[0]
    return basis


def _scores(shared: tuple[Rows, Floats, Floats], span: slice) -> Floats:
    data, centre, axes = shared
    scores = (data[span] - centre) @ axes
    return np.ldexp(np.rint(np.ldexp(scores, _PLACES)), -_PLACES)
