"""The stages from a graph to its picture, on top of those that lead to the graph."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from mapperlab.core.analysis.defaults.choose import Choices
from mapperlab.core.analysis.defaults.first_graph import is_open
from mapperlab.core.analysis.defaults.reasons import Found
from mapperlab.core.analysis.dropped import uneven_losses
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.rowsets import rows_of_nodes
from mapperlab.core.analysis.stages import Key, Pin, pack_array
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.settings import DEFAULT_LENS, Settings
from mapperlab.core.base.wording import counted
from mapperlab.core.data.table import Column, Table
from mapperlab.core.geometry.neighbour_graph import neighbour_graph
from mapperlab.core.geometry.points.classes import class_columns
from mapperlab.core.output.colours import (
    FEATURES,
    GROUPS,
    OWN_COLOURS,
    SIZE,
    Colouring,
    colour_by_groups,
    colour_by_rows,
    colour_by_size,
)
from mapperlab.core.output.first_picture import choose_colour, choose_embedding
from mapperlab.core.output.layout.neighbour_embedding import Embedding, embed
from mapperlab.core.output.layout.place import Layout, lay_out
from mapperlab.core.output.layout.projection import Projection, project
from mapperlab.core.output.supported import supported_nodes
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.lenses.registry import LENSES


@dataclass(frozen=True, eq=False)
class Pipeline(GraphPipeline):
    """Every stage. `colours` is a table of one column, if the colour was passed as values.

    `groups` are the saved groups' rows. `features` are the nodes of those that beat noise, if the
    test has been run; otherwise it is run when the picture needs them.
    """

    colours: Table | None = None
    groups: Mapping[str, Mask] = field(default_factory=dict)
    features: Mapping[str, Indices] | None = None

    @cached_property
    def settings(self) -> Settings:
        return super().settings.updated(self._first_picture.values)

    @property
    def reasons(self) -> dict[str, str]:
        return super().reasons | self._first_picture.reasons

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed, approximated or lost on the way."""
        notes = self.notes_on((*self.lens_names, self.colour_name))
        if not self.losses:
            return notes
        dropped = counted(len(self.graph.dropped), "row")
        return *notes, f"These settings drop {dropped}, including {self.losses}."

    @cached_property
    def losses(self) -> str:
        """The categories of which the graph drops much, in words; empty if there are none."""
        return self.stages.hold(
            "losses",
            self.graph_key,
            lambda: uneven_losses(self.table, self.points.columns, self.graph.dropped),
        )

    def redrawn(self, changes: Mapping[str, Any], colours: Table | None) -> Self:
        """Under other picture settings. The stages up to the graph are kept, not computed again."""
        other = replace(self, given=self.given.replace(**changes), colours=colours)
        kept = {
            name: getattr(self, name)
            for name in ("_preparation", "_space", "_kind", "_lenses", "_choices", "points")
        }
        vars(other).update(kept)
        vars(other)["graph"] = replace(self.graph, settings=other.settings)
        return other

    def with_groups(self, groups: Mapping[str, Mask]) -> Self:
        return self if groups is self.groups or not groups else self._repainted(groups=groups)

    def with_features(self, features: Mapping[str, Indices] | None) -> Self:
        return self._repainted(features=features)

    def _repainted(self, **changes: Any) -> Self:
        """Keeps every stage that has been computed but the colours."""
        other = replace(self)
        vars(other).update(vars(self) | changes)
        vars(other).pop("colouring", None)
        return other

    @property
    def supported_features(self) -> Mapping[str, Indices]:
        return self._tested_features if self.features is None else self.features

    @cached_property
    def _tested_features(self) -> dict[str, Indices]:
        return self.stages.hold("supported", self.graph_key, lambda: supported_nodes(self))

    @property
    def _colouring_groups(self) -> Mapping[str, Mask]:
        if self.colour_name == GROUPS:
            return self.groups
        features = self.supported_features.items()
        return {name: rows_of_nodes(self.graph, nodes.tolist()) for name, nodes in features}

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
    def embedding(self) -> Embedding:
        def place() -> Embedding:
            links = neighbour_graph(self.points, self.settings)
            return embed(links, self.projection.coordinates, self.given.seed)

        return self.stages.get(
            "embedding",
            lambda: self.embedding_key,
            place,
            Embedding._asdict,
            lambda record: Embedding(**record),
        )

    @cached_property
    def layout(self) -> Layout:
        def place() -> Layout:
            lens = self.lens_values(self.first_lens) if self.given.layout == "lens" else None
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
        return self.colouring_of(self.graph)

    def colouring_of(self, graph: Graph) -> Colouring:
        """Any graph of this table, in this pipeline's colour."""
        name, aggregate = self.colour_name, self.given.aggregate
        if self.colours:
            column, values = self.colours.columns[0], self.colours.values[:, 0]
            return colour_by_rows(graph, column, values, aggregate)
        if name == SIZE:
            return colour_by_size(graph)
        if name in (GROUPS, FEATURES):
            return colour_by_groups(graph, OWN_COLOURS[name], self._colouring_groups)
        column, own = self.lens_as_column(name), self._column_of(name)
        if own is None:
            return colour_by_rows(graph, column, self.lens_values(name), aggregate)
        if self.settings.pies and self.is_coloured_by_codes:
            column = replace(column, kind="category")
        colouring = colour_by_rows(graph, column, self.table.column_values(own), aggregate)
        if own not in self.points.transformed:
            return colouring
        return replace(colouring, subtitle=f"{colouring.subtitle}, untransformed")

    def lens_as_column(self, name: str) -> Column:
        """The table's column that is this lens, or else one of numbers under the lens's title."""
        if (own := self._column_of(name)) is not None:
            return self.table.column(own)
        return Column(LENSES[name].title if name in LENSES else name, "number")

    @cached_property
    def is_coloured_by_codes(self) -> bool:
        """Whether the colour is a column of whole numbers that stand for classes."""
        own = None if self.colour_name in OWN_COLOURS else self._column_of(self.colour_name)
        if own is None or self.table.column(own).kind != "number":
            return False
        classes = self.stages.hold(
            "classes", self.points_key, lambda: class_columns(self.table, self.points.columns)
        )
        return bool(classes[self.table.position(own)])

    @property
    def is_embedded(self) -> bool:
        """Whether the cloud is the neighbour embedding. Axes that were named come first."""
        return bool(self.settings.embedding and not self.given.axes)

    def pins(self) -> list[Pin]:
        """What a shared view stores, so that a later engine shows the same picture."""
        colour = self.colour_name
        computed = [colour] if colour not in OWN_COLOURS and self._column_of(colour) is None else []
        lenses = [
            Pin("lens", self._lens_key(name), pack_array(self.lens_values(name)))
            for name in dict.fromkeys([*self.lens_names, *computed])
        ]
        cloud = [self.embedding._asdict()] if self.is_embedded else []
        return [
            *lenses,
            Pin("graph", self.graph_key, self.graph.to_record()),
            Pin("loops", self.graph_key, pack_array(self._loops_and_growth)),
            Pin("layout", self.layout_key, self.layout._asdict()),
            *(Pin("embedding", self.embedding_key, record) for record in cloud),
        ]

    @property
    def embedding_key(self) -> Key:
        return self.points_key | {"neighbors": self.settings.neighbors, "seed": self.given.seed}

    @cached_property
    def layout_key(self) -> Key:
        axis = self._lens_key(self.first_lens) if self.given.layout == "lens" else None
        return self.graph_key | {"axis": axis}

    @property
    def colours_key(self) -> Key:
        """What the rows' colours depend on; the nodes' depend on the graph too."""
        name = self.colour_name
        if name in (GROUPS, FEATURES):
            return {"groups": zlib.crc32(np.asarray(self.colouring.row_values).tobytes())}
        if name == SIZE or self.given.aggregate == "std":
            return {}
        if self._column_of(name):
            return {"column": name, "pies": self.colouring.shares is not None}
        return self._lens_key(name)

    @cached_property
    def _first_picture(self) -> Choices:
        """Only where the kind of graph is left open: a spelled-out address keeps its picture."""
        given = self.given
        if not is_open(given):
            return Choices()
        found: Found = {}
        if not (given.color or self.colours):
            found |= choose_colour(self.table, self.points.columns)
        if given.labels:
            found.pop("labels", None)
        if given.aggregate != "mean":
            found.pop("pies", None)
        if not (self.lens_names or given.axes) and given.embedding is None:
            found |= choose_embedding(self.points)
        return Choices.of(found, given)

    @property
    def colour_name(self) -> str:
        return self.given.color or self._first_picture.values.get("color") or self.first_lens

    @property
    def first_lens(self) -> str:
        return (self.given.lens or DEFAULT_LENS)[0]
