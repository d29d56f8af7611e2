"""The tables that open without a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mapperlab.core.data.examples import shapes
from mapperlab.core.data.table import Column, Table


@dataclass(frozen=True)
class Example:
    """`defaults` are settings that show the table well; `about` says what to look for.

    With `opens_unset`, the menu sets the `defaults` aside, and gives the table's first graph.
    """

    title: str
    load: Callable[[], Table]
    defaults: dict[str, object]
    about: str
    opens_unset: bool = False


def _from_scikit_learn(name: str, label: str) -> Table:
    from sklearn import datasets

    dataset = getattr(datasets, f"load_{name}")()
    measurements = (Column(str(each), "number") for each in dataset.feature_names)
    classes = Column(label, "category", tuple(map(str, dataset.target_names)))
    values = np.ascontiguousarray(np.column_stack([dataset.data, dataset.target]))
    return Table((*measurements, classes), values)


_ALONG_X: dict[str, object] = {"scale": "none", "lens": ("x",), "min_samples": 1, "color": "x"}

EXAMPLES: dict[str, Example] = {
    "torus": Example(
        "Torus",
        shapes.torus,
        _ALONG_X
        | {
            "intervals": (15,),
            "overlap": (3 / 7,),
            "cover": "trailing",
            "radius": 1.0,
            "aggregate": "max",
        },
        "2,000 points on a torus with radii 3 and 1. Slices along x fall in two where they cross "
        "the hole, so Mapper finds one loop. Ball Mapper also finds the one round the tube.",
    ),
    "circle": Example(
        "Circle",
        shapes.circle,
        _ALONG_X
        | {
            "intervals": (10,),
            "overlap": (0.35,),
            "radius": 0.2,
            "ball_radius": 0.5,
            "landmarks": "greedy",
        },
        "1,000 noisy points on the unit circle: one loop. Lower the radius until it breaks.",
    ),
    "sphere": Example(
        "Sphere",
        shapes.sphere,
        _ALONG_X | {"intervals": (10,), "overlap": (0.35,), "radius": 0.35},
        "1,500 points on the unit sphere. Each slice is one band, so the graph is a path: "
        "a hollow is not a loop.",
    ),
    "flares": Example(
        "Flares",
        shapes.flares,
        _ALONG_X | {"intervals": (15,), "overlap": (0.35,), "radius": 0.9, "color": "arm"},
        "Three arms leave a dense core, as subtypes of a disease leave the healthy. "
        "Select a tip to see what sets it apart.",
    ),
    "double_torus": Example(
        "Double torus",
        shapes.double_torus,
        _ALONG_X | {"intervals": (22,), "overlap": (0.35,), "radius": 0.8},
        "A surface with two holes, and a loop for each. Switch to Reeb for the exact graph "
        "that Mapper estimates.",
    ),
    "digits": Example(
        "Handwritten digits",
        partial(_from_scikit_learn, "digits", "digit"),
        {
            "scale": "none",
            "lens": ("pca1", "pca2"),
            "intervals": (10,),
            "overlap": (0.35,),
            "radius": 24.0,
            "min_samples": 3,
            "color": "digit",
        },
        "1,797 images of 8 × 8 pixels (Alpaydin and Kaynak, from scikit-learn). The graph is "
        "built without the labels, yet most nodes hold a single digit.",
        opens_unset=True,
    ),
    "breast_cancer": Example(
        "Breast cancer",
        partial(_from_scikit_learn, "breast_cancer", "diagnosis"),
        {
            "scale": "standard",
            "lens": ("pca1", "pca2"),
            "intervals": (8,),
            "overlap": (0.5,),
            "radius": 8.0,
            "min_samples": 2,
            "color": "diagnosis",
        },
        "30 measurements of cell nuclei in 569 biopsies (Wolberg, Street and Mangasarian, from "
        "scikit-learn). Benign and malignant lie at opposite ends, with a mixed band between.",
    ),
}
