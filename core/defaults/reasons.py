"""Words for why a value was chosen."""

from typing import Any, TypeAlias

from mapperlab.core.defaults.ladder import Ladder
from mapperlab.core.defaults.plateaus import Plateau, Shape
from mapperlab.core.wording import counted

# For each setting, its value and the reason.
Found: TypeAlias = dict[str, tuple[Any, str]]


def describe_shape(shape: Shape) -> str:
    return f"{counted(shape[0], 'component')} and {counted(shape[1], 'loop')}"


def lasting_radius(ladder: Ladder, plateau: Plateau) -> str:
    ratio = ladder.radii[plateau.trials[-1].rung] / ladder.radii[plateau.trials[0].rung]
    shape = describe_shape(plateau.shape)
    if len(plateau.trials) < 3:
        return f"No shape lasts long as the radius grows; the steadiest has {shape}."
    return f"Inside a {ratio:.2g}-fold range of radii that all give {shape}, specks aside."
