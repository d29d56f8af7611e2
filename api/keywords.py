"""The settings as keywords: typed for editors, and spelled out for `help` and notebooks."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from textwrap import fill
from typing import Any, TypeAlias, TypedDict, TypeVar

from numpy.typing import ArrayLike

from mapperlab.core.base.settings import Aggregate, Scale, Settings
from mapperlab.core.topology.methods.registry import METHODS

Function = TypeVar("Function", bound=Callable[..., Any])
Names: TypeAlias = str | Sequence[str]


class ReadKeywords(TypedDict, total=False):
    separator: str | None
    decimal: str | None
    header: bool | None
    skip_rows: int | None
    encoding: str | None
    sheet: str | None
    layer: str | None
    date_order: str | None
    blank: Names | None
    kind: Names | None
    keep_subtotals: bool
    keep_censored: bool | None
    transpose: bool
    keep_descriptions: bool
    join: Any
    join_on: str | None
    join_repeats: str | None
    join_reading: Names | None


class SuggestKeywords(ReadKeywords, total=False):
    """Those that say nothing about how the points become a graph."""

    columns: Names | None
    transform: str | None
    transform_columns: Names | None
    variable_columns: int | None
    window: int | None
    order_by: Names | None
    series_by: Names | None
    scale: Scale | None
    missing: str | None
    metric: str | Callable[..., float] | None
    reduce: int | None
    seed: int
    color: str | ArrayLike | None
    labels: str | None
    aggregate: Aggregate
    pies: bool | None
    layout: str
    axes: Names | None
    embedding: bool | None
    overlay: bool
    image: str | Sequence[int] | None
    arrows: bool | None


class CommonKeywords(SuggestKeywords, total=False):
    """Those that the function of every method takes."""

    sigma: float | None
    exponent: float
    neighbors: int | None
    ball_radius: float | None
    min_size: int
    min_weight: int
    merge: bool


class RipsKeywords(CommonKeywords, total=False):
    landmarks: str | ArrayLike | None


class Keywords(RipsKeywords, total=False):
    method: str
    lens_min: float | Sequence[float] | None
    lens_max: float | Sequence[float] | None
    intervals: int | Sequence[int] | None
    overlap: float | Sequence[float] | None
    cover: str | ArrayLike | None
    clusterer: Any
    radius: float | None
    min_samples: int | None
    keep_noise: bool | None
    bins: int
    max_dim: int


def of_method(name: str) -> list[str]:
    """The keywords that have an effect under one method."""
    idle = {"method", *METHODS[name].idle_settings}
    return [keyword for keyword in Settings.model_fields if keyword not in idle]


def takes_settings(names: Iterable[str] = Settings.model_fields) -> Callable[[Function], Function]:
    """Replace `**settings` by these keywords, in a function's signature and in its docstring."""

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=Settings.model_fields[name].default,
                annotation=Keywords.__annotations__[name],
            )
            for name in names
            if name not in signature.parameters and name != "lens"
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *added])
        text = inspect.getdoc(function) or ""
        function.__doc__ = text.replace("**settings\n", "".join(map(_described, added)))
        return function

    return spell_out


def _described(keyword: inspect.Parameter) -> str:
    default = "optional" if keyword.default is None else f"default {keyword.default!r}"
    description = Settings.model_fields[keyword.name].description or ""
    lines = fill(description, 88, initial_indent="    ", subsequent_indent="    ")
    return f"{keyword.name} : {default}\n{lines}\n"
