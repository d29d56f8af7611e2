"""Try each recipe, and keep the graphs that are good and differ from those before."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stability.remedies import MANY_DROPPED, dust_of
from mapperlab.core.analysis.suggestions.likeness import likeness, pairs_together
from mapperlab.core.analysis.suggestions.recipes import Recipe, first_recipe, other_recipes
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.base.parallel.job import checkpoint, current_job, running
from mapperlab.core.base.settings import OF_A_VIEW, Settings
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.registry import settings_in_use

AnyPipeline = TypeVar("AnyPipeline", bound=GraphPipeline)

MOST_ALIKE = 0.55
# Under the lens or radius of a view, these would no longer be chosen from the data.
_OF_THE_POINTS = ("transform", "transform_columns", "variable_columns", "metric", "reduce")
_FEWEST_NODES, _MOST_NODES, _MOST_EDGES_PER_NODE = 5, 1_000, 5
# As shares of the rows, and of the nodes.
_LARGEST_NODE, _MOST_COMPONENTS = 0.6, 1 / 3


@dataclass(frozen=True)
class Suggested(Generic[AnyPipeline]):
    title: str
    about: str
    pipeline: AnyPipeline

    @property
    def choices(self) -> dict[str, Any]:
        """Every setting that may differ from one view to the next, None where it is not set."""
        return {n: getattr(self.pipeline.settings, n) for n in (*_OF_THE_POINTS, *OF_A_VIEW)}

    def needed(self, base: Settings) -> dict[str, Any]:
        """The `choices` that shape the graph, without defaults that `base` has too."""
        in_use = ("method", *_OF_THE_POINTS, *settings_in_use(self.pipeline.settings))
        in_use += ("lens",) if self.pipeline.lens_names else ()
        return {
            name: value
            for name, value in self.choices.items()
            if name in in_use
            and value is not None
            and not value == getattr(base, name) == Settings.model_fields[name].default
        }


def left_open(pipeline: AnyPipeline, **changes: object) -> AnyPipeline:
    """Without the settings that each view decides for itself."""
    return replace(pipeline, given=pipeline.given.replace(**dict.fromkeys(OF_A_VIEW), **changes))


def suggest(first: AnyPipeline) -> Iterator[Suggested[AnyPipeline]]:
    """`first`, which is `left_open`, and then the other views as they are found."""
    recipe = first_recipe(first)
    kept = [pairs_together(first.graph)]
    yield Suggested(recipe.title, recipe.about, first)
    recipes = list(other_recipes(first))
    for done, recipe in enumerate(recipes):
        checkpoint(f"Trying “{recipe.title}”", done / len(recipes))
        with _quietly():
            pipeline = _first_good(first, recipe)
        if pipeline is None:
            continue
        pairs = pairs_together(pipeline.graph)
        if all(likeness(pairs, earlier) <= MOST_ALIKE for earlier in kept):
            kept.append(pairs)
            yield Suggested(recipe.title, recipe.about, pipeline)


def _first_good(first: AnyPipeline, recipe: Recipe) -> AnyPipeline | None:
    # What was chosen for the first graph's points and picture holds for every view.
    shared = first.settings.replace(**dict.fromkeys(OF_A_VIEW))
    for changes in recipe.attempts:
        # A table may be too small for a lens, or too large for a method.
        with suppress(SettingError, LimitError):
            pipeline = first.under(shared.replace(**changes))
            if _is_good(pipeline.graph, len(first.points)):
                return pipeline
    return None


def _is_good(graph: Graph, rows: int) -> bool:
    """`rows` counts those without a blank: no view is to blame for the others."""
    return bool(
        _FEWEST_NODES <= graph.node_count <= _MOST_NODES
        and len(graph.edges) <= _MOST_EDGES_PER_NODE * graph.node_count
        and graph.row_count - len(graph.dropped) >= (1 - MANY_DROPPED) * rows
        and graph.memberships.sizes.max() <= _LARGEST_NODE * rows
        and graph.components <= _MOST_COMPONENTS * graph.node_count
        and not len(dust_of(graph))
        and not _is_bare_path(graph)
    )


def _is_bare_path(graph: Graph) -> bool:
    """Any lens makes a path of any blob."""
    is_tree = graph.components == 1 and len(graph.edges) == graph.node_count - 1
    return bool(is_tree and np.bincount(graph.edges.ravel()).max() <= 2)


def _quietly() -> AbstractContextManager[None]:
    """The steps of each view would send the progress bar back and forth."""
    return running(replace(current_job(), report=None))
