"""The features that beat noise, for colouring and labelling a graph."""

import numpy as np

from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.noise.report import features_report
from mapperlab.core.analysis.noise.verdict import findings
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.base.arrays import Indices


def supported_nodes(pipeline: GraphPipeline) -> dict[str, Indices]:
    """The nodes of each feature that the verdict counts, by its name. It runs the test."""
    report = features_report(pipeline)
    results = report["features"] + report["communities"]
    features = [
        Feature(each["kind"], each["name"], np.array(each["nodes"]), np.array(each["rows"]))
        for each in results
    ]
    return {each.name: each.nodes for each in findings(features, results)}
