"""One colour scale for the nodes, the cloud and the legend."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from mapperlab.core.base.aggregates import aggregate_groups
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.settings import Aggregate
from mapperlab.core.base.wording import number_text
from mapperlab.core.data.ordering import in_order, level_order
from mapperlab.core.data.table import DAY_SECONDS, EPOCH, Column
from mapperlab.core.data.thousands import thousands_mark
from mapperlab.core.topology.graph import Graph

SIZE, GROUPS, FEATURES = "size", "saved_groups", "supported_features"
# The colours that are neither a column nor a lens, with their titles.
OWN_COLOURS = {SIZE: "Node size", GROUPS: "Saved groups", FEATURES: "Features that beat noise"}

# Viridis, and Okabe and Ito's palette with three of Tol's: all safe for colour-blind readers.
GRADIENT = (
    *("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c"),
    *("#28ae80", "#5ec962", "#addc30", "#fde725"),
)
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#f0e442", "#882255", "#332288", "#999933"),
    # Far in Oklab from each other and from the greys, and visible on a light and a dark page.
    *("#784bf0", "#00f0a5", "#ffa5ff", "#694b1e", "#c31ea5"),
    *("#f01e5a", "#003cd2", "#8700b4", "#ff5ad2", "#ff9687"),
    *("#78c3a5", "#694b96", "#c35af0", "#3c87ff", "#005a2d"),
    *("#96e100", "#0fc34b", "#5a7800", "#a596ff", "#a51e00"),
)
OTHER = "#6b7280"
MISSING = "#d1d5db"
NEUTRAL = "#8b95a5"

_GRADIENT_RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in GRADIENT])
_MOST_SHADES = 12
# For levels such as "unknown" beside a scale: the gradient has no pink or red.
_OFF_THE_SCALE = ("#cc79a7", "#d55e00", "#ffa5ff", "#a51e00")
_TAIL = 0.01
_QUANTILE_SAMPLE = 50_000
_AGGREGATE_TITLES = {
    "mean": "mean",
    "median": "median",
    "min": "minimum",
    "max": "maximum",
    "std": "standard deviation",
}


class Swatch(NamedTuple):
    label: str
    colour: str


@dataclass(frozen=True, eq=False)
class Colouring:
    """A gradient from `low` to `high` or, where `shares` is set, a pie of `swatches`.

    `row_values` is NaN where a row has no value, a swatch's number for categories, and None
    where the scale says nothing about single rows (node size, standard deviation).
    """

    title: str
    subtitle: str
    node_values: Floats
    row_values: Floats | None = None
    low: float = 0.0
    high: float = 0.0
    clipped: tuple[bool, bool] = (False, False)
    is_date: bool = False
    swatches: tuple[Swatch, ...] = ()
    shares: Floats | None = None

    @property
    def node_colours(self) -> list[str]:
        """For a pie, the colour of its largest slice."""
        return self.colours(self.node_values)

    def colours(self, values: Floats) -> list[str]:
        if self.shares is not None:
            return [self.swatches[int(value)].colour for value in values]
        shades = _shades(np.nan_to_num(self.places(values)))
        blanks = np.isnan(values).tolist()
        return [MISSING if blank else shade for shade, blank in zip(shades, blanks, strict=True)]

    def places(self, values: Floats) -> Floats:
        """Where values lie on the gradient, from 0 to 1."""
        if self.high == self.low:
            return np.where(np.isnan(values), np.nan, 0.5)
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)

    def label(self, value: float) -> str:
        """A value in the column's own units, with the digits that tell the scale's ends apart."""
        if math.isnan(value):
            return "missing"
        if self.shares is not None:
            return self.swatches[int(value)].label
        span = self.high - self.low
        if self.is_date:
            return date_label(value, span)
        extra = int(math.log10(abs(value) / span)) if 0 < span < abs(value) else 0
        whole = len(f"{abs(value):.0f}") if abs(value) < 1e9 else 0
        return f"{value:{thousands_mark(self.low, self.high)}.{max(3 + extra, whole)}g}"

    def describe(self, node_value: float) -> str:
        if self.shares is not None:
            return f"{self.title}: most often {self.label(node_value)}"
        return f"{self.title} ({self.subtitle}): {self.label(node_value)}"

    @property
    def ticks(self) -> list[str]:
        """Labels for the gradient's start, middle and end."""
        span = self.high - self.low
        centre = self.low + span / 2
        if span and not self.is_date:
            centre = round(centre, 2 - math.floor(math.log10(span))) + 0.0
        low, middle, high = map(self.label, (self.low, centre, self.high))
        return ["≤ " * self.clipped[0] + low, middle, "≥ " * self.clipped[1] + high]

    def swatch_rows(self, number: int) -> Mask:
        """The rows behind a legend entry. On a gradient the only entry is `missing`."""
        values = np.asarray(self.row_values)
        rows: Mask = np.isnan(values) if self.shares is None else values == number
        return rows


def date_label(seconds: float, span: float) -> str:
    """With the time of day only on a scale whose `span` is a few days."""
    moment = EPOCH + timedelta(seconds=float(seconds))
    return moment.strftime("%Y-%m-%d" if span > 4 * DAY_SECONDS else "%Y-%m-%d %H:%M")


def colour_by_size(graph: Graph) -> Colouring:
    return _over_nodes(Colouring(OWN_COLOURS[SIZE], "rows", graph.memberships.sizes.astype(float)))


def group_colours(count: int, skipped: int = 0) -> list[str]:
    return [PALETTE[(skipped + number) % len(PALETTE)] for number in range(count)]


def colour_by_groups(graph: Graph, title: str, groups: Mapping[str, Mask]) -> Colouring:
    """A row in several groups has the smallest one's colour, so a group inside another shows."""
    swatches = list(map(Swatch, groups, group_colours(len(groups))))
    numbers, masks = np.full(graph.row_count, len(groups), np.int32), list(groups.values())
    for number in np.argsort([-np.count_nonzero(mask) for mask in masks], kind="stable"):
        numbers[masks[number]] = number
    if (numbers == len(groups)).any():
        swatches.append(Swatch("in none", MISSING))
    return _pies_of(graph, title, swatches, numbers)


def colour_by_rows(graph: Graph, column: Column, values: Floats, aggregate: Aggregate) -> Colouring:
    finite = np.isfinite(values)
    if not finite.all():
        values = np.where(finite, values, np.nan)
    if column.levels is not None or column.kind == "category":
        return _pies(graph, column, values)
    node_values = aggregate_groups(values, graph.memberships, aggregate)
    colouring = Colouring(column.name, _AGGREGATE_TITLES[aggregate], node_values)
    if aggregate == "std":
        if column.kind == "date":
            in_days = f"{colouring.subtitle}, days"
            colouring = replace(colouring, node_values=node_values / DAY_SECONDS, subtitle=in_days)
        return _over_nodes(colouring)
    present = values if finite.all() else values[finite]
    low, high, clipped = _row_range(present) if len(present) else (0.0, 0.0, (False, False))
    return replace(
        colouring,
        row_values=values,
        low=low,
        high=high,
        clipped=clipped,
        is_date=column.kind == "date",
        swatches=() if finite.all() else (Swatch("missing", MISSING),),
    )


def _over_nodes(colouring: Colouring) -> Colouring:
    present = colouring.node_values[~np.isnan(colouring.node_values)]
    if not len(present):
        return colouring
    return replace(colouring, low=float(present.min()), high=float(present.max()))


def _row_range(values: Floats) -> tuple[float, float, tuple[bool, bool]]:
    """The rows' range, which no slider changes. Far outliers would leave the rest one colour."""
    low, high = float(values.min()), float(values.max())
    sample = values[:: len(values) // _QUANTILE_SAMPLE + 1]
    inner_low = float(np.quantile(sample, _TAIL, method="lower"))
    inner_high = float(np.quantile(sample, 1 - _TAIL, method="higher"))
    span = inner_high - inner_low
    clipped = (0 < span < inner_low - low, 0 < span < high - inner_high)
    return inner_low if clipped[0] else low, inner_high if clipped[1] else high, clipped


def _pies(graph: Graph, column: Column, values: Floats) -> Colouring:
    present = ~np.isnan(values)
    codes, counts = np.unique(values[present], return_counts=True)
    shown = codes[np.sort(np.argsort(-counts, kind="stable")[: len(PALETTE)])]
    ordered = in_order(column, shown)
    labels = [column.levels[int(code)] if column.levels else number_text(code) for code in ordered]
    swatches = list(map(Swatch, labels, _level_colours(column, ordered)))
    numbers = np.append(ordered.argsort(), 0)[np.searchsorted(shown, values)]
    if len(codes) > len(shown):
        numbers[~np.isin(values, shown)] = len(swatches)
        swatches.append(Swatch(f"{len(codes) - len(shown):,} others", OTHER))
    if not present.all():
        numbers[~present] = len(swatches)
        swatches.append(Swatch("missing", MISSING))
    return _pies_of(graph, column.name, swatches, numbers)


def _level_colours(column: Column, codes: Floats) -> list[str]:
    """The steps of a scale run along the gradient, as long as its shades can be told apart."""
    ranks, steps = level_order(column)
    count = int(np.count_nonzero(ranks[codes.astype(np.intp)] < steps)) if steps else 0
    if not 2 < count <= _MOST_SHADES:
        return list(PALETTE)
    others = (colour for colour in PALETTE if colour not in _OFF_THE_SCALE)
    return [*_shades(np.linspace(0, 1, count)), *_OFF_THE_SCALE, *others]


def _shades(places: Floats) -> list[str]:
    stops = np.linspace(0, 1, len(GRADIENT))
    channels = [np.interp(places, stops, channel) for channel in _GRADIENT_RGB.T]
    codes = np.rint(channels).astype(np.int64).T @ [1 << 16, 1 << 8, 1]
    return [f"#{code:06x}" for code in codes.tolist()]


def _pies_of(graph: Graph, title: str, swatches: list[Swatch], numbers: np.ndarray) -> Colouring:
    """`numbers` holds each row's swatch."""
    nodes, width = graph.memberships, len(swatches)
    pairs = nodes.owners.astype(np.int64) * width + numbers[nodes.members]
    tallies = np.bincount(pairs, minlength=graph.node_count * width).reshape(-1, width)
    return Colouring(
        title=title,
        subtitle="share of rows",
        node_values=tallies.argmax(axis=1).astype(np.float64),
        row_values=numbers.astype(np.float64),
        swatches=tuple(swatches),
        shares=tallies / np.maximum(nodes.sizes, 1)[:, np.newaxis],
    )
