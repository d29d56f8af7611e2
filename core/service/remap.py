"""A selection as a data set of its own."""

import numpy as np

from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.query import query_text
from mapperlab.core.output.contents import images_of
from mapperlab.core.service.view import View
from mapperlab.core.service.workspace import Workspace
from mapperlab.core.topology.covers.registry import is_listed

_FEWEST_ROWS = 3
# What suited one set of rows is chosen afresh for another.
_FITTED_TO_ROWS = (
    *("intervals", "overlap", "radius", "min_samples", "ball_radius", "landmarks"),
    *("lens_min", "lens_max", "sigma", "neighbors"),
)


def part_address(workspace: Workspace, view: View, rows: Mask) -> str:
    """The address that maps `rows` alone, with the same columns, metric, lens and colours."""
    numbers = np.flatnonzero(rows).astype(np.int32)
    if len(numbers) < _FEWEST_ROWS:
        raise SettingError(f"Select at least {_FEWEST_ROWS} rows to map them by themselves.")
    if rows.all():
        raise SettingError("Every row is selected. Select a part of the graph to map by itself.")
    chosen = view.source.table.source_rows(numbers)
    return _address(view, workspace.subsets.add(view.data, chosen, view.whole.table.row_count))


def whole_address(view: View) -> str:
    return _address(view, "")


def _address(view: View, subset: str) -> str:
    fresh = {name: [""] for name in _FITTED_TO_ROWS}
    if is_listed(view.pipeline.given):
        fresh["cover"] = [""]
    # A few rows that are all alike may not show by themselves that they are images.
    if subset and (images := images_of(view.pipeline)):
        fresh["image"] = [images.shape]
    return query_text({**view.query, **fresh, "subset": [subset]})
