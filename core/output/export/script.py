"""A short Python script that builds the same graph."""

from importlib.metadata import version
from math import inf
from textwrap import fill

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.examples.studies import STUDIES
from mapperlab.core.data.table import Table
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.loops.lasting import has_chance_holes

# The user's text enters only through repr, and never a comment or a docstring.
_SCRIPT = '''\
"""Builds a graph with MapperLab {version}: {summary}."""

{imports}import mapperlab as ml

{loading}
pipeline = ml.pipeline(
    table,
{settings})
graph = pipeline.graph
{printing}

# graph.nodes lists each node's rows, and graph.to_networkx() hands it to NetworkX.
{numbering}\
# ml.export(pipeline, "svg") gives the figure's bytes.
'''
_PRINT_BOTH_COUNTS = """\
# pipeline.loops leaves out the small holes that chance leaves, as the page does.
print(pipeline.summary)
print(f"First Betti number, with the small holes: {graph.loops}")"""
_OF_A_PART = "# table.source_rows(rows) gives their numbers in the whole table.\n"
# The table knows how it was read, and only the page has a cloud.
_LEFT_OUT = (*ReadOptions.model_fields, "axes", "embedding", "overlay")


def script(pipeline: Pipeline, extras: Extras) -> bytes:
    settings = pipeline.settings
    has_objects = not isinstance(settings.clusterer, str) or callable(settings.metric)
    if has_objects or pipeline.arrays or pipeline.colours:
        raise SettingError(
            "A script cannot hold a lens, metric, clusterer or colour that was passed as an object."
        )
    changed = settings_that_count(pipeline)
    text = _SCRIPT.format(
        version=version("mapperlab"),
        summary=pipeline.summary.replace(" ·", ","),
        imports="" if extras.example else "import sys\n\n",
        printing=_PRINT_BOTH_COUNTS if has_chance_holes(settings) else "print(graph)",
        numbering="" if pipeline.table.origins is None else _OF_A_PART,
        loading=_loading(pipeline.table, extras),
        settings="".join(f"    {name}={_literal(value)},\n" for name, value in changed.items()),
    )
    return text.encode()


def settings_that_count(pipeline: Pipeline) -> dict[str, object]:
    """Those that are not at their defaults, and shape the graph or its figure."""
    left_out = {*_LEFT_OUT, *pipeline.method.idle_settings}
    return {
        name: value
        for name, value in vars(pipeline.settings).items()
        if value != Settings.model_fields[name].default and name not in left_out
    }


def _loading(table: Table, extras: Extras) -> str:
    if extras.example:
        opener = "case_study" if extras.example in STUDIES else "example"
        lines = f"table = ml.{opener}({extras.example!r})"
    else:
        values = {name: _literal(value) for name, value in table.overrides.items()}
        lines = f"path = sys.argv[1] if len(sys.argv) > 1 else {extras.source!r}\n"
        if "join" in values:
            lines += f"annotations = sys.argv[2] if len(sys.argv) > 2 else {values['join']}\n"
            values["join"] = "annotations"
        options = "".join(f", {name}={value}" for name, value in values.items())
        lines += f"table = ml.read_table(path{options})"
    if (origins := table.origins) is not None:
        numbers = fill(", ".join(map(str, origins.tolist())), 96).replace("\n", "\n    ")
        lines += f"\ntable = table.take([\n    {numbers}\n])"
    return lines


def _literal(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_literal, value))}]"
    return f"float({str(value)!r})" if value in (inf, -inf) else repr(value)
