"""How each library is asked for a graph. Each imports only itself, in its own environment.

A contender takes the points, the lens and our settings, and returns a function to be timed and
one that reads its result as nodes and edges. Peers run with their defaults.
"""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import product
from typing import Any, NamedTuple

import numpy as np

Shape = tuple[list[Any], Iterable[Any] | None]
Prepared = tuple[Callable[[], Any], Callable[[Any], Shape]]
Settings = dict[str, Any]


class Contender(NamedTuple):
    """`cover` is the one of ours that it uses. `packages` are installed for it."""

    prepare: Callable[[Any, Any, Settings], Prepared]
    cover: str = "uniform"
    packages: tuple[str, ...] = ()


def _dbscan(settings: Settings) -> Any:
    return import_module("sklearn.cluster").DBSCAN(
        settings["radius"],
        min_samples=settings["min_samples"],
        metric=settings.get("metric", "euclidean"),
    )


def _mapperlab(points: Any, lens: Any, settings: Settings) -> Prepared:
    ml = import_module("mapperlab")
    call = partial(ml.mapper, points, lens) if lens.size else partial(ml.ball_mapper, points)
    return partial(call, **settings), lambda graph: (graph.nodes, graph.edges)


def _kepler(points: Any, lens: Any, settings: Settings) -> Prepared:
    kmapper = import_module("kmapper")

    def run() -> Any:
        cover = kmapper.Cover(settings["intervals"], settings["overlap"])
        return kmapper.KeplerMapper().map(lens, points, cover=cover, clusterer=_dbscan(settings))

    def read(graph: Any) -> Shape:
        number = {name: place for place, name in enumerate(graph["nodes"])}
        links = [(number[a], number[b]) for a, others in graph["links"].items() for b in others]
        return list(graph["nodes"].values()), links

    return run, read


def _giotto(points: Any, lens: Any, settings: Settings) -> Prepared:
    mapper = import_module("gtda.mapper")
    single = settings.get("clusterer") == "single"

    def run() -> Any:
        return mapper.make_mapper_pipeline(
            filter_func=import_module("sklearn.preprocessing").FunctionTransformer(lambda _: lens),
            cover=mapper.CubicalCover("uniform", settings["intervals"], settings["overlap"]),
            clusterer=mapper.FirstHistogramGap() if single else _dbscan(settings),
        ).fit_transform(points)

    def read(graph: Any) -> Shape:
        # It draws each cell's noise as a node.
        graph = graph.induced_subgraph(graph.vs.select(partial_cluster_label_ge=0))
        return graph.vs["node_elements"], graph.get_edgelist()

    return run, read


def _tda_mapper(points: Any, lens: Any, settings: Settings) -> Prepared:
    def run() -> Any:
        cover = import_module("tdamapper.cover").CubicalCover(
            settings["intervals"], settings["overlap"], algorithm="standard"
        )
        return import_module("tdamapper.core").mapper_graph(points, lens, cover, _dbscan(settings))

    def read(graph: Any) -> Shape:
        number = {node: place for place, node in enumerate(graph)}
        nodes = [graph.nodes[node]["ids"] for node in graph]
        return nodes, [(number[a], number[b]) for a, b in graph.edges]

    return run, read


def _zen(points: Any, lens: Any, settings: Settings) -> Prepared:
    zen = import_module("zen_mapper")
    cover = zen.Width_Balanced_Cover(settings["intervals"], settings["overlap"])
    run = partial(zen.mapper, points, lens, cover, zen.sk_learn(_dbscan(settings)), dim=1)
    return run, lambda result: (result.nodes, result.nerve[1])


def _on_each_cell(
    label: Callable[[Any, Settings], Any], points: Any, lens: Any, settings: Settings
) -> Prepared:
    """A clusterer alone under the uniform cover. It is spared the nerve."""
    count, overlap = settings["intervals"], settings["overlap"]

    def slices(values: Any) -> list[Any]:
        width = np.ptp(values) / (count - (count - 1) * overlap)
        starts = values.min() + width * (1 - overlap) * np.arange(count)
        ends = [*(starts + width)[:-1], np.inf]
        return [(a <= values) & (values <= b) for a, b in zip(starts, ends, strict=True)]

    def run() -> Any:
        masks = product(*map(slices, lens.T))
        cells = (np.flatnonzero(np.logical_and.reduce(each)) for each in masks)
        return [(cell, label(points[cell], settings)) for cell in cells if len(cell)]

    def read(cells: Any) -> Shape:
        return [c[found == k] for c, found in cells for k in np.unique(found[found >= 0])], None

    return run, read


def _dbscan_package(values: Any, settings: Settings) -> Any:
    return import_module("dbscan").DBSCAN(values, settings["radius"], settings["min_samples"])[0]


def _scipy_single(values: Any, _: Settings) -> Any:
    """SciPy's dendrogram, cut by our rule."""
    hierarchy = import_module("scipy.cluster.hierarchy")
    whole = np.zeros(len(values), int)
    if len(values) < 3:
        return whole
    distances = import_module("scipy.spatial.distance").pdist(values)
    tree = hierarchy.linkage(distances, "single")
    heights = tree[tree[:, 2] > 0, 2]
    counts, ends = np.histogram([*heights, distances.max()], 10)
    gaps = ends[:-1][(counts == 0) & (ends[:-1] >= np.median(heights))]
    return hierarchy.fcluster(tree, gaps[0], "distance") if len(gaps) else whole


def _fast_ballmapper(method: str, points: Any, _: Any, settings: Settings) -> Prepared:
    library = import_module("fast_ballmapper")

    def run() -> Any:
        balls = library.compute_landmarks(points, settings["radius"], method)[1]
        return balls, library.build_mapper(balls)

    return run, lambda result: (result[0], result[1].edges)


_SKLEARN = "scikit-learn"
_BALLS = ("fast-ballmapper==0.0.1", "faiss-cpu")
CONTENDERS = {
    "MapperLab": Contender(_mapperlab),
    "KeplerMapper": Contender(_kepler, "padded", ("kmapper==2.1.0",)),
    "giotto-tda": Contender(_giotto, packages=("giotto-tda==0.6.2",)),
    "tda-mapper": Contender(_tda_mapper, "padded", ("tda-mapper==0.12.0", _SKLEARN)),
    "zen-mapper": Contender(_zen, packages=("zen-mapper==0.3.0", _SKLEARN)),
    "dbscan": Contender(partial(_on_each_cell, _dbscan_package), packages=("dbscan==1.0.0",)),
    "SciPy": Contender(partial(_on_each_cell, _scipy_single)),
    "fast-ballmapper (ball tree)": Contender(
        partial(_fast_ballmapper, "ball_tree"), packages=_BALLS
    ),
    "fast-ballmapper (FAISS)": Contender(partial(_fast_ballmapper, "faiss"), packages=_BALLS),
}
