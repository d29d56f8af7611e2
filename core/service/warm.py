"""Compiling the kernels before anyone waits for them. They are kept on disk from then on.

`python -m mapperlab.core.service.warm` compiles them all, as an image's build does.
"""

from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from itertools import product

import numpy as np

from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.findings import following
from mapperlab.core.analysis.noise.links import local_links
from mapperlab.core.analysis.noise.null import strongest
from mapperlab.core.analysis.noise.report import features_report
from mapperlab.core.analysis.stability.reports import sweep_report
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.data.frames import as_table
from mapperlab.core.data.table import Table
from mapperlab.core.output.cloud import drawn_members
from mapperlab.core.output.lasso import lasso
from mapperlab.core.output.limits import slider_ranges
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.view import FIRST_EXAMPLE

# In the order in which a newcomer is likely to need them.
_OTHER_SETTINGS: tuple[dict[str, object], ...] = (
    {"method": "ball"},
    {"lens": ("density", "knn"), "cover": "balanced", "aggregate": "median"},
    {"clusterer": "single", "lens": "eccentricity", "layout": "lens"},
    {"clusterer": "hdbscan"},
    {"method": "ball", "landmarks": "farthest"},
    {"method": "rips"},
    {"method": "reeb"},
    {"metric": "manhattan"},
    {"metric": "cosine"},
)


def warm_first_graph() -> None:
    example = EXAMPLES[FIRST_EXAMPLE]
    _draw(example.load(), example.defaults)


def warm_first_upload() -> None:
    """Reading a file, choosing its settings, and making and explaining a selection."""
    import_module("mapperlab.core.data.read")
    import_module("scipy.stats")  # Only large groups need it.
    lasso(np.zeros((1, 3)), np.eye(4), np.eye(2))
    for table in _narrow_and_wide():
        _draw(table, {"cover": "patches", "embedding": True})
        _draw(table, {})
        compare(table, np.arange(table.row_count) % 2 == 0)


def warm_the_rest() -> None:
    for table in _narrow_and_wide():
        pipeline = Pipeline(table, Settings())
        sweep_report(pipeline, counts=(4, 5), values=None, steps=3)
        features_report(pipeline, repeats=2, against_noise=False)
        strongest(local_links(pipeline.points))
        following(pipeline)
    for settings, table in product(_OTHER_SETTINGS, _narrow_and_wide()):
        with suppress(MapperLabError):  # Not every method suits every table.
            _draw(table, settings)
    # Only a large cell takes single linkage through the spatial index.
    long = as_table(np.random.default_rng(0).normal(size=(20_000, 2)))
    _draw(long, {"clusterer": "single", "intervals": 2, "overlap": 0.3})


def _narrow_and_wide() -> list[Table]:
    """They take different paths through the engine."""
    values = np.random.default_rng(0).normal(size=(600, 40))
    return [EXAMPLES[FIRST_EXAMPLE].load(), as_table(values)]


def _draw(table: Table, settings: Mapping[str, object]) -> object:
    """All the stages that the page shows."""
    pipeline = Pipeline(table, Settings.parse(settings))
    members = drawn_members(pipeline)
    return members, pipeline.layout, pipeline.colouring, pipeline.loops, slider_ranges(pipeline)


if __name__ == "__main__":
    warm_first_graph()
    warm_first_upload()
    warm_the_rest()
