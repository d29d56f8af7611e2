"""Small tables from their cells, and graphs from their nodes' rows."""

import numpy as np

from mapperlab.core.base.groups import Groups
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.table import Column, Table
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.topology.graph import Fate
from mapperlab.core.topology.methods.registry import method_of
from mapperlab.core.topology.nerve import nerve_graph


def table_of(**columns):
    """Lists of words become categories; None is missing."""
    made, values = [], []
    for name, cells in columns.items():
        if levels := sorted({cell for cell in cells if isinstance(cell, str)}):
            made.append(Column(name, "category", levels))
            values.append([np.nan if cell is None else levels.index(cell) for cell in cells])
        else:
            made.append(Column(name, "number"))
            values.append(np.array(cells, float))
    return Table(tuple(made), np.column_stack(values).astype(float))


def mask(size, rows):
    marked = np.zeros(size, bool)
    marked[list(rows)] = True
    return marked


def rows(marked):
    return np.flatnonzero(marked).tolist()


def graph_of(nodes, row_count=None, **settings):
    """The nerve of these sets of rows."""
    groups = Groups.of([sorted(node) for node in nodes])
    row_count = row_count or int(groups.members.max()) + 1
    points = Points(np.zeros((row_count, 1)), np.arange(row_count, dtype=np.int32), row_count)
    origins = np.arange(len(nodes), dtype=np.int32)
    given = Settings(**settings)
    return nerve_graph(points, groups, origins, Fate.NOISE, given, method_of(given).to_simplify)
