import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError, LimitError, SettingError, TableError
from mapperlab.core.service.view import open_view, share_view
from support.tables import kinds_of, noise
from support.workspaces import add_table, workspace_in

pytestmark = pytest.mark.filterwarnings("ignore:::anndata")

# Names and values that would pass for a key, an outcome and a blank in another table.
GENES = ("ID", "target", "size", "CD4")
COUNTS = np.random.default_rng(0).poisson(2, (30, 4)).astype(np.float32)
COUNTS[:, 0], COUNTS[3, 3] = np.arange(30), 9999
CELLS = [f"c{n}" for n in range(29)] + ["null"]


@pytest.fixture
def cells():
    obs = {
        "cluster": pd.Categorical(["0", "1", None] * 10),
        "size": noise(30, 1)[:, 0],
        "age": pd.array([4, None, 70] * 10, "Int64"),
    }
    var = pd.DataFrame({"length": [5.5, 1, 2, 8]}, list(GENES))
    data = anndata.AnnData(sparse.csr_matrix(COUNTS), pd.DataFrame(obs, CELLS), var)
    data.layers["doubled"], data.layers["dense"] = sparse.csc_matrix(2 * COUNTS), COUNTS
    data.obsm["latent2"] = noise(30, 2) * [1, 100]
    data.raw = data[:, 1:].copy()
    return data


@pytest.fixture
def path(cells, tmp_path):
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells.write_h5ad(tmp_path / "cells.h5ad", compression="gzip")
    return tmp_path / "cells.h5ad"


@pytest.fixture(params=["cells", "path"])
def source(request):
    return request.getfixturevalue(request.param)


def test_genes_span_the_space_and_obs_annotates(source):
    stages = ml.pipeline(source)
    table = stages.table
    assert table.names == ("cell", "cluster", "size_2", "age", *GENES)
    assert list(kinds_of(table).values()) == ["id", "category", *["number"] * 6]
    assert np.array_equal(table.values[:, 4:], COUNTS)
    assert table.cells("cell") == CELLS
    assert table.cells("cluster", [0, 1, 2]) == ["0", "1", None]
    assert table.cells("age", [0, 1, 2]) == [4, None, 70]
    assert stages.points.columns == GENES
    assert stages.points.left_out == {"annotation": ["size_2", "age"]}


@pytest.mark.parametrize(
    ("layer", "names", "values"),
    [
        ("doubled", GENES, 2 * COUNTS),
        ("dense", GENES, COUNTS),
        ("raw", GENES[1:], COUNTS[:, 1:]),
        ("latent2", ("latent2_1", "latent2_2"), noise(30, 2) * [1, 100]),
    ],
)
def test_a_layer_or_an_embedding(source, layer, names, values):
    table = ml.pipeline(source, layer=layer).table
    assert table.names[4:] == names
    assert np.array_equal(table.values[:, 4:], values)


def test_an_embedding_is_not_scaled(source):
    points = ml.pipeline(source, layer="latent2").points
    assert (points.columns, points.scale) == (("latent2_1", "latent2_2"), "none")


def test_an_unknown_layer(source):
    with pytest.raises(SettingError, match=r"no layer 'counts'\. There are 'X', 'raw'"):
        ml.pipeline(source, layer="counts")
    with pytest.raises(SettingError, match="layer applies to AnnData"):
        ml.pipeline(COUNTS, layer="counts")


def test_transposed_the_genes_are_rows_with_their_own_annotations(source):
    table = ml.pipeline(source, transpose=True).table
    assert table.names == ("gene", "length", *CELLS)
    assert np.array_equal(table.values[:, 2:], COUNTS.T)


def test_kinds_and_blanks_can_be_set(path):
    table = ml.read_table(path, kind=["ID=category", "cluster=number"], blank=["CD4=9999", "70"])
    assert table.cells("ID", [2]) + table.cells("cluster", [1]) == ["2", 1]
    assert table.cells("CD4", [3]) + table.cells("age", [2]) == [None, None]


def test_the_nodes_go_back_into_the_object(cells, tmp_path):
    graph = ml.mapper(cells, "ID", color=cells.obs["size"][::-1], columns=["ID"], intervals=3)
    assert np.array_equal(graph.pipeline.colours.values[:, 0], cells.obs["size"])
    joined = cells.obs.join(graph.to_pandas())
    assert graph.node_count == 3
    for node, rows in enumerate(graph.nodes):
        inside = joined.index[[node in nodes for nodes in joined["nodes"]]]
        assert list(inside) == [CELLS[row] for row in rows]
    cells.obsm["mapper"] = graph.membership
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells.write_h5ad(tmp_path / "mapped.h5ad")
    stored = anndata.read_h5ad(tmp_path / "mapped.h5ad")
    assert np.array_equal(stored.obsm["mapper"].toarray(), graph.membership.toarray())
    assert np.array_equal(stored.X.toarray(), COUNTS)


def test_a_shared_view_keeps_its_layer(path, tmp_path):
    workspace = workspace_in(tmp_path / "data")
    upload = add_table(workspace, path.read_bytes())
    view = share_view(workspace, f"data={upload.id}&layer=latent2", {})
    shown = open_view(workspace_in(tmp_path / "data"), f"view={view}").pipeline
    assert shown.points.columns == ("latent2_1", "latent2_2")
    assert shown.table.notes == ()


def test_past_the_limit_the_layers_that_fit_are_offered(path):
    with h5py.File(path, "r+") as file:
        file["X"].attrs["shape"] = (50_000, 150_000)
    with pytest.raises(ChoiceNeededError, match="50,000 by 150,000") as asked:
        ml.read_table(path)
    assert asked.value.choices["Read latent2"] == {"layer": "latent2"}
    with pytest.raises(LimitError, match="100,000 columns"):
        ml.read_table(path, layer="X")


def test_a_part_is_measured_before_it_is_loaded(path):
    with h5py.File(path, "r+") as file:
        del file["X/data"]
        file.create_dataset("X/data", (10**12,), "f4", chunks=(1000,))
    with pytest.raises(LimitError, match="'/X/data' has more than the limit"):
        ml.read_table(path)


def test_damage(path, read):
    with pytest.raises(TableError, match=r"HDF5 file is truncated or damaged \(.*truncated"):
        read(path.read_bytes()[:5000])
    with h5py.File(path, "r+") as file:
        file["X/indices"][0] = 4
    with pytest.raises(TableError, match="indices must be < 4"):
        ml.read_table(path)


@pytest.mark.parametrize("way", ["link", "storage", "virtual", "soft link"])
def test_no_other_file_is_read(path, tmp_path, way):
    other, plain = str(tmp_path / "other.h5"), tmp_path / "other.bin"
    plain.write_bytes(COUNTS.tobytes())
    with h5py.File(other, "w") as file:
        file["X"] = COUNTS
    with h5py.File(path, "r+") as file:
        del file["X"]
        if way == "link":
            file["X"] = h5py.ExternalLink(other, "X")
        elif way == "soft link":
            file["uns/door"], file["X"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("uns/door/X")
        elif way == "storage":
            file.create_dataset("X", COUNTS.shape, "f4", external=[(plain, 0, COUNTS.nbytes)])
        else:
            layout = h5py.VirtualLayout(COUNTS.shape, "f4")
            layout[:] = h5py.VirtualSource(other, "X", COUNTS.shape)
            file.create_virtual_dataset("X", layout)
    with h5py.File(path) as file:
        assert np.array_equal(file["X"], COUNTS)
    with pytest.raises(TableError, match="in another file, which is never opened"):
        ml.read_table(path)


def test_other_hdf5_is_refused_by_name(tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["weights"] = COUNTS
    with pytest.raises(TableError, match="neither AnnData nor from 10x"):
        ml.read_table(tmp_path / "other.h5")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("layer", ["X", "raw", "X_pca"])
def test_a_file_in_the_oldest_layout_reads_as_anndata_reads_it(shared_data, layer):
    path = shared_data / "studies/pbmc68k.h5ad"
    ours, theirs = (ml.pipeline(s, layer=layer).table for s in (path, anndata.read_h5ad(path)))
    assert ours.columns[1:] == theirs.columns[1:]
    assert np.array_equal(ours.values, theirs.values)


def test_blood_cells_open_with_their_types_apart(shared_data):
    graph = ml.mapper(shared_data / "studies/pbmc68k.h5ad")
    types = np.array(graph.pipeline.table.cells("bulk_labels"))
    assert len(graph.pipeline.points.columns) == 765
    commonest = [pd.Series(types[rows]).value_counts() for rows in graph.nodes]
    purity = sum(counts.iloc[0] for counts in commonest) / sum(map(len, graph.nodes))
    # The commonest type alone is a third of the cells.
    assert purity > 0.7
    leading = {counts.index[0] for counts in commonest}
    assert leading >= {"CD14+ Monocyte", "CD19+ B", "CD56+ NK", "Dendritic", "CD4+/CD25 T Reg"}
