"""The columns that must have picked some rows, where nothing records how those were chosen."""

import numpy as np

from mapperlab.core.analysis.explain.explanation import Explanation
from mapperlab.core.analysis.explain.select import rows_in
from mapperlab.core.analysis.explain.significance import FALSE_DISCOVERY_RATE
from mapperlab.core.analysis.rowsets import selected_shares
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.topology.graph import Graph


def is_whole_nodes(graph: Graph, rows: Mask) -> bool:
    """Such rows could have been found on the graph, so a column that matches is a discovery."""
    inside = (selected_shares(graph, rows) == 1) & (graph.memberships.sizes > 1)
    return bool((rows_in(graph, inside) == rows).all())


def evident_picks(found: Explanation) -> set[str]:
    """Those of which either group is exactly a range or some categories, and not by chance."""
    picks = set()
    for rank in np.flatnonzero((found.q < FALSE_DISCOVERY_RATE) & ~found.circular).tolist():
        line = found.difference(rank)
        # A range leaves half of the other rows, or more, to one side.
        if line.test == "KS" and (line.separation or 0) < 0.5:
            continue
        values, by_category = found.table.column_values(line.column), line.category is not None
        if any(_is_cut_out(values, rows, by_category) for rows in found.groups):
            picks.add(line.column)
    return picks


def _is_cut_out(values: Floats, rows: Mask, by_category: bool) -> bool:
    own = values[rows]
    alike = np.isin(values, own) if by_category else (values >= own.min()) & (values <= own.max())
    return bool((alike == rows).all())
