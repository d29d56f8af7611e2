"""What a lens is."""

from collections.abc import Callable
from dataclasses import dataclass

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points


@dataclass(frozen=True)
class Lens:
    """`compute` gives one value for each point, and reads only the `settings` named here.

    `estimate` says how the lens is estimated on these points, or gives None if it is exact.
    `choice` says what it chose for a setting that was left out.
    """

    title: str
    about: str
    compute: Callable[[Points, GraphSettings], Floats]
    settings: tuple[str, ...] = ()
    estimate: Callable[[Points], str | None] = lambda _: None
    choice: Callable[[Points, GraphSettings], str | None] = lambda *_: None


def above(limit: int, how: str) -> Callable[[Points], str | None]:
    """The `estimate` of a lens that is exact up to `limit` points."""
    return lambda points: f"above {limit:,} rows, {how}" if len(points) > limit else None
