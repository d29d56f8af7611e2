"""Which settings still fit a file once it is read in another way."""

from itertools import compress

import numpy as np

from mapperlab.core.base.errors import NotFoundError, SettingError
from mapperlab.core.base.query import Query, as_texts, query_text
from mapperlab.core.base.settings import NO_COLUMN, Settings
from mapperlab.core.data.names import compact_names, expand_names
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.metrics import metric_of
from mapperlab.core.geometry.points.prepare import DETAILS
from mapperlab.core.output.colours import OWN_COLOURS
from mapperlab.core.output.first_picture import choose_colour
from mapperlab.core.service.column_overview import columns_in_use
from mapperlab.core.service.view import open_source
from mapperlab.core.service.workspace import Workspace
from mapperlab.core.topology.lenses.registry import lens_column

_NO_MEASUREMENTS = ("id", "text")
_IN_THE_COLUMNS_UNITS = ("radius", "ball_radius", "sigma", "lens_min", "lens_max")


def read_again(workspace: Workspace, query: Query, change: Query) -> tuple[Table, Query]:
    """The table after `change`, with the `kind` and `subset` that it no longer allows removed."""
    fitted: dict[str, list[str]] = {}

    def read(**overrides: list[str]) -> Table:
        return open_source(workspace, query_text({**query, **change, **fitted, **overrides})).table

    try:
        read(subset=[""])
    except SettingError:
        if "kind" in change or "kind" not in query:
            raise
        names = read(subset=[""], kind=[""]).positions
        kinds = [each for each in query["kind"] if each.rpartition("=")[0] in names]
        fitted["kind"] = kinds or [""]
    try:
        return read(), fitted
    except NotFoundError:  # The subset was chosen among other rows.
        fitted["subset"] = [""]
        return read(), fitted


def settings_that_fit(old: Table, new: Table, settings: Settings, change: Query) -> Query:
    """New texts for those `settings` of the `old` reading that the `new` one cannot take."""
    fitted: dict[str, list[str]] = {}
    used = list(compress(old.names, columns_in_use(old, settings.columns)))
    columns = _columns(old, new, used)
    if set(columns) != set(used):
        fitted["columns"] = list(compact_names(new, columns))
        if metric_of(settings.metric).reads_distances:
            fitted["metric"] = []
    elif change.keys() & {"decimal", "sheet", "layer"} and not _same_values(old, new, used):
        fitted |= {name: [] for name in _IN_THE_COLUMNS_UNITS}
    if settings.lens:
        fitted["lens"] = [name for name in settings.lens if _is_offered(new, name, as_lens=True)]
    if settings.color not in (None, *OWN_COLOURS) and not _is_offered(new, str(settings.color)):
        fitted["color"] = []
    for step, details in DETAILS.items():
        for name in details:
            if (named := getattr(settings, name)) and NO_COLUMN not in named:
                fitted[name] = _still_there(old, new, named)
                if step == "transform" and not fitted[name]:
                    fitted[step] = []
    if settings.axes:
        fitted["axes"] = [name for name in settings.axes if name in new.positions]
    if isinstance(settings.landmarks, tuple) and new.row_count != old.row_count:
        fitted["landmarks"] = []
    return {name: texts or [""] for name, texts in fitted.items()}


def colour_by_annotations(table: Table, settings: Settings) -> Query:
    """Annotations that have just been joined colour the graph, unless a column already does."""
    if settings.color and _is_offered(table, settings.color) and lens_column(table, settings.color):
        return {}
    found = choose_colour(table, table.unjoined.names)
    return {name: as_texts(value) for name, (value, _) in found.items()}


def _columns(old: Table, new: Table, used: list[str]) -> list[str]:
    """A column that is read as before keeps its tick.

    One that is new, or of a new kind, is ticked as it would be by default. If the user has made
    a choice of their own, nothing is added to it, and only what measures nothing is taken away.
    """
    kinds, ticked = {column.name: column.kind for column in old.columns}, set(used)
    is_own_choice = ticked != set(compress(old.names, columns_in_use(old, None)))
    by_default, kept = columns_in_use(new, None), []
    for column, is_default in zip(new.columns, by_default, strict=True):
        if kinds.get(column.name) == column.kind:
            kept.append(column.name in ticked)
        elif is_own_choice:
            kept.append(column.name in ticked and column.kind not in _NO_MEASUREMENTS)
        else:
            kept.append(is_default)
    return list(compress(new.names, kept if any(kept) else by_default))


def _still_there(old: Table, new: Table, named: tuple[str, ...]) -> list[str]:
    try:
        kept = [name for name in expand_names(old, named) if name in new.positions]
    except SettingError:
        return []
    return list(compact_names(new, kept))


def _same_values(old: Table, new: Table, names: list[str]) -> bool:
    return all(
        np.array_equal(old.column_values(name), new.column_values(name), equal_nan=True)
        for name in names
    )


def _is_offered(table: Table, name: str, as_lens: bool = False) -> bool:
    """Whether `name` is a computed lens or a column. Free text can colour, but has no order."""
    try:
        found = lens_column(table, name)
    except SettingError:
        return False
    if found is None or not as_lens:
        return True
    return table.column(found).levels is None or table.column(found).kind == "category"
