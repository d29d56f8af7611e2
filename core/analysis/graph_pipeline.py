"""The stages from a table to its graph, each computed when first needed and cached by itself."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from mapperlab.core.analysis.defaults.choose import (
    NOTHING_CHOSEN,
    Choices,
    choose_settings,
    needs_choosing,
)
from mapperlab.core.analysis.defaults.first_graph import choose_components, choose_kind, is_open
from mapperlab.core.analysis.defaults.preparation import choose_preparation, preparation_key
from mapperlab.core.analysis.stages import Key, Stages
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.records import Record
from mapperlab.core.base.settings import (
    DEFAULT_LENS,
    ONE_FOR_EACH_LENS,
    Settings,
    SpaceSettings,
)
from mapperlab.core.data.names import compact_names
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.metrics import metric_of
from mapperlab.core.geometry.neighbour_graph import landmarks_note
from mapperlab.core.geometry.points.build import build_points, without_rows
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.prepare import steps_in_use
from mapperlab.core.geometry.points.reduce import reduced_points
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import DEFAULT_COVER, cover_of
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.lenses.registry import LENSES, compute_lens, lens_column, lens_notes
from mapperlab.core.topology.loops.lasting import growth_note, loops_and_growth
from mapperlab.core.topology.methods.registry import (
    OF_NERVES,
    Method,
    build_graph,
    method_of,
    most_lenses,
    uses_links,
)


@dataclass(frozen=True, eq=False)
class GraphPipeline:
    """One table under one set of settings, `given` as the user gave them.

    `arrays` holds the lenses that were passed as values, by the names that `given.lens` uses.
    `index` is the pandas index of the table's rows, if they came with one.
    """

    table: Table
    given: Settings
    stages: Stages = field(default_factory=Stages)
    arrays: Mapping[str, Floats] = field(default_factory=dict)
    index: Any = None

    def __post_init__(self) -> None:
        # A wrong name is an error even where the method would not have used it.
        metric_of(self.given.metric), transform_of(self.given.transform)
        method_of(self.given), cover_of(self.given), clusterer_of(self.given)

    def under(self, given: Settings) -> Self:
        """Under other settings. If they spell out these points, those are not computed again."""
        other = replace(self, given=given)
        return self._lend_points(other) if other._space_key(given) == self.points_key else other

    def without_cache(self) -> Self:
        """For another process, which the points can reach but the cache cannot."""
        return self._lend_points(replace(self, stages=Stages()))

    def _lend_points(self, other: Self) -> Self:
        vars(other).update(_space=self._space, points=self.points)
        return other

    @property
    def method(self) -> Method:
        return method_of(self.given)

    @property
    def is_exact(self) -> bool:
        """The graph of a known surface has no scale, and leaving rows out would only tear holes."""
        return self.method.traces_mesh and self.table.mesh is not None

    @cached_property
    def lens_names(self) -> tuple[str, ...]:
        """The lenses that shape the graph: one for Reeb, none for patches, balls and Rips."""
        return (self.given.lens or DEFAULT_LENS)[: most_lenses(self._of_one_kind)]

    @property
    def computed_lenses(self) -> list[str]:
        """Those of `lens_names` that are no column of the table."""
        return [name for name in self.lens_names if self._column_of(name) is None]

    @cached_property
    def points(self) -> Points:
        points = self._space[0]
        if self.method.has_cells and not most_lenses(self.given):
            return points  # Patches need no lens, so its blanks cost no rows.
        for name, values in self.arrays.items():
            blank = ~np.isfinite(values if len(values) == len(points) else values[points.rows])
            if blank.all():
                raise SettingError(
                    f"The array given as {name} has no finite value in any of the {len(points):,}"
                    " rows that are left. Fill its blanks, or choose another lens."
                )
            if blank.any():
                points = without_rows(points, blank, f"no finite value in {name}").dense()
        return points

    @property
    def column_points(self) -> Points:
        """The rows in their columns, before any reduction to principal components."""
        return self._columns[0]

    @cached_property
    def lens(self) -> Floats:
        """One column for each of `lens_names`, one row for each point."""
        columns = [self.lens_values(name) for name in self.lens_names]
        if len(self.points) < self.table.row_count:
            columns = [values[self.points.rows] for values in columns]
        if len(columns) == 1:
            return np.ascontiguousarray(columns[0])[:, np.newaxis]
        return np.column_stack(columns) if columns else np.empty((len(self.points), 0))

    def lens_values(self, name: str) -> Floats:
        """A lens's value in each row of the table."""
        if name not in self._lenses:
            self._lenses[name] = self.stages.array(
                "lens",
                lambda: self._lens_key(name),
                lambda: self.by_row(compute_lens(name, self.table, self.points, self.given)),
            )
        return self._lenses[name]

    @cached_property
    def _lenses(self) -> dict[str, Floats]:
        """The cover, the colours and the layout may all ask, also where `stages` keep nothing."""
        return dict(self.arrays)

    @cached_property
    def settings(self) -> Settings:
        """`given`, with every choice that was made from the data filled in."""
        chosen = self._choices.values
        return self._prepared.replace(**chosen) if chosen else self._prepared

    @property
    def reasons(self) -> dict[str, str]:
        """Why each setting that was left out got its value."""
        steps = self._preparation, self._components, self._kind, self._choices
        return {name: reason for step in steps for name, reason in step.reasons.items()}

    @cached_property
    def graph(self) -> Graph:
        settings = self.settings
        return self.stages.get(
            "graph",
            lambda: self.graph_key,
            lambda: build_graph(self.points, self.lens, settings, self.table.mesh),
            Graph.to_record,
            lambda record: Graph.from_record(record, settings),
        )

    @property
    def loops(self) -> int:
        """The loops worth reporting: without the small holes that chance leaves."""
        return int(self._loops_and_growth[0])

    @property
    def summary(self) -> str:
        """The line that the page shows under the graph."""
        return self.graph.describe(self.loops)

    @cached_property
    def _loops_and_growth(self) -> Floats:
        return self.stages.array(
            "loops",
            lambda: self.graph_key,
            lambda: np.array(loops_and_growth(self.points, self.graph)),
        )

    def notes_on(self, lenses: Iterable[str]) -> tuple[str, ...]:
        """What was assumed or approximated on the way to the graph, and to these lenses."""
        computed = [name for name in dict.fromkeys(lenses) if name not in self.arrays]
        of_lenses = (
            note for name in computed for note in lens_notes(name, self.points, self.given)
        )
        growth = self._loops_and_growth[1:] if self.method.nodes_are_balls else ()
        notes = [*self.table.notes, *self.points.notes, *of_lenses, *map(growth_note, growth)]
        if uses_links(self._of_one_kind) and (sampled := landmarks_note(self.points)):
            notes.append(sampled)
        if self.method.has_cells and self.given.lens and not self.lens_names:
            notes.append("Patches need no lens, so the lens does not shape this graph.")
        return tuple(notes)

    def by_row(self, values: Floats) -> Floats:
        """Values of the points, as values of the table's rows: NaN where a row is no point."""
        if len(self.points) == self.table.row_count:
            return values
        spread = np.full((self.table.row_count, *values.shape[1:]), np.nan)
        spread[self.points.rows] = values
        return spread

    @cached_property
    def points_key(self) -> Key:
        return self._space_key(self._prepared)

    @cached_property
    def graph_key(self) -> Key:
        return self._method_key(self.settings) | _pick(self.given, (*OF_NERVES, "min_size"))

    def _column_of(self, name: str) -> str | None:
        return None if name in self.arrays else lens_column(self.table, name)

    @cached_property
    def _required(self) -> list[str]:
        """The lens columns that cost rows. A complete one leaves the points, and their key, be."""
        named = (self.given.lens or ())[: most_lenses(self.given)]
        columns = [column for name in named if (column := self._column_of(name))]
        return [name for name in columns if not np.isfinite(self.table.column_values(name)).all()]

    @cached_property
    def _preparation(self) -> Choices:
        def choose() -> Choices:
            return Choices.of(choose_preparation(self.table, self.given), self.given)

        if self.stages.cache is None:
            return choose()
        return self.stages.hold("preparation", preparation_key(self.table, self.given), choose)

    @cached_property
    def _steps(self) -> Key:
        """The transform, the variable columns, the window and its metric, as they are applied."""
        chosen = self._preparation.values
        metric = {"metric": chosen["metric"]} if "metric" in chosen else {}
        return steps_in_use(self.given.updated(chosen)) | metric

    @cached_property
    def _columns(self) -> tuple[Points, Record]:
        """The points before any reduction, and the settings that were chosen for them."""

        def build() -> tuple[Points, Record]:
            settings = self.given.updated(self._steps)
            points = build_points(self.table, settings, self._required)
            columns = compact_names(self.table, points.columns)
            metric = self.given.metric or points.metric.name
            return points, {"columns": columns, "scale": points.scale, "metric": metric}

        if self.stages.cache is None:
            return build()
        key = self._space_key(self.given) | {"reduce": 0}
        space = self.stages.hold("points", key, build)
        # The page's next request spells the choices out, and should find the same points.
        return self.stages.hold("points", key | space[1], lambda: space)

    @cached_property
    def _components(self) -> Choices:
        return Choices.of(choose_components(lambda: self._columns[0], self.given), self.given)

    @cached_property
    def _space(self) -> tuple[Points, Record]:
        (points, chosen), given = self._columns, self.given
        chosen = chosen | {"reduce": given.reduce or 0} | self._components.values
        if not (count := chosen["reduce"]) and points.sparse is None:
            return points, chosen
        key = self._space_key(given) | chosen
        if not count:
            return self.stages.hold("dense points", key, points.dense), chosen
        return self.stages.hold("points", key, lambda: reduced_points(points, count)), chosen

    @cached_property
    def _kind(self) -> Choices:
        if not is_open(self.given):
            return NOTHING_CHOSEN
        return self.stages.get(
            "kind",
            lambda: self._space_key(self.given) | _pick(self.given, ("seed", "keep_noise")),
            lambda: Choices.of(choose_kind(self.points, self.given), self.given),
            asdict,
            lambda record: Choices(**record),
        )

    @cached_property
    def _of_one_kind(self) -> Settings:
        """`given`, with the cover and the clusterer settled."""
        settings = self.given.updated(self._kind.values)
        usual = {"cover": DEFAULT_COVER, "clusterer": cover_of(settings).usual_clusterer}
        left_out = {name: value for name, value in usual.items() if getattr(settings, name) is None}
        return settings.updated(left_out)

    @cached_property
    def _prepared(self) -> Settings:
        """`given` with the space and the lens settled, and one value for each lens."""
        lens = self.given.lens or DEFAULT_LENS
        repeated = {
            name: values * len(lens)
            for name in ONE_FOR_EACH_LENS
            if len(values := getattr(self.given, name) or ()) == 1
        }
        settled = self._of_one_kind
        # An address that named a lens beside patches would seem to slice along it.
        is_patched = self.method.has_cells and not self.lens_names
        named = {"lens": settled.lens if is_patched else lens}
        space = self._preparation.values | self._space[1]
        return settled.updated(named | space | repeated)

    @cached_property
    def _choices(self) -> Choices:
        if self.is_exact or not needs_choosing(self._prepared):
            return NOTHING_CHOSEN
        # Leaving small nodes out must not change the nodes that stay.
        whole = self._prepared.updated({"min_size": 1})
        return self.stages.get(
            "choices",
            lambda: self._method_key(self._prepared),
            lambda: choose_settings(self.points, self.lens, whole),
            asdict,
            lambda record: Choices(**record),
        )

    def _space_key(self, settings: Settings) -> Key:
        space = _pick(settings, SpaceSettings.model_fields)
        return space | self._steps | {"required": self._required}

    def _lens_key(self, name: str) -> Key:
        computed = name not in self.arrays and self._column_of(name) is None
        own = _pick(self.given, LENSES[name].settings) if computed else {}
        return self.points_key | {"lens": name} | own

    def _method_key(self, settings: Settings) -> Key:
        names = (name for name in self.method.settings if name not in OF_NERVES)
        own = _pick(settings, ("method", "seed", *names))
        return self.points_key | own | {"lens": [self._lens_key(name) for name in self.lens_names]}


def _pick(settings: Settings, names: Iterable[str]) -> Key:
    return {name: getattr(settings, name) for name in names}
