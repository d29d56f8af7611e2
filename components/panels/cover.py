"""The lens and cover panel's frame and texts. The browser draws its bars, which can be many."""

import math
from enum import StrEnum
from typing import Any

import numpy as np
from dash import html

from mapperlab.core.data.table import Table
from mapperlab.core.output.colours import date_label
from mapperlab.core.topology.lenses.registry import LENSES, lens_column

_TICKS = 5


class CoverId(StrEnum):
    CHANNEL = "slices"
    DRAWING = "slices-drawing"


def panel() -> html.Div:
    return html.Div(html.Div(id=CoverId.DRAWING), className="slices")


def lens_labels(lens: dict[str, Any], name: str, table: Table) -> dict[str, Any]:
    """The texts for one lens of a `cover_report`."""
    column = lens_column(table, name)
    is_date = column is not None and table.column(column).kind == "date"
    low, high = lens["range"]
    # About a thousandth of the range.
    decimals = 2 - math.floor(math.log10(high - low))

    def text(value: float) -> str:
        return date_label(value, high - low) if is_date else f"{round(value, decimals):z.15g}"

    return {
        "title": column or LENSES[name].title,
        "spans": [" to ".join(map(text, ends)) for ends in lens["intervals"]],
        "ticks": list(map(text, np.linspace(low, high, _TICKS).tolist())),
    }
