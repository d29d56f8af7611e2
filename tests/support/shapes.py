"""Judging what the defaults find in a cloud of known shape."""

import mapperlab as ml
from support.zoo import found_shape


def is_right(shape, rows, seed):
    graph = ml.mapper(shape.cloud(rows, seed))
    return shape.is_shown_by(found_shape(graph.nodes, graph.edges.tolist(), rows))


def of_kind(report, kind):
    return [each for each in report["features"] if each["kind"] == kind]


def steady(report, kind):
    return sum(each["confidence"] >= 0.9 for each in of_kind(report, kind))
