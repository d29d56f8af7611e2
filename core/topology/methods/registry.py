"""Every method by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mapperlab.core.base.arrays import Floats, Indices
from mapperlab.core.base.registry import Registry, deferred
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.topology.clusters.registry import CLUSTERERS, clusterer_of
from mapperlab.core.topology.covers.registry import COVERS, cover_of

if TYPE_CHECKING:
    from mapperlab.core.geometry.points.model import Points
    from mapperlab.core.topology.graph import Graph


@dataclass(frozen=True)
class Method:
    """`build` takes the points, a column of values for each lens, the settings and a mesh or None.

    `settings` are those that it reads, apart from the points' and the lenses'. `origin` says what
    `Graph.origins` holds. `caption` says what the nodes are, and `to_simplify` how to get fewer.
    """

    title: str
    about: str
    build: Callable[..., Any]
    settings: tuple[str, ...]
    most_lenses: int
    origin: str
    caption: str
    to_simplify: str
    # Each node is a vertex of a complex, and lies at its landmark instead of its rows' centre.
    nodes_are_vertices: bool = False
    # On a mesh it is exact, and has no scale to choose or to perturb.
    traces_mesh: bool = False
    # Set if no branch comes about by chance: the edges that even the shortest one has.
    shortest_branch: int | None = None

    @property
    def has_cells(self) -> bool:
        """Whether it covers the points with cells, and clusters each cell."""
        return "cover" in self.settings

    @property
    def is_nerve(self) -> bool:
        """Whether nodes overlap, and an edge stands for the rows that two of them share."""
        return "min_weight" in self.settings

    @property
    def idle_settings(self) -> set[str]:
        """Those that only other methods read. Lenses and the cloud read `neighbors` too."""
        return set(METHOD_SETTINGS) - {"neighbors", *self.settings}

    @property
    def nodes_are_balls(self) -> bool:
        return self.is_nerve and "ball_radius" in self.settings


def _of_all(*registries: Registry[Any]) -> tuple[str, ...]:
    entries = (entry for registry in registries for entry in registry.values())
    return tuple(dict.fromkeys(name for entry in entries for name in entry.settings))


_OF_CELLS = _of_all(COVERS, CLUSTERERS)
OF_NERVES = ("min_weight", "merge")

METHODS = Registry(
    "method",
    {
        "mapper": Method(
            "Mapper",
            "Covers the rows with overlapping slices or patches, and clusters each.",
            deferred(__package__, "mapper:mapper_graph"),
            ("cover", "clusterer", *_OF_CELLS, *OF_NERVES),
            most_lenses=2,
            origin="cell",
            caption="Nodes are clusters, joined where they share rows",
            to_simplify="Use fewer intervals, less overlap or a larger radius.",
        ),
        "ball": Method(
            "Ball",
            "Covers the rows with balls of one size. Needs no lens.",
            deferred(__package__, "ball:ball_graph"),
            ("ball_radius", "landmarks", *OF_NERVES),
            most_lenses=0,
            origin="landmark",
            caption="Nodes are balls, joined where they share rows",
            to_simplify="Use a larger ball radius or fewer landmarks.",
        ),
        "rips": Method(
            "Rips",
            "Links nearby rows, and fills in the triangles between them.",
            deferred(__package__, "rips:rips_graph"),
            ("ball_radius", "landmarks", "max_dim"),
            most_lenses=0,
            origin="landmark",
            caption="Nodes are landmarks, joined when closer than the radius",
            to_simplify="Use a smaller radius or fewer landmarks.",
            nodes_are_vertices=True,
        ),
        "reeb": Method(
            "Reeb",
            "Traces where the rows split and rejoin as the lens rises.",
            deferred(__package__, "reeb:reeb_graph"),
            ("ball_radius", "landmarks"),
            most_lenses=1,
            origin="critical_row",
            caption="Nodes are the turning points of the lens, and the arcs between them",
            to_simplify="Use a larger radius or a smoother lens.",
            traces_mesh=True,
            shortest_branch=2,  # An arc, and its tip.
        ),
    },
)
METHOD_SETTINGS = _of_all(METHODS)
_without_small_nodes: Callable[["Graph"], "Graph"] = deferred(
    "mapperlab.core.topology", "small_nodes:without_small_nodes"
)


def method_of(settings: GraphSettings) -> Method:
    return METHODS[settings.method]


def most_lenses(settings: GraphSettings) -> int:
    method = method_of(settings)
    return 0 if method.has_cells and not cover_of(settings).slices_lens else method.most_lenses


def slices_lens(settings: GraphSettings) -> bool:
    return method_of(settings).has_cells and cover_of(settings).slices_lens


def uses_links(settings: GraphSettings) -> bool:
    """Whether the cover or the clusterer rests on the neighbour graph."""
    return "neighbors" in settings_in_use(settings)


def settings_in_use(settings: GraphSettings) -> tuple[str, ...]:
    """The method's settings, without those of the covers and clusterers that are not chosen."""
    chosen = (*cover_of(settings).settings, *clusterer_of(settings).settings)
    return tuple(
        name for name in method_of(settings).settings if name in chosen or name not in _OF_CELLS
    )


def radius_setting(settings: GraphSettings) -> str | None:
    """The name of the radius that shapes this graph, if one does."""
    return next((name for name in settings_in_use(settings) if name.endswith("radius")), None)


def build_graph(
    points: "Points", lens: Floats, settings: GraphSettings, mesh: Indices | None = None
) -> "Graph":
    """`settings` leave nothing open. `lens` has no columns where the method uses none."""
    graph: Graph = method_of(settings).build(points, lens, settings, mesh)
    return _without_small_nodes(graph) if settings.min_size > 1 else graph
