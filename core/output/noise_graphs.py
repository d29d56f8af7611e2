"""The graphs that noise copies of a table get from the same lens, cover and clusterer."""

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.noise.copies import copy_number, noise_like
from mapperlab.core.analysis.noise.series import series_of
from mapperlab.core.base.arrays import Floats
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.output.layout.place import Layout, lay_out
from mapperlab.core.output.layout.projection import project
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.lenses.registry import LENSES, lens_column
from mapperlab.core.topology.loops.lasting import reported_loops
from mapperlab.core.topology.methods.registry import build_graph


def noise_graph(pipeline: GraphPipeline, number: int) -> tuple[Graph, Layout, int]:
    """The graph of one copy of all the points, with its layout and its count of loops."""
    noise = noise_like(pipeline.points, series_of(pipeline, pipeline.points.rows))
    copy = copy_number(noise, pipeline.settings.seed, number)
    lens = pipeline.lens.copy()
    for at, name in enumerate(pipeline.lens_names):
        lens[:, at] = _lens_of_copy(pipeline, copy, name, lens[:, at])
    graph = build_graph(copy, lens, pipeline.settings)
    layout = lay_out(graph, pipeline.by_row(project(copy).coordinates)[:, :2])
    return graph, layout, reported_loops(copy, graph)


def _lens_of_copy(pipeline: GraphPipeline, copy: Points, name: str, values: Floats) -> Floats:
    """A column that is only a lens keeps its values. One in the distance is noise like the rest."""
    if name in pipeline.arrays:
        return values
    if (column := lens_column(pipeline.table, name)) is None:
        return LENSES[name].compute(copy, pipeline.settings)
    if column not in copy.columns:
        return values
    centre = pipeline.points.coordinates.mean(axis=0)
    weights = np.linalg.lstsq(pipeline.points.coordinates - centre, values - values.mean())[0]
    return np.asarray((copy.coordinates - centre) @ weights + values.mean())
