"""The radius of Ball Mapper, Vietoris–Rips and Reeb graphs, from a survey on a sample."""

from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.defaults.plateaus import (
    find_plateaus,
    last_full_step,
    run_trials,
    votes_for,
)
from mapperlab.core.analysis.defaults.radius_grid import radius_grid
from mapperlab.core.analysis.defaults.reasons import Found, lasting_radius
from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.analysis.defaults.sample import distinct_sample, sample_size
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.kernels.landmarks import choose_landmarks
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest, premeasured
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.loops.lasting import reported_loops
from mapperlab.core.topology.methods.registry import build_graph, method_of
from mapperlab.core.topology.methods.rips import NET_SHARE

# What can be read on a screen, and redrawn while a slider moves.
_MOST_NODES = 500
_MOST_EDGES = 6000
_RIPS_VERTICES = 250
# A shapeless complex of many dimensions cannot be laid flat, so far fewer edges can be read.
_SPARSE_VERTICES, _SPARSE_EDGES_PER_VERTEX = 100, 4
_LASTING_STEPS = 3
# Landmarks leave gaps of their own, so it takes more neighbours to rule out chance.
_ENOUGH_FOR_ROWS, _ENOUGH_FOR_LANDMARKS = 16, 40
# What each loop multiplies a shape's votes by: among strands, and elsewhere. Ball Mapper counts
# only loops that outlast larger balls, while a Rips complex of a solid is full of chance holes.
_BALL_LOOP_ODDS, _RIPS_LOOP_ODDS = (8, 2), (1, 0.5)
_NO_LENS = np.empty((0, 0))
_EVERY_ROW_NEAR = "greedy", "Every row is near a landmark, and no two landmarks are close."
_WHY_RANDOM = "In many dimensions nearly every row would be a landmark, so these are random."


class _Radius(NamedTuple):
    """It `shows_shape` if several groups, or a loop, last over a run of radii around it."""

    value: float
    reason: str
    shows_shape: bool = False


def choose_for_balls(points: Points, settings: GraphSettings) -> Found:
    method = method_of(settings)
    is_ball = method.nodes_are_balls
    found: Found = {"landmarks": _EVERY_ROW_NEAR} if is_ball else {}
    if settings.ball_radius is not None:
        return found
    few = _distinct(points, sample_size(points))
    rule = settings.landmarks
    many_dimensions = rule is None and not is_ball and radius_grid(few, 2).many_dimensions
    # A Reeb graph does not show the edges of the complex that it is drawn on.
    may_be_tangled = many_dimensions and method.nodes_are_vertices
    if rule is None and not is_ball and len(points) > _RIPS_VERTICES:
        found["landmarks"] = (_RIPS_VERTICES, _WHY_RANDOM) if many_dimensions else _EVERY_ROW_NEAR
        rule = found["landmarks"][0]
    if rule is None or isinstance(rule, str):
        own_rule = rule or (None if is_ball else len(few))
        chosen = _lasting(few, is_ball, own_rule)
        if may_be_tangled and not chosen.shows_shape:
            chosen = _lasting(few, is_ball, own_rule, sparse=True)
        return found | {"ball_radius": _readable_in_full(points, is_ball, chosen[:2])}

    if not is_ball:
        chosen = _on_landmarks(points, settings.replace(landmarks=rule))
        if may_be_tangled and not chosen.shows_shape:
            found["landmarks"] = _SPARSE_VERTICES, _WHY_RANDOM
            chosen = _on_landmarks(points, settings.replace(landmarks=_SPARSE_VERTICES), True)
        return found | {"ball_radius": chosen[:2]}
    landmarks = np.unique(choose_landmarks(points, settings))
    gaps = nearest(points, sample(len(points), 1000), 1, landmarks)[0]
    covering = round_up(float(np.quantile(gaps, 0.98))), "Reaches 98% of the rows from a landmark."
    return {"ball_radius": max(covering, _lasting(few, is_ball, None)[:2])}


def _on_landmarks(points: Points, settings: GraphSettings, sparse: bool = False) -> _Radius:
    landmarks = np.unique(choose_landmarks(points, settings))
    vertices = _distinct(points.subset(landmarks), len(landmarks))
    own_rule = len(vertices) if len(vertices) <= _MOST_NODES else "greedy"
    return _lasting(vertices, False, own_rule, sparse)


def _distinct(points: Points, size: int) -> Points:
    return distinct_sample(points, np.empty((len(points), 0)), size)[0]


def _lasting(
    few: Points, is_ball: bool, landmarks: str | int | None, sparse: bool = False
) -> _Radius:
    """A Reeb graph is surveyed by the Vietoris–Rips complex that it is drawn on."""
    settings = GraphSettings.parse(
        {"method": "ball" if is_ball else "rips", "landmarks": landmarks}
    )
    grid = radius_grid(few, max(2, len(few) / _MOST_NODES * (1 if is_ball else 4)))
    few = premeasured(few)
    if isinstance(landmarks, int):
        # With every row a vertex, the edges only multiply from here on.
        end = max(int(np.searchsorted(grid.neighbours, 2 * _MOST_EDGES / len(few))), 1)
        grid = grid._replace(
            radii=grid.radii[:end], neighbours=grid.neighbours[:end], enough=_ENOUGH_FOR_ROWS
        )
    else:
        grid = grid._replace(enough=_ENOUGH_FOR_LANDMARKS)

    def build(radius: float) -> Graph:
        return build_graph(few, _NO_LENS, settings.updated({"ball_radius": radius}))

    def readable(graph: Graph) -> bool:
        too_dense = sparse and len(graph.edges) > _SPARSE_EDGES_PER_VERTEX * graph.node_count
        return _is_readable(graph) and not too_dense

    def loops(graph: Graph) -> int | None:
        return reported_loops(few, graph) if readable(graph) else None

    trials = run_trials(grid, build, loops)
    decay_from = last_full_step(grid, trials)
    if decay_from is None:
        largest = max((trial.step for trial in trials if readable(trial.graph)), default=0)
        return _Radius(grid.radii[largest], "The largest at which the graph can still be read.")
    # Balls that happen just to miss each other interrupt a plateau, so its parts count together.
    plateaus = find_plateaus(grid, trials, decay_from)
    votes = votes_for(plateaus)
    odds = (_BALL_LOOP_ODDS if is_ball else _RIPS_LOOP_ODDS)[not grid.strands]
    plateau = max(
        plateaus, key=lambda each: (votes[each.shape] * odds ** min(each.shape[1], 3), each.score)
    )
    if is_ball and grid.many_dimensions and plateau.shape == (1, 0):
        first = next(trial for trial in trials if trial.shape)
        reason = "The smallest that joins nine rows in ten: a little more merges the groups."
        return _Radius(grid.radii[first.step], reason)
    shows_shape = plateau.shape != (1, 0) and len(plateau.trials) >= _LASTING_STEPS
    return _Radius(grid.radii[plateau.central.step], lasting_radius(plateau), shows_shape)


def _readable_in_full(
    points: Points, is_ball: bool, chosen: tuple[float, str]
) -> tuple[float, str]:
    """In many dimensions more rows keep needing more balls, so the radius may have to grow.

    Each sample is larger than the last, until one needs hardly more balls than the one before.
    """
    radius, size, nodes = chosen[0], sample_size(points), 0
    share = 1 if is_ball else NET_SHARE
    while size < len(points):
        size *= 4
        some = points.subset(sample(len(points), size)) if size < len(points) else points
        while True:
            graph = build_graph(
                some, _NO_LENS, GraphSettings(method="ball", ball_radius=share * radius)
            )
            if _is_readable(graph, allowance=2):
                break
            radius, nodes = round_up(1.04 * radius), 0
        if graph.node_count < 1.1 * nodes:
            break
        nodes = graph.node_count
    if radius == chosen[0]:
        return chosen
    return radius, "The smallest at which the graph of all the rows can still be read."


def _is_readable(graph: Graph, allowance: int = 1) -> bool:
    nodes, edges = allowance * _MOST_NODES, allowance * _MOST_EDGES
    return graph.node_count <= nodes and len(graph.edges) <= edges
