"""The stages from a graph to its picture, on top of those that lead to the graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.stages import Key, Pin, pack_array
from mapperlab.core.base.settings import DEFAULT_LENS
from mapperlab.core.data.table import Column, Table
from mapperlab.core.output.colours import SIZE, Colouring, colour_by_rows, colour_by_size
from mapperlab.core.output.layout.place import Layout, lay_out
from mapperlab.core.output.layout.projection import Projection, project
from mapperlab.core.topology.lenses.registry import LENSES


@dataclass(frozen=True, eq=False)
class Pipeline(GraphPipeline):
    """Every stage. `colours` is a table of one column, if the colour was passed as values."""

    colours: Table | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or approximated on the way."""
        return self.notes_on((*self.lens_names, self._colour_name))

    def redrawn(self, changes: Mapping[str, Any], colours: Table | None) -> Self:
        """Under other picture settings. The stages up to the graph are kept, not computed again."""
        other = replace(self, given=self.given.replace(**changes), colours=colours)
        kept = {
            name: getattr(self, name)
            for name in ("_space", "_kind", "_lenses", "_choices", "points")
        }
        vars(other).update(kept)
        vars(other)["graph"] = replace(self.graph, settings=other.settings)
        return other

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
        if self.colours:
            column, values = self.colours.columns[0], self.colours.values[:, 0]
            return colour_by_rows(self.graph, column, values, aggregate)
        if name == SIZE:
            return colour_by_size(self.graph)
        if (own := self._column_of(name)) is not None:
            values = self.table.column_values(own)
            return colour_by_rows(self.graph, self.table.column(own), values, aggregate)
        title = LENSES[name].title if name in LENSES else name
        values = self.lens_values(name)
        return colour_by_rows(self.graph, Column(title, "number"), values, aggregate)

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
