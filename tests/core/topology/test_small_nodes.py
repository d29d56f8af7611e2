import numpy as np
import pytest

import mapperlab as ml
from mapperlab.components.status import summary_props
from mapperlab.core.topology.graph import Fate

POINTS = np.random.default_rng(0).normal(size=(300, 2))
METHODS = {
    "mapper": {"lens": "pca1", "intervals": 8, "overlap": 0.4, "radius": 0.4, "min_samples": 1},
    "ball": {"ball_radius": 0.6},
    "rips": {"ball_radius": 1.2, "landmarks": 60},
    "reeb": {"ball_radius": 0.5},
}


@pytest.mark.parametrize("method", METHODS)
def test_the_graph_is_the_whole_one_without_its_small_nodes(method):
    whole, graph = (ml.mapper(POINTS, method=method, min_size=n, **METHODS[method]) for n in (1, 4))
    kept = [node for node, rows in enumerate(whole.nodes) if len(rows) >= 4]
    assert 0 < len(kept) < len(whole.nodes)
    assert list(map(list, graph.nodes)) == [list(whole.nodes[node]) for node in kept]
    for ours, all_of_them in zip(graph.simplices, whole.simplices, strict=True):
        expected = [each for each in all_of_them.tolist() if set(each) <= set(kept)]
        assert np.take(kept, ours).tolist() == expected
    lost = sorted(set(range(300)) - set(np.concatenate(graph.nodes)))
    assert graph.dropped.tolist() == lost
    assert set(graph.to_pandas()["dropped"].dropna()) == {"only in small nodes"}
    assert f"{len(lost)} only in small nodes" in str(summary_props(graph, 0))
    features = ml.features(graph, repeats=2, against_noise=False)["features"]
    assert set(lost).isdisjoint(row for each in features for row in each["rows"])


def test_the_stability_map_counts_the_same_graph():
    graph = ml.mapper(POINTS, min_size=4, **METHODS["mapper"])
    ((cell,),) = ml.sweep(graph, counts=[8], values=[0.4])["cells"]
    assert (cell["nodes"], cell["rows"]) == (len(graph.nodes), 300 - len(graph.dropped))


@pytest.mark.parametrize("method", ["mapper", "ball"])
def test_it_changes_no_choice(method):
    whole, graph = (ml.mapper(POINTS, method=method, min_size=n).settings for n in (1, 20))
    assert graph.replace(min_size=1) == whole


@pytest.mark.parametrize("method", METHODS)
def test_a_limit_above_every_node_is_diagnosed(method):
    graph = ml.mapper(POINTS, method=method, min_size=1000, **METHODS[method])
    assert set(graph.fates) == {Fate.ONLY_IN_SMALL_NODES}
    assert graph.pipeline.summary.startswith("0 nodes · 0 edges · 0 components · 0 loops")
    assert ml.diagnose(graph).changes == {"min_size": 1}
