"""Every kind of cover by name."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.registry import Registry, deferred
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.topology.covers.intervals import balanced, padded, trailing, uniform

DEFAULT_COVER, PATCHES = "uniform", "patches"
_LARGEST_VALUE = 1e280


@dataclass(frozen=True)
class Cover:
    """`place` gives (count, 2) intervals from a lens, a count, an overlap and two limits.

    A cover that is no product of intervals gives `cells` instead, from the points and the settings.
    """

    title: str
    place: Callable[[Floats, int, float, float, float], Floats] | None
    settings: tuple[str, ...] = ("lens_min", "lens_max", "intervals", "overlap")
    # The intervals ignore where the rows are, so a crowd or a stray row can spoil them.
    equal_widths: bool = True
    cells: Callable[..., Groups] | None = None
    usual_clusterer: str = "dbscan"

    @property
    def slices_lens(self) -> bool:
        return self.cells is None


def cover_of(settings: GraphSettings) -> Cover:
    cover = settings.cover or DEFAULT_COVER
    return COVERS[cover] if isinstance(cover, str) else _LISTED


def is_listed(settings: GraphSettings) -> bool:
    """Whether the intervals are given one by one."""
    return isinstance(settings.cover, tuple)


def cover_intervals(lens: Floats, settings: GraphSettings) -> list[Floats]:
    """The intervals over each lens."""
    place = cover_of(settings).place
    if isinstance(settings.cover, tuple):
        if len(settings.cover) > lens.shape[1]:
            raise SettingError(
                f"cover has {len(settings.cover)} lists of intervals; give one for each lens."
            )
        return [np.array(ends) for ends, _ in zip(cycle(settings.cover), lens.T)]
    if not (place and settings.intervals and settings.overlap):
        raise SettingError("Slices of a lens need a cover of intervals, their count and overlap.")
    given = settings.intervals, settings.overlap, settings.lens_min, settings.lens_max
    for_each_lens = zip(lens.T, *(cycle(each or (None,)) for each in given), strict=False)
    return [
        place(values, count, float(overlap), *_limits(values, low, high))
        for values, count, overlap, low, high in for_each_lens
    ]


def _limits(values: Floats, low: float | None, high: float | None) -> tuple[float, float]:
    if not values.size:
        raise SettingError("The lens has no values to cover.")
    least, greatest = values.item(values.argmin()), values.item(values.argmax())
    low, high = float(least if low is None else low), float(greatest if high is None else high)
    if not all(abs(end) < _LARGEST_VALUE for end in (least, greatest, low, high)):
        raise SettingError(
            f"The lens has a value that is blank or beyond {_LARGEST_VALUE:g}; leave its row out."
        )
    if low > high:
        raise SettingError(f"lens_min must not be above lens_max; got {low:g} and {high:g}.")
    return low, high


COVERS = Registry(
    "cover",
    {
        "uniform": Cover("Uniform", uniform),
        "balanced": Cover("Balanced", balanced, equal_widths=False),
        "padded": Cover("Padded (KeplerMapper)", padded),
        "trailing": Cover("Trailing (TDAmapper.jl)", trailing),
        PATCHES: Cover(
            "Patches of neighbours",
            None,
            ("intervals", "overlap", "neighbors"),
            equal_widths=False,
            cells=deferred(__package__, "patches:patch_cells"),
            usual_clusterer="neighbors",
        ),
    },
)
_LISTED = Cover("Intervals listed one by one", None, (), equal_widths=False)
