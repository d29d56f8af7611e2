"""Compiling the kernels before anyone waits for them. They are kept on disk from then on.

`python -m mapperlab.core.jobs.warm` compiles them all, as an image's build does.
"""

from collections.abc import Iterator
from contextlib import suppress

from mapperlab.core.errors import MapperLabError
from mapperlab.core.examples.builtin import EXAMPLES
from mapperlab.core.pipeline import Pipeline
from mapperlab.core.settings import Settings
from mapperlab.core.table.model import Table
from mapperlab.core.view import FIRST_EXAMPLE

# In the order in which a newcomer is likely to need them.
_OTHER_SETTINGS: tuple[dict[str, object], ...] = (
    {},
    {"method": "ball"},
    {"lens": ("density", "knn"), "cover": "balanced", "aggregate": "median"},
    {"clusterer": "single", "lens": "eccentricity"},
    {"clusterer": "hdbscan"},
    {"method": "ball", "landmarks": "farthest"},
    {"method": "rips"},
    {"method": "reeb"},
    {"metric": "manhattan"},
    {"metric": "cosine"},
)


def draw(pipeline: Pipeline) -> object:
    """All the stages that the page shows."""
    return pipeline.layout, pipeline.colouring, pipeline.loops, pipeline.graph.components


def warm_first_graph() -> None:
    example = EXAMPLES[FIRST_EXAMPLE]
    _warm(example.load(), example.defaults)


def warm_the_rest() -> Iterator[None]:
    """Yields after each step. Narrow and wide tables take different paths through the engine."""
    tables = [EXAMPLES[name].load() for name in (FIRST_EXAMPLE, "digits")]
    for settings in _OTHER_SETTINGS:
        for table in tables:
            _warm(table, settings)
            yield


def _warm(table: Table, settings: dict[str, object]) -> None:
    # A refusal is as good as a graph here.
    with suppress(MapperLabError):
        draw(Pipeline(table, Settings.parse(settings)))


if __name__ == "__main__":
    warm_first_graph()
    list(warm_the_rest())
