"""What is labelled on a graph, and in which nodes each of those lies."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from mapperlab.core.analysis.explain.select import rows_in
from mapperlab.core.analysis.rowsets import selected_shares
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.colours import (
    FEATURES,
    GROUPS,
    MISSING,
    OTHER,
    Colouring,
    group_colours,
)
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.graph import Graph

# A label points into the nodes that hold this share of its rows, and so never at a twig.
_BULK = 0.75
_STANDARD_ERRORS = 3


class Region(NamedTuple):
    """`shares` is the share of each node's rows that are the region's, and 0 outside it."""

    name: str
    colour: str
    shares: Floats
    outlined: bool = True


def regions_of(pipeline: Pipeline) -> list[Region]:
    """The saved groups and, as `labels` says, the supported features or the colour's categories."""
    labels, graph, colouring = pipeline.settings.labels, pipeline.graph, pipeline.colouring
    if labels == "none" or not graph.node_count:
        return []
    colour, used = pipeline.colour_name, 0 if colouring.shares is None else len(colouring.swatches)
    regions = []
    for name, own in outline_colours(pipeline, pipeline.groups).items():
        checkpoint()
        regions.append(_group_region(graph, name, own, pipeline.groups[name]))
    if labels == "features" or colour == FEATURES:
        features = pipeline.supported_features
        colours = group_colours(len(features), 0 if colour == FEATURES else used + len(regions))
        for (name, nodes), own in zip(features.items(), colours, strict=True):
            regions.append(Region(name, own, np.isin(range(graph.node_count), nodes).astype(float)))
    if labels == "color" and colour not in (GROUPS, FEATURES):
        # A group is often named after its category, and one label then serves both.
        named = {region.name for region in regions if region.shares.any()}
        categories = _category_regions(graph, colouring)
        regions += [each for each in categories if each.name not in named]
    return [region for region in regions if region.shares.any()]


def outline_colours(pipeline: Pipeline, names: Collection[str]) -> dict[str, str]:
    """Of the saved groups. They avoid the legend's colours, unless the legend is about them."""
    used = 0 if pipeline.colour_name == GROUPS else len(pipeline.colouring.swatches)
    return dict(zip(names, group_colours(len(names), used), strict=True))


def _group_region(graph: Graph, name: str, colour: str, rows: Mask) -> Region:
    """The nodes that make up the group exactly, or else those that are mostly of it."""
    shares = selected_shares(graph, rows)
    in_nodes = np.count_nonzero(rows & (graph.fates == 0))
    # Nodes overlap, so the neighbours of whole nodes can be mostly of the group too.
    if np.count_nonzero(rows_in(graph, shares == 1)) == in_nodes:
        return Region(name, colour, shares * (shares == 1))
    sizes = graph.memberships.sizes
    in_bulk = shares * _holds_bulk(shares, sizes)
    if (in_bulk > 0.5).any():
        return Region(name, colour, shares * (shares > 0.5))
    # An outline would claim other rows, so the label points to the group's richest node instead.
    node = int((in_bulk**2 * sizes).argmax())
    here, total = round(shares[node] * sizes[node]), np.count_nonzero(rows)
    name += f" ({here:,} of its {total:,} rows)" * bool(here < total)
    return Region(name, colour, shares * (np.arange(len(shares)) == node), outlined=False)


def _category_regions(graph: Graph, colouring: Colouring) -> Iterator[Region]:
    """Each category, in the nodes of its bulk that it dominates. The pies show all its reach."""
    if colouring.shares is None:
        return
    sizes, largest = graph.memberships.sizes, colouring.shares.max(axis=1)
    for (label, colour), shares in zip(colouring.swatches, colouring.shares.T, strict=True):
        if colour in (OTHER, MISSING):
            continue
        # Where categories are evenly mixed, one is the largest slice by chance.
        usual = np.average(shares, weights=sizes)
        is_enriched = shares > usual + _STANDARD_ERRORS * np.sqrt(usual * (1 - usual) / sizes)
        dominates = (shares > 0.5) | ((shares == largest) & is_enriched)
        named = dominates & _holds_bulk(shares, sizes)
        yield Region(label, colour, shares * named, outlined=False)


def _holds_bulk(shares: Floats, sizes: Counts) -> Mask:
    """The nodes with the most of some rows, down to the one that completes `_BULK` of them."""
    counts = np.rint(shares * sizes)
    ranked = np.sort(counts)[::-1]
    holds: Mask = counts >= ranked[ranked.cumsum().searchsorted(_BULK * ranked.sum())]
    return holds
