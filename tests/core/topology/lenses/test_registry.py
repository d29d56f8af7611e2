from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import mapperlab as ml
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.table import Column, Table
from mapperlab.core.topology.lenses.registry import LENSES, column_lens, lens_column
from support.spaces import METRICS, points_of

RANDOM = np.random.default_rng(0)
DATA = RANDOM.normal(size=(40, 12))
AWKWARD = {
    "four rows": DATA[:4],
    "all equal": np.ones((30, 3)),
    "two values": np.repeat(DATA[:2], 20, axis=0),
    "a line": np.outer(np.arange(30), [1, 2, 3]),
}


@pytest.mark.parametrize("metric", METRICS)
def test_every_lens_works_under_every_metric(metric):
    data = {"hamming": DATA > 0, "jaccard": DATA > 0, "precomputed": cdist(DATA, DATA)}
    pipeline = ml.pipeline(data.get(metric, DATA), metric=metric)
    for name in LENSES:
        values = pipeline.lens_values(name)
        assert values.shape == (40,), name
        assert values.dtype == np.float64, name
        assert np.ptp(values) > 0, name


@pytest.mark.parametrize("data", AWKWARD.values(), ids=AWKWARD)
def test_every_lens_is_finite_on_awkward_tables(data):
    points = points_of(data)
    for name, lens in LENSES.items():
        assert np.isfinite(lens.compute(points, Settings())).sum() == len(data), name


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "precomputed"])
@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
def test_no_unit_is_too_small_or_too_large(metric, unit):
    data = cdist(DATA, DATA) if metric == "precomputed" else DATA
    plain, scaled = points_of(data, metric), points_of(data * unit, metric)
    for name, lens in LENSES.items():
        values = lens.compute(scaled, Settings())
        if not name.startswith(("density", "geodesic", "fiedler", "spectral", "tsne", "umap")):
            values = values / unit
        if name.startswith(("tsne", "umap")):  # They amplify the least difference in rounding.
            assert np.ptp(values) > 0.1, name
        else:
            np.testing.assert_allclose(
                values, lens.compute(plain, Settings()), 0, 1e-9, err_msg=name
            )


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_with_very_few_rows_a_lens_works_or_says_why_not(rows):
    for name, lens in LENSES.items():
        if name.startswith(("mds", "isomap", "spectral", "tsne", "umap")):
            with pytest.raises(SettingError, match="at least 4 usable rows"):
                lens.compute(points_of(DATA[:rows]), Settings())
        else:
            assert np.isfinite(lens.compute(points_of(DATA[:rows]), Settings())).sum() == rows


@pytest.mark.parametrize("name", [name for name in LENSES if not name.startswith(("tsne", "umap"))])
def test_a_lens_reads_only_the_settings_that_its_cache_key_holds(name):
    others = {"sigma": 0.3, "exponent": 3, "neighbors": 4, "seed": 7}
    unnamed = {key: value for key, value in others.items() if key not in LENSES[name].settings}
    plain = LENSES[name].compute(points_of(DATA), Settings())
    assert np.array_equal(LENSES[name].compute(points_of(DATA), Settings.parse(unnamed)), plain)


def test_a_column_that_collides_with_a_lens_takes_a_prefix():
    names = ["x", "density", "column:density", "column:y"]
    table = Table(tuple(Column(name, "number") for name in names), DATA[:, :4].copy())
    assert lens_column(table, "density") is None
    assert lens_column(table, "column:density") == "density"
    assert [lens_column(table, column_lens(name)) for name in names] == names
    assert np.array_equal(ml.pipeline(table).lens_values("column:density"), DATA[:, 1])


@pytest.mark.parametrize(
    ("lens", "message"),
    [
        ("eccentrcity", "Did you mean 'eccentricity'"),
        ("zzz", "The lenses are pca1, "),
        ("column:pca1", "no column named 'pca1'"),
        ("pca2", "needs at least 2 columns"),
        ("note", "holds text"),
    ],
)
def test_a_lens_that_cannot_be_says_why(lens, message):
    columns = (Column("x", "number"), Column("note", "text", ("a", "b")))
    table = Table(columns, np.array([[0.5, 0], [1.5, 1], [4.5, 1]]))
    with pytest.raises(SettingError, match=message):
        ml.mapper(table, lens)


def test_every_lens_is_documented():
    page = (Path(__file__).parents[4] / "docs" / "lenses.md").read_text("utf-8")
    assert [name for name in LENSES if f"`{name}`" not in page] == []
