"""Words for why a value was chosen."""

from typing import Any, TypeAlias

from mapperlab.core.analysis.defaults.plateaus import Plateau, Shape
from mapperlab.core.base.wording import counted

# For each setting, its value and the reason.
Found: TypeAlias = dict[str, tuple[Any, str]]
NO_NOISE = 1, "Shows every row: none is called noise."
NOISE_KEPT = True, "So that no row is dropped."


def describe_shape(shape: Shape) -> str:
    return f"{counted(shape[0], 'component')} and {counted(shape[1], 'loop')}"


def lasting_radius(plateau: Plateau) -> str:
    shape = describe_shape(plateau.shape)
    if len(plateau.trials) < 3:
        return f"No shape lasts long as the radius grows; the steadiest has {shape}."
    return f"Inside a {plateau.ratio:.1f}-fold range of radii that give {shape}, specks aside."
