"""The settings of patches, and of clusters along links."""

import numpy as np

from mapperlab.core.analysis.defaults.neighbours import unusual_neighbours
from mapperlab.core.analysis.defaults.patch_count import OVERLAP, finest_count
from mapperlab.core.analysis.defaults.reasons import NO_NOISE, NOISE_KEPT, Found
from mapperlab.core.analysis.defaults.rounding import round_up
from mapperlab.core.analysis.defaults.sample import extent
from mapperlab.core.base.sampling import sample
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.neighbour_graph import MUTUAL, neighbour_graph
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import nearest
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import cover_of

_QUERIES = 1000


def choose_for_patches(points: Points, settings: GraphSettings) -> Found:
    found: Found = {
        "overlap": ([OVERLAP], "Enough to join each patch to the few that are closest to it.")
    }
    is_open = settings.intervals is None and settings.neighbors is None
    if is_open and (unusual := unusual_neighbours(points, settings)):
        found["neighbors"] = unusual
        settings = settings.replace(neighbors=unusual[0])
    graph, clusterer = neighbour_graph(points, settings), clusterer_of(settings)
    if settings.intervals is None:
        count, kept = finest_count(graph, (settings.overlap or [OVERLAP])[0])
        reason = f"The most that stay readable; {kept:.0%} of neighbouring rows stay together."
        found["intervals"] = [count], reason
    if "radius" in clusterer.settings and not clusterer.follows_links:
        reaches = nearest(points, sample(len(points), _QUERIES), graph.count + 1)[0][:, -1]
        radius = round_up(float(np.quantile(reaches, 0.95)) or extent(points))
        found["radius"] = radius, f"Nearly every row has {graph.count} others this close."
        found["min_samples"] = NO_NOISE
    return found


def choose_for_links(points: Points, settings: GraphSettings) -> Found:
    found: Found = {"radius": (MUTUAL, "Joins any two rows that list each other as neighbours.")}
    if not cover_of(settings).slices_lens:
        return found | {"min_samples": NO_NOISE}
    # A slice cuts through neighbourhoods, and strands a few rows of each at its edges.
    graph = neighbour_graph(points, settings)
    rows = max(round(graph.count / 2 * len(points) / len(graph)), 1)
    found["min_samples"] = rows, "Keeps the rows that a slice cuts off from becoming twigs."
    if settings.min_samples is None:
        found["keep_noise"] = NOISE_KEPT
    return found
