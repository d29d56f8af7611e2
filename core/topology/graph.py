"""The one result of all four methods."""

from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from itertools import starmap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Counts, Indices
from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.groups import Groups
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.records import Record
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.base.wording import counted
from mapperlab.core.topology.simplicial.forest import SpanningForest, spanning_forest
from mapperlab.core.topology.simplicial.homology import Homology, first_homology
from mapperlab.core.topology.simplicial.overlaps import find_overlaps
from mapperlab.core.topology.simplicial.rank import MOST_WORK, rank_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STORED = ("edges", "weights", "origins", "fates")


class Fate(IntEnum):
    """What became of a row."""

    IN_A_NODE = 0
    MISSING_VALUE = 1
    NOISE = 2
    OUTSIDE_THE_COVER = 3
    IN_NO_BALL = 4
    NO_DISTANCE = 5
    NO_COUNTS = 6
    NO_WINDOW = 7
    BLANK_IN_WINDOW = 8
    ONLY_IN_SMALL_NODES = 9


DROPPED_BECAUSE = {fate: fate.name.lower().replace("_", " ") for fate in Fate if fate}


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes are sets of table rows. `edges` is (m, 2), the lower node first, in ascending order.

    `origins` is each node's cell (Mapper), landmark row (Ball Mapper, Vietoris–Rips) or, in a
    Reeb graph, the row of a critical point and -1 for an arc.
    `fates` has one entry for each row of the table.
    `cliques` is None in a nerve, where three nodes that share a row span a triangle. Otherwise it
    lists the filled cliques: all those of three nodes, of four, and so on as far as it goes.
    """

    memberships: Groups
    edges: Indices
    weights: Counts
    origins: Indices
    fates: NDArray[np.uint8]
    settings: GraphSettings
    cliques: tuple[Indices, ...] | None = None

    @property
    def node_count(self) -> int:
        return self.memberships.group_count

    @property
    def row_count(self) -> int:
        return len(self.fates)

    @cached_property
    def nodes(self) -> list[Indices]:
        return self.memberships.split()

    @cached_property
    def membership(self) -> "csr_array":
        """A SciPy sparse array of rows by nodes, with 1 where the node holds the row."""
        return self.memberships.matrix(self.row_count).T.tocsr()

    @cached_property
    def dropped(self) -> Indices:
        return np.flatnonzero(self.fates).astype(np.int32)

    @property
    def simplices(self) -> list[Indices]:
        """Entry `d` holds node numbers, (count, d + 1). Only Vietoris–Rips goes beyond edges."""
        vertices = np.arange(self.node_count, dtype=np.int32)[:, None]
        return [vertices, self.edges, *(self.cliques or ())]

    @cached_property
    def forest(self) -> SpanningForest:
        return spanning_forest(self.node_count, self.edges)

    @property
    def components(self) -> int:
        return self.forest.tree_count

    @cached_property
    def component_of(self) -> Indices:
        """The component of each node. Component 0 holds the most rows."""
        tree = self.forest.tree
        if self.components < 2:
            return tree
        keys = np.repeat(tree.astype(np.int64) << 32, self.memberships.sizes)
        keys |= self.memberships.members
        keys.sort()
        rows = np.bincount(keys[np.diff(keys, prepend=-1) > 0] >> 32, minlength=self.components)
        ranks: Indices = np.argsort(-rows, kind="stable").argsort().astype(np.int32)
        return ranks[tree]

    @cached_property
    def homology(self) -> Homology:
        if self.cliques is None:
            filled = find_overlaps([self.memberships], self.row_count, fewest=3).simplices
            return first_homology(self.edges, self.forest, filled)
        return first_homology(self.edges, self.forest, None if self.cliques else Groups.of([]))

    @cached_property
    def loops(self) -> int:
        """The first Betti number of the complex, modulo 2: a filled triangle is no loop."""
        return self._count_loops(MOST_WORK)

    def _count_loops(self, most_work: int) -> int:
        if len(self.edges) == self.node_count - self.components:
            return 0
        _, class_count, relations = self.homology
        return class_count - rank_of(relations, class_count, most_work)

    def to_networkx(self) -> Any:
        """A `networkx.Graph` whose nodes have `rows` and `size`, and whose edges have `weight`."""
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(
            (number, {"rows": rows.tolist(), "size": len(rows)})
            for number, rows in enumerate(self.nodes)
        )
        graph.add_weighted_edges_from(np.column_stack([self.edges, self.weights]).tolist())
        return graph

    def to_record(self) -> Record:
        return {
            **self.memberships._asdict(),
            **{name: getattr(self, name) for name in _STORED},
            **{f"cliques{at}": each for at, each in enumerate(self.cliques or ())},
            "clique_levels": None if self.cliques is None else len(self.cliques),
        }

    @classmethod
    def from_record(cls, record: Record, settings: GraphSettings) -> "Graph":
        levels = record["clique_levels"]
        cliques = None if levels is None else tuple(record[f"cliques{at}"] for at in range(levels))
        return cls(
            Groups(record["offsets"], record["members"]),
            **{name: record[name] for name in _STORED},
            settings=settings,
            cliques=cliques,
        )

    def describe(self, loops: int | None) -> str:
        """The graph in one line, with the count of loops that is to be reported, if it is known."""
        kept = self.row_count - len(self.dropped)
        counts = (
            (self.node_count, "node"),
            (len(self.edges), "edge"),
            (self.components, "component"),
        )
        return " · ".join(
            [
                *starmap(counted, counts),
                "loops not counted" if loops is None else counted(loops, "loop"),
                f"{kept:,} of {counted(self.row_count, 'row')}",
            ]
        )

    def __repr__(self) -> str:
        """Printing must be quick, so it leaves out a count of loops that would not be."""
        with suppress(LimitError):
            if "loops" not in vars(self):
                vars(self)["loops"] = self._count_loops(MOST_WORK // 10)
        return f"<Graph: {self.describe(vars(self).get('loops'))}>"
