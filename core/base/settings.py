"""Every setting. A field is at once a URL key, a flag and a Python keyword.

Each layer is handed only the part that it reads. The names of methods, metrics, lenses, covers
and clusterers are checked by their registries.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from numbers import Integral
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

import numpy as np
from pydantic import Field, PlainValidator, model_validator

from mapperlab.core.base.options import Options, Several, option
from mapperlab.core.base.read_options import ReadOptions

Scale: TypeAlias = Literal["standard", "robust", "none"]
LandmarkRule: TypeAlias = Literal["greedy", "farthest"]
Landmarks: TypeAlias = LandmarkRule | int | tuple[int, ...]
Aggregate: TypeAlias = Literal["mean", "median", "min", "max", "std"]
Intervals: TypeAlias = tuple[tuple[float, float], ...]

ONE_FOR_EACH_LENS = ("intervals", "overlap", "lens_min", "lens_max")
DEFAULT_LENS = ("pca1",)
# For `order_by` and `series_by`, where leaving them out would have a column chosen.
NO_COLUMN = "none"
NO_IMAGE = "none"

MAX_INTERVALS = MAX_COMPONENTS = MAX_WINDOW = 1000
_LARGEST_INT32 = 2**31 - 1
_PLANE = "[1-9][0-9]{0,4}x[1-9][0-9]{0,4}"


def _from_json(value: Any) -> Any:
    """In an address or a flag, a list that stands for one value is written as JSON."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.startswith("["):
            return json.loads(value)
    return value


def _cover(value: Any) -> Any:
    """A cover's name, or its intervals: one list for all lenses, or one each."""
    value = _from_json(value)
    if isinstance(value, str):
        return value
    try:
        lists = [value] if np.ndim(value[0]) == 1 else value
        covers = tuple(tuple((float(low), float(high)) for low, high in each) for each in lists)
    except (TypeError, ValueError, LookupError):
        raise ValueError("must be a cover's name or a list of (low, high) pairs") from None
    if not all(each and all(low <= high for low, high in each) for each in covers):
        raise ValueError("must have intervals whose low end is not above the high end")
    return covers


def _metric(value: Any) -> Any:
    if not (isinstance(value, str) or callable(value)):
        raise ValueError("must be a metric's name, or a function of two rows")
    return value


def _clusterer(value: Any) -> Any:
    if not (isinstance(value, str) or hasattr(value, "fit_predict")):
        raise ValueError("must be a clusterer's name, or a scikit-learn clusterer")
    return value


def _landmarks(value: Any) -> Any:
    """A rule's name, a count of random rows, or the row numbers themselves."""
    value = _from_json(value)
    if isinstance(value, str) and value in get_args(LandmarkRule):
        return value
    if isinstance(value, Integral) or (isinstance(value, str) and value.isdecimal()):
        if int(value) >= 1:
            return int(value)
    elif (rows := np.asarray(value)).ndim == 1 and rows.size and rows.dtype.kind in "iu":
        return tuple(rows.tolist())
    raise ValueError("must be greedy, farthest, a count of at least 1, or row numbers")


def _image(value: Any) -> Any:
    """An image's shape, as text. A caller may also give its sides, or False for none."""
    if isinstance(value, tuple | list):
        value = "x".join(map(str, value))
    text = NO_IMAGE if value is False else re.sub(r" *[x×] *", "x", str(value).strip().lower())
    if not re.fullmatch(rf"{NO_IMAGE}|({_PLANE}(x3)?|3x{_PLANE})( transposed)?", text):
        raise ValueError("must be a height and width such as 28x28, 32x32x3 in colour, or none")
    return text


class SpaceSettings(Options):
    """How rows become points. What is left out (`None`) is chosen from the data."""

    columns: Several[str] | None = option(None, "The columns that make rows alike.", min_length=1)
    transform: str | None = option(
        None, "What the numbers are turned into before distances are measured."
    )
    transform_columns: Several[str] | None = option(
        None, "The columns that are transformed; by default all.", min_length=1
    )
    variable_columns: int | None = option(
        None, "How many of the most variable columns are kept, or 0 for all.", ge=0
    )
    window: int | None = option(
        None, "How many consecutive rows of a series make one point.", ge=1, le=MAX_WINDOW
    )
    order_by: Several[str] | None = option(
        None, "The columns that put a series in time order, or none.", min_length=1
    )
    series_by: Several[str] | None = option(
        None, "The columns that tell one subject's series from the next, or none.", min_length=1
    )
    scale: Scale | None = option(None, "How columns in different units are made comparable.")
    missing: Literal["drop", "median"] | None = option(
        None, "Leave out the rows that have a blank, or fill it with the column's median."
    )
    metric: Annotated[str | Callable[..., float] | None, PlainValidator(_metric)] = option(
        None, "How the distance between two rows is measured."
    )
    reduce: int | None = option(
        None,
        "The principal components on which distances are measured, or 0 for the columns.",
        ge=0,
        le=MAX_COMPONENTS,
    )


class GraphSettings(SpaceSettings):
    """How points become a graph. What is left out (`None`) is chosen from the data."""

    method: str = option(
        "mapper",
        "Cluster slices (Mapper), cover with balls, link near rows (Rips) or trace levels.",
    )

    lens: Several[str] | None = option(
        None, "The quantity along which rows are sliced.", min_length=1, max_length=2
    )
    sigma: float | None = option(None, "The width of the density lens.", gt=0)
    exponent: float = option(1.0, "The power of the distances in the eccentricity lens.", gt=0)
    neighbors: int | None = option(
        None, "How many of its nearest rows each row is linked to.", ge=1
    )
    lens_min: Several[float] | None = option(
        None, "Where the cover starts; by default the smallest lens value.", max_length=2
    )
    lens_max: Several[float] | None = option(
        None, "Where the cover ends; by default the largest lens value.", max_length=2
    )

    intervals: Several[Annotated[int, Field(ge=1, le=MAX_INTERVALS)]] | None = option(
        None, "How many slices or patches there are. More show finer detail.", max_length=2
    )
    overlap: Several[Annotated[float, Field(ge=0, lt=1)]] | None = option(
        None, "How many of their rows neighbours share. More joins more nodes.", max_length=2
    )
    cover: Annotated[str | tuple[Intervals, ...] | None, PlainValidator(_cover)] = option(
        None, "Slices along the lens, or patches of neighbouring rows, which need no lens."
    )

    clusterer: Annotated[Any, PlainValidator(_clusterer)] = option(
        None, "How each slice or patch is split into nodes."
    )
    radius: float | None = option(None, "Rows this close to each other join one node.", gt=0)
    min_samples: int | None = option(
        None,
        "The rows needed within the radius to start a node; lone rows are dropped as noise.",
        ge=1,
        le=_LARGEST_INT32,
    )
    keep_noise: bool | None = option(
        None,
        "Put each noise row in the nodes of the nearest clustered row, instead of dropping it.",
    )
    bins: int = option(10, "The histogram bins in which single linkage seeks a gap.", ge=2, le=1000)

    ball_radius: float | None = option(None, "How far a ball reaches from its landmark.", gt=0)
    landmarks: Annotated[Landmarks | None, PlainValidator(_landmarks)] = option(
        None, "The centres of the balls: greedy, farthest, or a random count."
    )
    max_dim: int = option(2, "The highest dimension of a Vietoris–Rips simplex.", ge=1, le=8)

    min_size: int = option(1, "Nodes with fewer rows are left out.", ge=1, le=_LARGEST_INT32)
    min_weight: int = option(1, "The rows two nodes must share to be joined.", ge=1)
    merge: bool = option(False, "Merge nodes that hold exactly the same rows.")
    seed: int = option(0, "The seed of every random choice.", ge=0, le=_LARGEST_INT32)

    @model_validator(mode="after")
    def _check_one_value_for_each_lens(self) -> Self:
        for name in ONE_FOR_EACH_LENS:
            given = len(getattr(self, name) or ())
            if given > len(self.lens or DEFAULT_LENS):
                raise ValueError(
                    f"{name} has {given} values for one lens; give one, or two lenses."
                )
        return self


class PictureSettings(Options):
    """How a graph and its points are drawn."""

    color: str | None = option(None, "A column, a lens, the size of the nodes, or groups.")
    labels: Literal["groups", "color", "features", "none"] | None = option(
        None,
        "What is named on the graph: saved groups, with the colour's categories or features.",
    )
    aggregate: Aggregate = option("mean", "How the values of a node's rows become its colour.")
    pies: bool | None = option(
        None, "Show a colour whose whole numbers stand for classes as a category."
    )
    layout: Literal["distance", "lens"] = option(
        "distance", "Place nodes by their distance in the graph, or along the lens."
    )
    axes: Several[str] | None = option(
        None, "The columns on the cloud's axes; by default a projection.", max_length=3
    )
    embedding: bool | None = option(
        None, "Place the cloud's rows beside their neighbours, instead of projecting them."
    )
    overlay: bool = option(False, "Draw the graph inside the cloud.")
    image: Annotated[str | None, PlainValidator(_image)] = option(
        None, "The height and width of the image that each row holds, such as 28x28, or none."
    )
    arrows: bool | None = option(
        None, "Show how rows move between nodes in time, where that has a direction."
    )


class Settings(PictureSettings, GraphSettings, ReadOptions):
    """All the settings, for reading, for the graph and for the picture, under their flat names."""


# Each suggested view decides these for itself, and leaves the others to the user.
OF_A_VIEW = tuple(
    name for name in GraphSettings.model_fields if name not in (*SpaceSettings.model_fields, "seed")
)
