"""MapperLab: the shape of a table, as a graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mapperlab.core.api import ball_mapper, example, mapper, pipeline, reeb, rips
    from mapperlab.core.cover import intervals
    from mapperlab.core.errors import MapperLabError
    from mapperlab.core.examples.study_files import case_study
    from mapperlab.core.explain.api import communities, explain, following
    from mapperlab.core.export.formats import export
    from mapperlab.core.graph import Graph
    from mapperlab.core.settings import Settings
    from mapperlab.core.stability.api import diagnose, features, sweep
    from mapperlab.core.table.model import Table
    from mapperlab.core.table.read import read_table

# Loaded on first use, so that `mapperlab --help` does not wait for the engine.
_HOMES = {
    "Graph": "graph",
    "MapperLabError": "errors",
    "Settings": "settings",
    "Table": "table.model",
    "ball_mapper": "api",
    "case_study": "examples.study_files",
    "communities": "explain.api",
    "diagnose": "stability.api",
    "example": "api",
    "explain": "explain.api",
    "export": "export.formats",
    "features": "stability.api",
    "following": "explain.api",
    "intervals": "cover",
    "mapper": "api",
    "pipeline": "api",
    "read_table": "table.read",
    "reeb": "api",
    "rips": "api",
    "sweep": "stability.api",
}
__all__ = [
    "Graph",
    "MapperLabError",
    "Settings",
    "Table",
    "ball_mapper",
    "case_study",
    "communities",
    "diagnose",
    "example",
    "explain",
    "export",
    "features",
    "following",
    "intervals",
    "mapper",
    "pipeline",
    "read_table",
    "reeb",
    "rips",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mapperlab' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"mapperlab.core.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
