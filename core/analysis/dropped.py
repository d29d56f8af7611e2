"""The categories that lose far more of their rows than the rest of the table does."""

from collections.abc import Collection

import numpy as np

from mapperlab.core.analysis.explain.columns import level_text
from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.wording import in_words, shortened
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.classes import class_columns

# A category is named if it loses this many rows, and a share this far above that of other rows.
_FEWEST_ROWS, _LEAST_EXCESS = 5, 0.15
_MOST_NAMED = 3


def uneven_losses(table: Table, measured: Collection[str], dropped: Indices) -> str:
    """Such as `48% of cell type “NK”`, the worst first; empty if no category stands out."""
    if len(dropped) < _FEWEST_ROWS:
        return ""
    losses = []
    for position in np.flatnonzero(class_columns(table, measured)).tolist():
        column, values = table.columns[position], table.values[:, position]
        codes, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
        gone = np.sort(values[dropped])
        lost = np.searchsorted(gone, codes, "right") - np.searchsorted(gone, codes)
        of_others = (len(dropped) - lost) / (table.row_count - sizes)
        stands_out = (lost >= _FEWEST_ROWS) & (lost / sizes >= of_others + _LEAST_EXCESS)
        for code, share in zip(codes[stands_out], (lost / sizes)[stands_out], strict=True):
            label = level_text(column, code)
            losses.append((share, f"{shortened(column.name)} “{shortened(label)}”"))
    losses.sort(key=lambda loss: -loss[0])
    parts = [f"{_share_text(share)} of {name}" for share, name in losses[:_MOST_NAMED]]
    if more := len(losses) - len(parts):
        parts.append(f"much of {more:,} more {'category' if more == 1 else 'categories'}")
    return in_words(parts)


def _share_text(share: float) -> str:
    return "all" if share == 1 else f"{min(share, 0.99):.0%}"
