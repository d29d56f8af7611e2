"""What a lens is."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from mapperlab.core.arrays import Floats
from mapperlab.core.points.model import Points
from mapperlab.core.settings import Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lens:
    """`compute` gives one value for each point, and reads only the `settings` named here.

    Above `exact_up_to` points the lens is estimated, in the way that `estimate` states.
    """

    title: str
    about: str
    compute: Callable[[Points, Settings], Floats]
    settings: tuple[str, ...] = ()
    exact_up_to: int | None = None
    estimate: str = ""


def once_for_each_points(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the latest result while its points live, so that an embedding serves all its axes."""
    latest: WeakKeyDictionary[Points, tuple[Hashable, Result]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(points: Points, *arguments: Hashable) -> Result:
        known = latest.get(points)
        if known is None or known[0] != arguments:
            known = latest[points] = (arguments, function(points, *arguments))
        return known[1]

    return remembered
