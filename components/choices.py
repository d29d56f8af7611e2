"""The words that the controls use for each setting and each of its values."""

from mapperlab.core.colours import SIZE
from mapperlab.core.lenses.registry import LENSES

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
    "cover": "Cover",
    "clusterer": "Clustering",
    "min_samples": "Rows to start a node",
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
    "overlay": "Graph in the cloud",
    "seed": "Random seed",
}

VALUES = {
    "method": {"mapper": "Mapper", "ball": "Ball", "rips": "Rips", "reeb": "Reeb"},
    "scale": {"standard": "Standard (z-scores)", "robust": "Robust (median)", "none": "None"},
    "missing": {"drop": "Drop them", "median": "Fill with the median"},
    "metric": {
        "euclidean": "Euclidean",
        "manhattan": "Manhattan",
        "chebyshev": "Chebyshev",
        "cosine": "Cosine",
        "correlation": "Correlation",
        "hamming": "Hamming",
        "jaccard": "Jaccard",
        "precomputed": "The table holds distances",
    },
    "cover": {
        "uniform": "Uniform",
        "balanced": "Balanced",
        "padded": "Padded (KeplerMapper)",
        "trailing": "Trailing (TDAmapper.jl)",
    },
    "clusterer": {"dbscan": "DBSCAN", "single": "Single linkage", "hdbscan": "HDBSCAN"},
    "aggregate": {
        "mean": "Mean",
        "median": "Median",
        "min": "Minimum",
        "max": "Maximum",
        "std": "Standard deviation",
    },
    "layout": {"distance": "By distance in the graph", "lens": "Along the lens"},
    "merge": {"false": "Keep apart", "true": "Merge"},
    "overlay": {"false": "Hide", "true": "Show"},
}

# Where a control's line of help depends on the method.
_LINK_RADIUS = "Landmarks this close are linked."
HELP_BY_METHOD = {
    "method": {
        "mapper": "Slices the rows along a lens, and clusters each slice.",
        "ball": "Covers the rows with balls of one size. Needs no lens.",
        "rips": "Links nearby rows, and fills in the triangles between them.",
        "reeb": "Traces where the rows split and rejoin as the lens rises.",
    },
    "ball_radius": {"rips": _LINK_RADIUS, "reeb": _LINK_RADIUS},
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
