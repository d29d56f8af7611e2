"""Which graph of a survey to show."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.defaults.agreement import agreed_shape
from mapperlab.core.analysis.defaults.plateaus import (
    ENOUGH_KEPT,
    Plateau,
    Shape,
    Trial,
    find_plateaus,
)
from mapperlab.core.analysis.defaults.reasons import describe_shape, lasting_radius
from mapperlab.core.analysis.defaults.robustness import most_robust
from mapperlab.core.analysis.defaults.survey import Survey
from mapperlab.core.topology.graph import Graph

# The position, among the candidates, of the count that makes the most readable graph.
_READABLE = 3
_WEAK_EDGE_COST, _FAULT_COST, _UNREADABLE_COST = 4, 0.29, 0.06
_STUB_SHARE = 0.03
_LOST_BY_CHANCE = 0.55
_GROUP_ROWS = 6
_ERASED_SHARE = 0.15
_LASTING_STEPS, _LASTING_RATIO = 7, 1.25
_AS_SUPPORTED = "As many as the rows and the lens's distinct values support."


class Pick(NamedTuple):
    graph: Graph
    about_intervals: str
    about_radius: str


class _Choice(NamedTuple):
    """`lost` is the share of small changes to the rows and settings that change the shape."""

    graph: Graph
    plateau: Plateau
    lost: float
    about_intervals: str


def pick_graph(survey: Survey, may_lower_min_samples: bool) -> Pick:
    covers, decay_from = survey.run()
    if decay_from is None and may_lower_min_samples and covers[0][-1].placed < ENOUGH_KEPT:
        covers, decay_from = survey.run(min_samples=1)
    if decay_from is None:
        return _fragmented(covers[0])
    found = [find_plateaus(survey.grid, trials, decay_from) for trials in covers]
    chosen = _choose(survey, found)
    if chosen.lost > _LOST_BY_CHANCE and not survey.grid.strands and survey.lens.shape[1] == 1:
        # Holes in a sheet that no setting keeps through a resample are gaps in the sample. With
        # two lenses they are empty cells, which no other radius fills.
        loops = chosen.plateau.shape[1]
        fewer = [[each for each in own if each.shape[1] < loops] for own in found]
        chosen = _choose(survey, fewer) if any(fewer) else chosen
    if survey.grid.many_dimensions and (
        tight := _tight(covers[:2][-1], found[:2][-1], chosen.plateau)
    ):
        return tight
    return Pick(chosen.graph, chosen.about_intervals, lasting_radius(chosen.plateau))


def _choose(survey: Survey, found: Sequence[Sequence[Plateau]]) -> _Choice:
    """Choose among each cover's plateaus. One weak edge can break a loop, so loops are tested."""
    shape = agreed_shape(found, survey.grid.strands)
    plateaus = [
        max(own, key=lambda each: (each.shape == shape, each.score)) for own in found if own
    ]
    agrees = [plateau.shape == shape for plateau in plateaus]
    entries = [
        (each, trial, penalty)
        for at, each in enumerate(plateaus)
        if agrees[at]
        for trial, penalty in _penalties(each, _appeal(each, at, agrees))
    ]
    own_plateaus, trials, penalties = zip(*entries, strict=True)
    at, lost = most_robust(survey, trials, penalties) if shape[1] else (np.argmin(penalties), 0.0)
    return _Choice(trials[at].graph, own_plateaus[at], lost, _about_counts(plateaus, shape))


def _penalties(plateau: Plateau, appeal: float) -> Iterator[tuple[Trial, float]]:
    """Lowest at the plateau's centre. A failed perturbation costs 1, so these only break ties."""
    central = plateau.central
    for trial in plateau.trials:
        speckled = trial.specks > 0 and not central.specks
        yield trial, 0.1 * abs(trial.step - central.step) + 0.5 * speckled - appeal


def _appeal(plateau: Plateau, at: int, agrees: Sequence[bool]) -> float:
    """Higher where neighbouring counts give the same shape and edges share many rows."""
    dissent = sum(not each for each in agrees[max(at - 1, 0) : at + 2])
    readable = min(_READABLE, len(agrees) // 2)
    stubs = 0 if plateau.shape[1] else _stubs(plateau.central.graph)
    faults = _FAULT_COST * (dissent + stubs) + _WEAK_EDGE_COST * _weak_edges(plateau.central.graph)
    return log(plateau.score) / 2 - faults - _UNREADABLE_COST * abs(at - readable)


def _weak_edges(graph: Graph) -> float:
    """The inner edges likely to break in another sample: w shared rows are none with odds e^-w."""
    degrees = np.bincount(graph.edges.ravel(), minlength=graph.node_count)
    inner = (degrees[graph.edges] > 1).all(axis=1)
    return float(np.exp(-graph.weights[inner]).sum())


def _stubs(graph: Graph) -> int:
    """Sizeable tips within two edges of a fork: a slightly coarser cover would lose them."""
    degrees = np.bincount(graph.edges.ravel(), minlength=graph.node_count)
    near = degrees > 2
    for _ in range(2):
        near[graph.edges[near[graph.edges].any(axis=1)]] = True
    sizeable = graph.memberships.sizes >= _STUB_SHARE * graph.row_count
    return int(np.count_nonzero(near & sizeable & (degrees == 1)))


def _tight(trials: Sequence[Trial], own: Sequence[Plateau], plateau: Plateau) -> Pick | None:
    """In many dimensions chance does not split large groups, yet all of them merge within a few
    percent of the radius. So a split at the smallest workable radius is real, but cannot last.
    """
    # Noise on a surface has many dimensions too, but its chance splits are gone two steps on.
    graphs = [trial.graph for trial in trials if trial.placed >= ENOUGH_KEPT][:3]
    lasts = len(plateau.trials) >= _LASTING_STEPS or plateau.ratio >= _LASTING_RATIO
    long_loops = any(each.shape[1] and len(each.trials) >= _LASTING_STEPS for each in own)
    if long_loops or (lasts and plateau.shape[1]):
        return None
    shown = _parted_share(plateau.trials[0].graph) if lasts else 0
    if min(map(_parted_share, graphs), default=0) < shown + _ERASED_SHARE:
        return None
    return Pick(
        graphs[0],
        "Few slices, so that each holds enough rows to show its groups.",
        "The smallest that keeps nine rows in ten: in many dimensions, any more merges groups.",
    )


def _parted_share(graph: Graph) -> float:
    """The share of the cells' rows in nodes that are sizeable, but not their cell's largest."""
    sizes = graph.memberships.sizes
    sizeable = np.where(sizes >= _GROUP_ROWS, sizes, 0)
    largest = np.zeros(graph.origins.max() + 1, np.int64)
    np.maximum.at(largest, graph.origins, sizeable)
    return float((sizeable.sum() - largest.sum()) / sizes.sum())


def _fragmented(trials: Sequence[Trial]) -> Pick:
    """The cover itself breaks the rows into small components, whatever the radius."""
    enough = [trial for trial in trials if trial.placed >= 0.98 * trials[-1].placed]
    reason = "Keeps nearly all the rows that any radius can; none joins the slices of this cover."
    return Pick(enough[len(enough) // 3].graph, _AS_SUPPORTED, reason)


def _about_counts(plateaus: Sequence[Plateau], shape: Shape) -> str:
    counts = [each.central.graph.settings.intervals for each in plateaus if each.shape == shape]
    if len(plateaus) == 1:
        return _AS_SUPPORTED
    if len(counts) == 1:
        return f"The only count tried that shows {describe_shape(shape)}."
    low, *_, high = (count[0] for count in counts if count)
    return f"One of {len(counts)} counts from {low} to {high} that give {describe_shape(shape)}."
