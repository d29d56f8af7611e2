"""Metric units that differ only by their prefixes, such as g and kg, or mg/dL and g/L."""

import re

_PREFIXES = {"p": -12, "n": -9, "μ": -6, "u": -6, "m": -3, "c": -2, "d": -1, "": 0, "k": 3}
_METRIC = re.compile(rf"({'|'.join(_PREFIXES)})(g|m|s|[lL]|mol|Hz|V|W|Pa)")


def power_between(unit: str, target: str) -> int | None:
    """The power of ten that turns a value in `unit` into one in `target`, if there is one."""
    (base, power), (target_base, target_power) = _parts(unit), _parts(target)
    return power - target_power if base == target_base else None


def _parts(unit: str) -> tuple[list[str], int]:
    """The unit without its prefixes, split at each slash, and the power of ten that they make."""
    bases, power = [], 0
    for place, part in enumerate(unit.split("/")):
        # As "pm" is an afternoon, and no length.
        if part != "pm" and (found := _METRIC.fullmatch(part)):
            bases.append(found[2].lower())
            power += _PREFIXES[found[1]] * (-1 if place else 1)
        else:
            bases.append(part)
    return bases, power
