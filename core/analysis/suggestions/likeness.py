"""How alike two graphs of one table are, by which rows share nodes."""

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.sampling import sample
from mapperlab.core.topology.graph import Graph

_ROWS = 2_000


def pairs_together(graph: Graph) -> Mask:
    """For each pair in a fixed sample of the table's rows, whether some node holds both."""
    held = graph.membership[sample(graph.row_count, _ROWS)]
    together: Mask = np.triu((held @ held.T).astype(bool).toarray(), 1)
    return together


def likeness(one: Mask, other: Mask) -> float:
    """Of the pairs that are together in either graph, the share that are together in both."""
    either = np.count_nonzero(one | other)
    return float(np.count_nonzero(one & other) / either) if either else 1.0
