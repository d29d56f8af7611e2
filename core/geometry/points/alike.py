"""Other rows, prepared with what was fitted to a table. Nothing is fitted to them."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.settings import SpaceSettings
from mapperlab.core.data.table import LARGEST, Table
from mapperlab.core.geometry.points.encode import one_hot
from mapperlab.core.geometry.points.missing import usual_value
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.geometry.points.window import windowed


def prepared_like(first: Table, own: Points, settings: SpaceSettings, new: Table) -> Points:
    """The rows of `new` in the coordinates of `own`, which are those before any reduction.

    `new` has the codes of `first`. Rows that are left out for another cause than a blank are in
    the result's `dropped`.
    """
    fitted, columns = own.fitted, [first.column(name) for name in own.columns]
    values = np.array(new.values[:, [new.position(name) for name in own.columns]], order="C")
    if settings.missing == "median":
        for at in np.flatnonzero(np.isnan(values).any(axis=0)):
            usual = usual_value(first.column_values(columns[at].name), bool(columns[at].levels))
            values[np.isnan(values[:, at]), at] = usual
    usable = np.asarray(~np.isnan(values).any(axis=1))
    dropped: dict[str, Indices] = {}

    def drop(lost: Mask, cause: str) -> None:
        rows = np.flatnonzero(lost & usable).astype(np.int32)
        dropped[cause], usable[rows] = np.append(dropped.get(cause, rows[:0]), rows), False

    transform = transform_of(settings.transform)
    with np.errstate(all="ignore"):
        if own.transformed and transform.apply:
            changed = np.isin(own.columns, own.transformed)
            part = values if changed.all() else values[:, changed]
            if transform.compares_shares:
                drop(np.asarray(~part.any(axis=1)), "NO_COUNTS")
            if not transform.takes_negatives:
                drop(np.asarray((part < 0).any(axis=1)), "BEYOND_THE_TRANSFORM")
            part = transform.apply(part, fitted.transform)
            drop(np.asarray(~np.isfinite(part).all(axis=1)), "BEYOND_THE_TRANSFORM")
            if part is not values:
                values[:, changed] = part
        if fitted.kept is not None:
            values, columns = values[:, fitted.kept], [*compress(columns, fitted.kept)]
        if fitted.centres is not None and fitted.spreads is not None:
            values -= fitted.centres
            values /= fitted.spreads
    drop(np.asarray(~(np.abs(values) < LARGEST).all(axis=1)), "FAR_FROM_EVERY_ROW")
    values = np.ascontiguousarray(values[usable])
    if fitted.levels is not None:
        values = one_hot(values, columns, fitted.levels)[0]
    rows = np.flatnonzero(usable).astype(np.int32)
    points = Points(values, rows, new.row_count, own.metric, dropped=dropped)
    if settings.window and settings.window > 1:
        points = windowed(new, points, settings.window, *series_columns(new, settings))
    return _with_distances(points)


def reduced_like(own: Points, points: Points) -> Floats:
    """The coordinates of `points`, on the principal components of `own` if it has any."""
    mean, axes = own.fitted.mean, own.fitted.axes
    return (
        points.coordinates if mean is None or axes is None else (points.coordinates - mean) @ axes
    )


def _with_distances(points: Points) -> Points:
    if points.metric.undefined is None or not len(points):
        return points
    lost = points.metric.undefined(points.coordinates)
    dropped = points.dropped | {"NO_DISTANCE": points.rows[lost]}
    return replace(points.subset(points.numbers[~lost]), dropped=dropped)
