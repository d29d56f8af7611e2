"""The settings `transform` and `variable_columns`, applied to the chosen columns."""

from collections.abc import Sequence

import numpy as np

from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.errors import ChoiceNeededError, SettingError
from mapperlab.core.base.overflow import unit_of
from mapperlab.core.base.settings import Scale, SpaceSettings
from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import compact_names, expand_names, listed
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.scale import default_scale
from mapperlab.core.geometry.points.transforms import NO_TRANSFORM, transform_of

# The value at which each step does nothing, as it does in an address that does not name it.
OFF = {"transform": NO_TRANSFORM, "variable_columns": 0, "window": 1}
# The settings that count only while their step is on.
DETAILS = {"transform": ("transform_columns",), "window": ("order_by", "series_by")}


def is_on(settings: SpaceSettings, step: str) -> bool:
    return getattr(settings, step) not in (None, OFF[step])


def steps_in_use(settings: SpaceSettings) -> dict[str, object]:
    """These steps' settings, with None for each that has no effect, whatever its spelling."""
    # A column that orders the rows is no default column, with or without windows.
    counting = DETAILS["window"] if settings.columns is None else ()
    return {
        name: getattr(settings, name) if is_on(settings, step) or name in counting else None
        for step in OFF
        for name in (step, *DETAILS.get(step, ()))
    }


def transformed_among(table: Table, settings: SpaceSettings, positions: Sequence[int]) -> Mask:
    """Which of these columns the transform applies to. Words and dates are left as they are."""
    if not is_on(settings, "transform"):
        return np.zeros(len(positions), np.bool_)
    named = set(expand_names(table, settings.transform_columns or ()))
    columns = (table.columns[n] for n in positions)
    return np.array([c.kind == "number" and (not named or c.name in named) for c in columns])


def scale_after(table: Table, settings: SpaceSettings, positions: list[int]) -> Scale:
    """The default scale, for the columns as the transform leaves them."""
    if table.bare or not (changed := transformed_among(table, settings, positions)).any():
        return default_scale(table, positions)
    if not changed.all():
        return "standard"
    has_one_unit = transform_of(settings.transform).gives_one_unit
    return "none" if has_one_unit else default_scale(table, positions)


def check_transformable(
    table: Table, settings: SpaceSettings, names: Sequence[str], lowest: Floats
) -> None:
    """`lowest` has the least value in each of `names`."""
    transform = transform_of(settings.transform)
    if transform.compares_shares and len(names) < 2:
        raise SettingError(
            f"The {settings.transform} transform compares the columns within a row, and"
            f" {listed(names)} is the only one. Choose log instead."
        )
    if transform.takes_negatives or not (negative := lowest < 0).any():
        return
    choices: dict[str, dict[str, object]] = {}
    others = np.array(names)[~negative].tolist()
    if others and not transform.compares_shares:
        choices["Transform only the other columns"] = {
            "transform_columns": compact_names(table, others)
        }
    choices["Use ranks"] = {"transform": "rank"}
    choices["Use no transform"] = {"transform": NO_TRANSFORM}
    raise ChoiceNeededError(
        f"The {settings.transform} transform cannot take the negative values in"
        f" {listed(np.array(names)[negative].tolist())}.",
        choices,
    )


def relative_variances(values: Floats) -> Floats:
    """Of the columns, in a unit in which none overflows."""
    unit = unit_of(values)
    blocks = np.array_split(values, 1 + values.size // (1 << 20), axis=1)
    return np.concatenate([(block / unit).var(axis=0) for block in blocks])


def most_variable(variances: Floats, is_category: Mask, count: int) -> Mask:
    """The `count` columns of numbers with the largest variance, and all the categories."""
    # Rounded, so that among equal variances the earlier column wins, however they were summed.
    digits, exponents = np.frexp(variances)
    variances = np.ldexp(digits.astype(np.float32).astype(np.float64), exponents)
    numbers = np.flatnonzero(~is_category)
    kept = is_category.copy()
    kept[numbers[np.argsort(-variances[numbers], kind="stable")[:count]]] = True
    return kept


def variable_note(count: int, among: int) -> str:
    return f"Distances use the {count:,} most variable of {among:,} columns."


def transform_note(settings: SpaceSettings, names: Sequence[str], is_all: bool) -> str:
    which = counted(len(names), "column") if is_all and len(names) > 1 else listed(names)
    return (
        f"Distances are measured on the {transform_of(settings.transform).result} of {which}."
        " Colours, statistics and exported rows use the untransformed values."
    )
