"""Closed intervals over each lens, and every kind of cover by name."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import cycle

import numpy as np

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.registry import Registry, deferred
from mapperlab.core.base.settings import GraphSettings

DEFAULT_COVER, PATCHES = "uniform", "patches"
_LARGEST_DENOMINATOR = 10_000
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
    least, greatest = float(values.min()), float(values.max())
    low, high = float(least if low is None else low), float(greatest if high is None else high)
    if not all(abs(end) < _LARGEST_VALUE for end in (least, greatest, low, high)):
        raise SettingError(
            f"The lens has a value that is blank or beyond {_LARGEST_VALUE:g}; leave its row out."
        )
    if low > high:
        raise SettingError(f"lens_min must not be above lens_max; got {low:g} and {high:g}.")
    return low, high


def _uniform(_: object, count: int, overlap: float, low: float, high: float) -> Floats:
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = count * whole - (count - 1) * shared
    return _evenly_spaced(count, start * parts, span * (whole - shared), span * whole, unit * parts)


def _trailing(values: Floats, count: int, overlap: float, low: float, high: float) -> Floats:
    if count == 1:
        return _uniform(values, count, overlap, low, high)
    (start, span, unit), (shared, whole) = _whole_numbers(low, high), _ratio(overlap)
    parts = 2 * (count - 1) * (whole - shared)
    step, width = 2 * span * (whole - shared), 2 * span * whole
    return _evenly_spaced(count, start * parts + step // 2 - width, step, width, unit * parts)


def _balanced(values: Floats, count: int, overlap: float, low: float, high: float) -> Floats:
    """The uniform cover of the ranks.

    A value that is tied so often that two intervals would start on it, or two would end on it,
    counts as one row. Otherwise one of those intervals would lie inside the other.
    """
    ranked = np.sort(values[(low <= values) & (values <= high)])
    if not ranked.size:
        return _uniform(values, count, overlap, low, high)
    while True:
        ranks = _uniform(values, count, overlap, 0.0, len(ranked) - 1.0)
        ends = np.asarray(np.interp(ranks, np.arange(len(ranked)), ranked))
        heavy = np.unique(ends[1:][ends[1:] == ends[:-1]])
        firsts, stops = ranked.searchsorted(heavy, "left"), ranked.searchsorted(heavy, "right")
        if (stops - firsts < 2).all():
            return ends
        ranked = np.delete(ranked, np.concatenate(list(map(np.arange, firsts + 1, stops))))


def _padded(_: object, count: int, overlap: float, low: float, high: float) -> Floats:
    """Rounded as in KeplerMapper, so that a value on an interval's end falls the same way."""
    span = high - low
    margin = (span - (count - 1) / count * span) / 2
    centres = np.linspace(low + margin, high - margin, count)
    reach = span / (2 * count * (1 - overlap))
    starts, ends = centres - reach, centres + reach
    # Without overlap, rounding can open a gap at either limit or between neighbours.
    starts[0] = min(starts[0], low)
    return np.column_stack([starts, np.maximum(ends, [*starts[1:], high])])


def _ratio(share: float) -> tuple[int, int]:
    """The number that was meant: 3/10 for 0.3, and 3/7 for 3 / 7."""
    written = Decimal(repr(share)).as_integer_ratio()
    if written[1] <= _LARGEST_DENOMINATOR:
        return written
    simple = Fraction(share).limit_denominator(_LARGEST_DENOMINATOR)
    return simple.as_integer_ratio() if float(simple) == share else written


def _whole_numbers(low: float, high: float) -> tuple[int, int, int]:
    """The start and the span as they are written in decimals, over a common denominator."""
    (a, b), (c, d) = (Decimal(repr(end)).as_integer_ratio() for end in (low, high))
    return a * d, c * b - a * d, b * d


def _evenly_spaced(count: int, start: int, step: int, width: int, unit: int) -> Floats:
    """Each end is rounded once, so it meets the limits, its neighbours and round values exactly."""
    ends = [(start + k * step + side) / unit for k in range(count) for side in (0, width)]
    return np.array(ends).reshape(count, 2)


COVERS = Registry(
    "cover",
    {
        "uniform": Cover("Uniform", _uniform),
        "balanced": Cover("Balanced", _balanced, equal_widths=False),
        "padded": Cover("Padded (KeplerMapper)", _padded),
        "trailing": Cover("Trailing (TDAmapper.jl)", _trailing),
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
