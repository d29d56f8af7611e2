"""The stages from a table to a picture, each computed when first needed and cached by itself."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mapperlab.core.arrays import Floats
from mapperlab.core.colours import SIZE, Colouring, colour_by_rows, colour_by_size
from mapperlab.core.defaults.choose import Choices, choose_settings, needs_choosing
from mapperlab.core.errors import SettingError
from mapperlab.core.graph import Graph
from mapperlab.core.layout.place import Layout, lay_out
from mapperlab.core.layout.projection import Projection, project
from mapperlab.core.lenses.registry import LENSES, compute_lens, lens_column, lens_notes
from mapperlab.core.methods.build import build_graph
from mapperlab.core.nerve.lasting import growth_note, loops_and_growth
from mapperlab.core.points.build import build_points
from mapperlab.core.points.model import Points
from mapperlab.core.records import Record
from mapperlab.core.settings import (
    DEFAULT_LENS,
    METHOD_SETTINGS,
    MOST_LENSES,
    ONE_FOR_EACH_LENS,
    Settings,
)
from mapperlab.core.stages import Key, Pin, Stages, pack_array
from mapperlab.core.table.model import Column, Table
from mapperlab.core.table.names import compact_names
from mapperlab.core.wording import graph_summary

_SPACE_SETTINGS = ("columns", "scale", "missing", "metric")


@dataclass(frozen=True, eq=False)
class Pipeline:
    """One table under one set of settings, `given` as the user gave them.

    `arrays` holds the lenses that were passed as values, by the names that `given.lens` uses.
    `index` is the pandas index of the table's rows, if they came with one.
    """

    table: Table
    given: Settings
    stages: Stages = field(default_factory=Stages)
    arrays: Mapping[str, Floats] = field(default_factory=dict)
    index: Any = None

    @cached_property
    def lens_names(self) -> tuple[str, ...]:
        """The lenses that shape the graph: one for Reeb, none for Ball Mapper and Rips."""
        return (self.given.lens or DEFAULT_LENS)[: MOST_LENSES[self.given.method]]

    @cached_property
    def points(self) -> Points:
        points = self._space[0]
        for values in self.arrays.values():
            usable = np.isfinite(values if len(values) == len(points) else values[points.rows])
            if not usable.any():
                raise SettingError("The lens has no finite value in any usable row.")
            if not usable.all():
                points = points.subset(np.flatnonzero(usable).astype(np.int32))
        return points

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
        return self._choices.reasons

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
        """The loops worth reporting: for Ball Mapper, without its small chance holes."""
        return int(self._loops_and_growth[0])

    @property
    def summary(self) -> str:
        """The line that the page shows under the graph."""
        return graph_summary(self.graph, self.loops)

    @cached_property
    def _loops_and_growth(self) -> Floats:
        return self.stages.array(
            "loops",
            lambda: self.graph_key,
            lambda: np.array(loops_and_growth(self.points, self.graph)),
        )

    @cached_property
    def projection(self) -> Projection:
        return self.stages.get(
            "projection",
            lambda: self.points_key,
            lambda: project(self.points),
            lambda projection: vars(projection),
            lambda record: Projection(**record),
        )

    @cached_property
    def layout(self) -> Layout:
        def place() -> Layout:
            lens = self.lens_values(self._first_lens) if self.given.layout == "lens" else None
            return lay_out(self.graph, self.by_row(self.projection.coordinates)[:, :2], lens)

        return self.stages.get(
            "layout",
            lambda: self.layout_key,
            place,
            Layout._asdict,
            lambda record: Layout(**record),
        )

    @cached_property
    def colouring(self) -> Colouring:
        name, aggregate = self._colour_name, self.given.aggregate
        if name == SIZE:
            return colour_by_size(self.graph)
        if (column := self._column_of(name)) is not None:
            values = self.table.column_values(column)
            return colour_by_rows(self.graph, self.table.column(column), values, aggregate)
        title = LENSES[name].title if name in LENSES else name
        values = self.lens_values(name)
        return colour_by_rows(self.graph, Column(title, "number"), values, aggregate)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or approximated on the way."""
        shown = dict.fromkeys((*self.lens_names, self._colour_name))
        computed = [name for name in shown if name not in self.arrays]
        of_lenses = (
            note for name in computed for note in lens_notes(name, self.points, self.given)
        )
        growth = self._loops_and_growth[1:] if self.given.method == "ball" else ()
        return (*self.table.notes, *self.points.notes, *of_lenses, *map(growth_note, growth))

    def pins(self) -> list[Pin]:
        """What a shared view stores, so that a later engine shows the same picture."""
        colour = self._colour_name
        computed = [colour] if colour != SIZE and self._column_of(colour) is None else []
        lenses = [
            Pin("lens", self._lens_key(name), pack_array(self.lens_values(name)))
            for name in dict.fromkeys([*self.lens_names, *computed])
        ]
        return [
            *lenses,
            Pin("graph", self.graph_key, self.graph.to_record()),
            Pin("loops", self.graph_key, pack_array(self._loops_and_growth)),
            Pin("layout", self.layout_key, self.layout._asdict()),
        ]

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
        return self._method_key(self.settings) | _pick(self.given, ("min_weight", "merge"))

    @cached_property
    def layout_key(self) -> Key:
        axis = self._lens_key(self._first_lens) if self.given.layout == "lens" else None
        return self.graph_key | {"axis": axis}

    @property
    def colours_key(self) -> Key:
        """What the rows' colours depend on; the nodes' depend on the graph too."""
        name = self._colour_name
        if name == SIZE or self.given.aggregate == "std":
            return {}
        return {"column": name} if self._column_of(name) else self._lens_key(name)

    @property
    def _colour_name(self) -> str:
        return self.given.color or self._first_lens

    @property
    def _first_lens(self) -> str:
        return (self.given.lens or DEFAULT_LENS)[0]

    def _column_of(self, name: str) -> str | None:
        return None if name in self.arrays else lens_column(self.table, name)

    @cached_property
    def _required(self) -> list[str]:
        """The lens columns that cost rows. A complete one leaves the points, and their key, be."""
        columns = [column for name in self.lens_names if (column := self._column_of(name))]
        return [name for name in columns if not np.isfinite(self.table.column_values(name)).all()]

    @cached_property
    def _space(self) -> tuple[Points, Record]:
        """The points, and the settings that were chosen for them."""

        def build() -> tuple[Points, Record]:
            points = build_points(self.table, self.given, self._required)
            columns = compact_names(self.table, points.columns)
            return points, {"columns": columns, "scale": points.scale, "metric": points.metric}

        key = self._space_key(self.given)
        space = self.stages.hold("points", key, build)
        # The page's next request spells the choices out, and should find the same points.
        return self.stages.hold("points", key | space[1], lambda: space)

    @cached_property
    def _prepared(self) -> Settings:
        """`given` with the space and the lens settled, and one value for each lens."""
        lens = self.given.lens or DEFAULT_LENS
        repeated = {
            name: values * len(lens)
            for name in ONE_FOR_EACH_LENS
            if len(values := getattr(self.given, name) or ()) == 1
        }
        return self.given.model_copy(update={"lens": lens, **self._space[1], **repeated})

    @cached_property
    def _choices(self) -> Choices:
        if not needs_choosing(self._prepared, self.table.mesh):
            return Choices()
        return self.stages.get(
            "choices",
            lambda: self._method_key(self._prepared),
            lambda: choose_settings(self.points, self.lens, self._prepared, self.table.mesh),
            asdict,
            lambda record: Choices(**record),
        )

    def _space_key(self, settings: Settings) -> Key:
        return _pick(settings, _SPACE_SETTINGS) | {"required": self._required}

    def _lens_key(self, name: str) -> Key:
        computed = self._column_of(name) is None
        own = _pick(self.given, LENSES[name].settings) if computed else {}
        return self.points_key | {"lens": name} | own

    def _method_key(self, settings: Settings) -> Key:
        own = _pick(settings, ("method", "seed", *METHOD_SETTINGS[settings.method]))
        return self.points_key | own | {"lens": [self._lens_key(name) for name in self.lens_names]}


def _pick(settings: Settings, names: tuple[str, ...]) -> Key:
    return {name: getattr(settings, name) for name in names}
