"""The words that the controls use for each setting and each of its values."""

from mapperlab.core.base.settings import NO_COLUMN
from mapperlab.core.geometry.metrics import METRICS
from mapperlab.core.geometry.points.transforms import TRANSFORMS
from mapperlab.core.output.colours import OWN_COLOURS
from mapperlab.core.topology.clusters.registry import CLUSTERERS
from mapperlab.core.topology.covers.registry import COVERS
from mapperlab.core.topology.lenses.registry import LENSES
from mapperlab.core.topology.methods.registry import METHODS

LABELS = {
    "method": "Method",
    "columns": "Columns",
    "lens": "Lens",
    "intervals": "Intervals",
    "overlap": "Overlap, %",
    "radius": "Cluster radius",
    "ball_radius": "Ball radius",
    "color": "Colour",
    "labels": "Labels",
    "aggregate": "Colour nodes by the",
    "transform": "Transform",
    "transform_columns": "Transformed columns",
    "variable_columns": "Most variable columns",
    "window": "Window, rows",
    "order_by": "In the order of",
    "series_by": "One series for each",
    "scale": "Scaling",
    "missing": "Rows with a blank",
    "metric": "Distance",
    "reduce": "Principal components",
    "cover": "Cover",
    "clusterer": "Clustering",
    "min_samples": "Rows to start a node",
    "keep_noise": "Noise rows",
    "bins": "Histogram bins",
    "landmarks": "Landmarks",
    "max_dim": "Highest dimension",
    "sigma": "Density width",
    "exponent": "Exponent",
    "neighbors": "Neighbours",
    "lens_min": "Lens from",
    "lens_max": "Lens to",
    "min_size": "Rows to keep a node",
    "min_weight": "Rows to make an edge",
    "merge": "Identical nodes",
    "layout": "Layout",
    "axes": "Cloud axes",
    "embedding": "Cloud",
    "pies": "Numbered classes",
    "overlay": "Graph in the cloud",
    "image": "Image shape",
    "arrows": "Arrows of time",
    "seed": "Random seed",
}

VALUES = {
    **{registry.setting: registry.titles for registry in (METHODS, METRICS, COVERS, CLUSTERERS)},
    "transform": TRANSFORMS.titles,
    "scale": {"standard": "Standard (z-scores)", "robust": "Robust (median)", "none": "None"},
    "missing": {"drop": "Drop them", "median": "Fill with the median"},
    "aggregate": {
        "mean": "Mean",
        "median": "Median",
        "min": "Minimum",
        "max": "Maximum",
        "std": "Standard deviation",
    },
    "labels": {
        "groups": "Saved groups",
        "color": "Groups and categories",
        "features": "Groups and features",
        "none": "None",
    },
    "layout": {"distance": "By distance in the graph", "lens": "Along the lens"},
    "keep_noise": {"false": "Drop them", "true": "Keep with the nearest row"},
    "merge": {"false": "Keep apart", "true": "Merge"},
    "pies": {"false": "As amounts", "true": "As categories"},
    "embedding": {"false": "A projection", "true": "A neighbour embedding"},
    "overlay": {"false": "Hide", "true": "Show"},
    "arrows": {"false": "Hide", "true": "Show"},
}

_LENS_TITLES = {name: lens.title for name, lens in LENSES.items()}
# The menus that list the table's columns, and what else they offer.
BESIDE_COLUMNS: dict[str, dict[str, str]] = {
    "columns": {},
    "transform_columns": {},
    "order_by": {NO_COLUMN: "The table's rows"},
    "series_by": {NO_COLUMN: "Whole table"},
    "axes": {},
    "lens": _LENS_TITLES,
    "color": OWN_COLOURS | _LENS_TITLES,
}


def with_label(message: str) -> str:
    """A message that opens with a setting's key also names its control, where they differ."""
    name, must, rule = message.partition(" must ")
    if name not in LABELS or name.replace("_", " ") in LABELS[name].lower():
        return message
    return f"{LABELS[name]} ({name}){must}{rule}"
