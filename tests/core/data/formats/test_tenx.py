import gzip
import shutil

import h5py
import numpy as np
import pytest
from scipy import sparse

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, TableError
from support.tables import columns_of
from support.workspaces import workspace_in

MATRIX = b"%%MatrixMarket matrix coordinate integer general\n2 3 3\n1 1 5\n2 1 1\n2 3 7\n"
TABLE = {"barcode": ["AA-1", "AC-1", "AG-1"], "CD4": [5, 0, 0], "CD4_2": [1, 0, 7]}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "sample").mkdir()
    (folder / "GSM1_matrix.mtx.gz").write_bytes(gzip.compress(MATRIX))
    (folder / "GSM1_barcodes.tsv").write_text("AA-1\nAC-1\nAG-1\n")
    (folder / "GSM1_genes.tsv").write_bytes(b"E1\tCD4\r\nE2\tCD4\r\n")
    (folder / "README").write_text("One sample.")
    return folder


def test_a_folder_and_its_zip_have_cells_as_rows(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "sample", "zip", tmp_path, "sample")
    assert columns_of(ml.read_table(folder)) == columns_of(ml.read_table(archive)) == TABLE


def test_transposed(folder):
    table = ml.read_table(folder, transpose=True)
    assert table.names == ("gene", "gene_id", *TABLE["barcode"])
    assert table.cells("AG-1") == [0, 7]


def test_a_folder_is_stored_once(folder, tmp_path):
    workspace = workspace_in(tmp_path / "data")
    workspace.add_file(folder, data := workspace.file_id(folder))
    assert workspace.file_id(folder) == data
    assert columns_of(workspace.open(data).table) == TABLE


def test_parts_that_are_missing_or_do_not_match(folder):
    (folder / "GSM1_barcodes.tsv").write_text("AA-1\nAC-1\n")
    with pytest.raises(TableError, match="3 rows, but 2 are named"):
        ml.read_table(folder)
    (folder / "GSM1_barcodes.tsv").unlink()
    with pytest.raises(TableError, match=r"needs one barcodes\.tsv, and this has 0"):
        ml.read_table(folder)


def test_the_hdf5_of_version_2_and_its_limit(tmp_path):
    counts = sparse.csc_array([[5, 0, 0], [1, 0, 7]])
    with h5py.File(path := tmp_path / "counts.h5", "w") as file:
        genome = file.create_group("GRCh38")
        for name in ("data", "indices", "indptr", "shape"):
            genome[name] = getattr(counts, name)
        genome.update(barcodes=TABLE["barcode"], genes=["E1", "E2"], gene_names=["CD4", "CD4"])
    assert columns_of(ml.read_table(path)) == TABLE
    with h5py.File(path, "r+") as file:
        file["GRCh38/shape"][:] = 300_000, 700_000
    with pytest.raises(LimitError, match="700,000 by 300,000"):
        ml.read_table(path)


def test_the_forms_of_one_sample_agree(shared_data):
    names = "10x", "10x.h5", "10x/matrix.mtx.gz"
    folder, single, matrix = (ml.read_table(shared_data / "formats" / name) for name in names)
    assert folder.columns == single.columns
    assert np.array_equal(folder.values, single.values)
    assert np.array_equal(folder.values[:, 1:], matrix.values)
    assert np.count_nonzero(matrix.values) == 23_866


def test_antibodies_stay_out_of_the_distance_unless_they_are_named(folder):
    features = "A1\tCD4_ab\tAntibody Capture\nE2\tCD4\tGene Expression\n"
    (folder / "GSM1_genes.tsv").write_text(features)
    points = ml.pipeline(folder).points
    assert (points.columns, points.left_out) == (("CD4",), {"annotation": ["CD4_ab"]})
    assert ml.pipeline(folder, columns="CD4_ab").points.columns == ("CD4_ab",)
