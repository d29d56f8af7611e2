"""HDF5 files, of which those of AnnData and of 10x Genomics are read."""

from mapperlab.core.base.errors import TableError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.formats.annotated import Annotated, annotated_table
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.formats.h5ad import read_h5ad
from mapperlab.core.data.formats.hdf5 import open_alone
from mapperlab.core.data.formats.source import SAVE_AS
from mapperlab.core.data.formats.tenx import read_tenx_h5, tenx_groups
from mapperlab.core.data.table import Table


def hdf5_table(data: bytes, options: ReadOptions) -> Table:
    return annotated_table(parse_in_worker("HDF5 file", _parse, data, options), options)


def _parse(data: bytes, options: ReadOptions) -> Annotated:
    with open_alone(data) as file:
        if "obs" in file and "var" in file:
            return read_h5ad(file, options)
        if tenx_groups(file):
            return read_tenx_h5(file, options.transpose)
    raise TableError(f"The file is an HDF5 file, but neither AnnData nor from 10x. {SAVE_AS}")
