"""The words that the controls use for each setting and each of its values."""

from mapperlab.core.geometry.metrics import METRICS
from mapperlab.core.output.colours import SIZE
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
    "aggregate": "Colour nodes by the",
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
    "min_weight": "Rows to make an edge",
    "merge": "Identical nodes",
    "layout": "Layout",
    "axes": "Cloud axes",
    "embedding": "Cloud",
    "pies": "Numbered classes",
    "overlay": "Graph in the cloud",
    "seed": "Random seed",
}

VALUES = {
    **{registry.setting: registry.titles for registry in (METHODS, METRICS, COVERS, CLUSTERERS)},
    "scale": {"standard": "Standard (z-scores)", "robust": "Robust (median)", "none": "None"},
    "missing": {"drop": "Drop them", "median": "Fill with the median"},
    "aggregate": {
        "mean": "Mean",
        "median": "Median",
        "min": "Minimum",
        "max": "Maximum",
        "std": "Standard deviation",
    },
    "layout": {"distance": "By distance in the graph", "lens": "Along the lens"},
    "keep_noise": {"false": "Drop them", "true": "Keep with the nearest row"},
    "merge": {"false": "Keep apart", "true": "Merge"},
    "pies": {"false": "As amounts", "true": "As categories"},
    "embedding": {"false": "A projection", "true": "A neighbour embedding"},
    "overlay": {"false": "Hide", "true": "Show"},
}

_LENS_TITLES = {name: lens.title for name, lens in LENSES.items()}
# The menus that list the table's columns, and what else they offer.
BESIDE_COLUMNS: dict[str, dict[str, str]] = {
    "columns": {},
    "axes": {},
    "lens": _LENS_TITLES,
    "color": {SIZE: "Node size"} | _LENS_TITLES,
}


def with_label(message: str) -> str:
    """A message that opens with a setting's key also names its control, where they differ."""
    name, must, rule = message.partition(" must ")
    if name not in LABELS or name.replace("_", " ") in LABELS[name].lower():
        return message
    return f"{LABELS[name]} ({name}){must}{rule}"
