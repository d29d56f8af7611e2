"""Outlines and labels, as `graph_labels.js` draws them."""

from typing import Any

from mapperlab.core.output.export.svg import path_data
from mapperlab.core.output.labels.annotate import LINE_HEIGHT, Annotations


def labels_drawing(annotations: Annotations) -> dict[str, Any]:
    """A label's box is given from the start of its leader, round which it shrinks under a zoom."""
    borders = [
        {"colour": colour, "path": path_data(rings)} for colour, rings in annotations.borders
    ]
    labels = [
        {
            "lines": lines,
            "colour": colour,
            "leader": leader.round(1).tolist(),
            "offset": (centre - leader[0]).round(1).tolist(),
            "size": size.round(1).tolist(),
        }
        for lines, colour, centre, size, leader in annotations.labels
    ]
    return {"borders": borders, "labels": labels, "lineHeight": LINE_HEIGHT}
