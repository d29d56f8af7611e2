"""The columns that sort rows into classes: categories, and whole numbers that stand for them."""

from collections.abc import Collection

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.codes import (
    CLASS_WORD,
    named,
    repeated_integers,
    small_integers,
)
from mapperlab.core.geometry.points.columns import column_roles
from mapperlab.core.geometry.points.roles import OUTCOME

# Beyond this, whole numbers under a name such as "target" are more likely a score.
_MOST_CODES = 50


def class_columns(table: Table, measured: Collection[str]) -> Mask:
    """Those with several classes. The numbers in `measured`, years and keys stand for none.

    Nor does a column whose kind was set to number.
    """
    classes = np.array([column.kind == "category" for column in table.columns])
    numbers = np.array([column.kind == "number" for column in table.columns])
    amounts = [name for name, kind in table.given_kinds.items() if kind == "number"]
    numbers &= outside(table, [*measured, *amounts])
    if not (classes.any() or numbers.any()):
        return classes
    profile = table.profile
    numbers &= repeated_integers(profile) & (profile.distinct <= _MOST_CODES)
    for role, marked in column_roles(table).items():
        if role != OUTCOME:
            numbers &= ~marked
    classes |= (numbers & small_integers(profile)) | named(table, numbers, CLASS_WORD)
    return np.asarray(classes & (profile.high > profile.low))


def outside(table: Table, measured: Collection[str]) -> Mask:
    """The columns that are not among `measured`."""
    names = set(measured)
    return np.array([name not in names for name in table.names])
