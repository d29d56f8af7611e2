import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.datasets import make_blobs, make_swiss_roll
from sklearn.manifold import ClassicalMDS, Isomap, spectral_embedding
from sklearn.metrics import silhouette_score
from sklearn.neighbors import kneighbors_graph

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.settings import Settings
from mapperlab.core.topology.lenses import embeddings, manifold, scaling
from mapperlab.core.topology.lenses.neighbours import connected_graph
from mapperlab.core.topology.lenses.registry import LENSES, lens_notes
from support.spaces import points_of


def embedded(name, points, **settings):
    axes = [LENSES[f"{name}{axis}"].compute(points, Settings.parse(settings)) for axis in (1, 2)]
    return np.column_stack(axes)


def assert_same_but_for_signs(ours, theirs):
    signs = np.sign((ours * theirs).sum(axis=0))
    np.testing.assert_allclose(ours * signs, theirs, atol=1e-6 * abs(theirs).max())


def test_mds_is_classical_scaling_under_the_metric():
    data = make_swiss_roll(600, random_state=0)[0]
    theirs = ClassicalMDS(2, metric="precomputed").fit_transform(cdist(data, data, "cityblock"))
    assert_same_but_for_signs(embedded("mds", points_of(data, "manhattan")), theirs)


def test_isomap_is_scikit_learns():
    data = make_swiss_roll(600, random_state=0)[0]
    theirs = Isomap(n_neighbors=9).fit_transform(data)
    assert_same_but_for_signs(embedded("isomap", points_of(data), neighbors=9), theirs)


@pytest.mark.parametrize(("rows", "factoring"), [(300, 0), (900, 0), (900, np.inf)])
def test_spectral_is_scikit_learns_by_each_solver(monkeypatch, rows, factoring):
    monkeypatch.setattr(manifold, "_MOST_FACTORING", factoring)
    data = make_swiss_roll(rows, random_state=0)[0]
    graph = kneighbors_graph(data, 10)
    theirs = spectral_embedding((graph + graph.T) / 2, n_components=2, random_state=0)
    assert_same_but_for_signs(embedded("spectral", points_of(data), neighbors=10), theirs)


@pytest.mark.parametrize("name", ["isomap", "spectral"])
@pytest.mark.parametrize("rows", [90, 900])
def test_islands_keep_their_order(name, rows):
    data, island = make_blobs(rows, centers=[[0, 0], [60, 0], [150, 0]], random_state=0)
    along = embedded(name, points_of(data), neighbors=5)[:, 0]
    assert abs(spearmanr(along, island).statistic) > 0.94


@pytest.mark.parametrize("name", ["isomap", "spectral"])
def test_a_large_roll_is_fitted_on_a_sample_and_still_unrolled(name):
    data, along = make_swiss_roll(embeddings.FITTED + 3_000, random_state=0)
    points = points_of(data)
    assert abs(spearmanr(embedded(name, points)[:, 0], along).statistic) > 0.999
    assert "seeded sample of 10,000" in lens_notes(f"{name}1", points)[0]


def test_landmark_mds_is_close_and_says_so():
    data = np.random.default_rng(0).uniform(0, [9, 3], (scaling.EXACT_UP_TO + 1, 2))
    points = points_of(data, "manhattan")
    assert abs(np.corrcoef(embedded("mds", points)[:, 0], data[:, 0])[0, 1]) > 0.995
    assert "1,000 seeded rows" in lens_notes("mds1", points)[0]
    assert lens_notes("mds1", points_of(data)) == ()


@pytest.mark.parametrize("name", ["tsne", "umap"])
def test_clusters_are_drawn_apart_and_the_seed_repeats_it(name):
    data, cluster = make_blobs(120, 10, centers=4, random_state=0)
    places = embedded(name, points_of(data * 1e-40))
    assert silhouette_score(places, cluster) > 0.7
    assert np.array_equal(embedded(name, points_of(data * 1e-40)), places)


def test_tsne_in_a_process_that_can_be_stopped_gives_the_same():
    data = make_blobs(40, 5, random_state=0)[0]
    with running(Job(check=lambda: None)):
        apart = embedded("tsne", points_of(data))
    np.testing.assert_allclose(apart, embedded("tsne", points_of(data)))


def test_umap_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(manifold, "find_spec", lambda name: None)
    with pytest.raises(SettingError, match=r"uv run --extra umap.*pip install"):
        embedded("umap", points_of(np.eye(9)))


def test_both_axes_come_from_one_fit():
    reports = []
    points = points_of(make_blobs(30, 3, random_state=0)[0])
    with running(Job(report=lambda label, share: reports.append(label))):
        embedded("isomap", points)
    assert reports.count("Measuring paths for Isomap") == 1


def test_islands_are_joined_by_their_nearest_rows():
    values = np.array([0, 1, 2, 10, 11, 12, 30, 31, 32])[[4, 0, 8, 2, 6, 3, 1, 7, 5]]
    links = connected_graph(points_of(values), 2).tocoo()
    ends = np.sort(values[np.column_stack(links.coords)], axis=1)
    assert np.array_equal(links.data, ends[:, 1] - ends[:, 0])
    assert sorted(ends[links.data > 2].tolist()) == [[2, 10], [12, 30]]
