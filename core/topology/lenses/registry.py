"""Every lens by name. A family's file declares its own `LENSES`."""

from difflib import get_close_matches

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.data.ordering import as_lens
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.lenses import along_links, embeddings, geometry, pca
from mapperlab.core.topology.lenses.model import Lens

LENSES: dict[str, Lens] = pca.LENSES | geometry.LENSES | along_links.LENSES | embeddings.LENSES
COLUMN_PREFIX = "column:"


def lens_column(table: Table, name: str) -> str | None:
    """The column that `name` means, or None if it is one of `LENSES`."""
    if name in LENSES:
        return None
    bare = name.removeprefix(COLUMN_PREFIX)
    if bare != name and (bare in table.positions or name not in table.positions):
        return table.column(bare).name
    if name in table.positions:
        return name
    similar = get_close_matches(name, [*LENSES, *table.positions], n=1)
    hint = f"Did you mean {similar[0]!r}?" if similar else f"The lenses are {', '.join(LENSES)}."
    raise SettingError(f"There is no lens or column named {name!r}. {hint}")


def column_lens(column: str) -> str:
    """The name under which a column is a lens: the inverse of `lens_column`."""
    collides = column in LENSES or column.startswith(COLUMN_PREFIX)
    return COLUMN_PREFIX + column if collides else column


def compute_lens(name: str, table: Table, points: Points, settings: GraphSettings) -> Floats:
    """The lens's value at each point."""
    column = lens_column(table, name)
    if column is None:
        values = LENSES[name].compute(points, settings)
        if not np.isfinite(values).all():
            raise SettingError(f"The lens {name} overflows on these rows. Scale the columns.")
        return values
    if table.column(column).levels is not None and table.column(column).kind != "category":
        raise SettingError(
            f"The column {column!r} holds text, which has no order to slice along. "
            "Choose a number, a date or a category as the lens."
        )
    values = as_lens(table.column(column), table.column_values(column))
    return np.ascontiguousarray(values if len(points) == len(values) else values[points.rows])


def lens_notes(name: str, points: Points, settings: GraphSettings | None = None) -> tuple[str, ...]:
    """Whether the lens is an estimate and, given the `settings`, what it chose for itself."""
    if name not in LENSES:
        return ()
    how, chosen = LENSES[name].estimate(points), settings and LENSES[name].choice(points, settings)
    notes = how and f"is an estimate: {how}", chosen and f"uses {chosen}"
    return tuple(f"The lens {name} {note}." for note in notes if note)
