"""MapperLab: the shape of a table, as a graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mapperlab.api.analyses import communities as communities
    from mapperlab.api.analyses import diagnose as diagnose
    from mapperlab.api.analyses import explain as explain
    from mapperlab.api.analyses import export as export
    from mapperlab.api.analyses import features as features
    from mapperlab.api.analyses import following as following
    from mapperlab.api.analyses import moves as moves
    from mapperlab.api.analyses import sweep as sweep
    from mapperlab.api.graphs import ball_mapper as ball_mapper
    from mapperlab.api.graphs import intervals as intervals
    from mapperlab.api.graphs import mapper as mapper
    from mapperlab.api.graphs import pipeline as pipeline
    from mapperlab.api.graphs import reeb as reeb
    from mapperlab.api.graphs import rips as rips
    from mapperlab.api.graphs import suggest as suggest
    from mapperlab.api.outcomes import report as report
    from mapperlab.api.outcomes import survival as survival
    from mapperlab.api.results import Graph as Graph
    from mapperlab.api.tables import case_study as case_study
    from mapperlab.api.tables import example as example
    from mapperlab.api.tables import read_table as read_table
    from mapperlab.core.base.errors import MapperLabError as MapperLabError
    from mapperlab.core.base.settings import Settings as Settings
    from mapperlab.core.data.table import Table as Table

__version__ = "0.2.0.dev0"

# Each name is loaded on first use, so that `mapperlab --help` does not wait for the engine.
_NAMES = {
    "api.analyses": "communities diagnose explain export features following moves sweep",
    "api.graphs": "ball_mapper intervals mapper pipeline reeb rips suggest",
    "api.outcomes": "report survival",
    "api.results": "Graph",
    "api.tables": "case_study example read_table",
    "core.base.errors": "MapperLabError",
    "core.base.settings": "Settings",
    "core.data.table": "Table",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mapperlab' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"mapperlab.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
