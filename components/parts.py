"""Small pieces that the whole page shares."""

import base64
import json
from typing import Any

import numpy as np
from dash import dcc, html
from numpy.typing import ArrayLike

PLOTLY_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}
# A mid-grey that reads on both the light and the dark page, so a figure needs no theme.
PLOT_TEXT = "#7c8594"
TRANSPARENT = "rgba(0, 0, 0, 0)"


def attributes(**values: object) -> dict[str, Any]:
    """`aria_label="x"` as `aria-label="x"`."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def action(label: Any, command: dict[str, Any], className: str = "", **props: Any) -> html.Button:
    """A button that runs a command (see `mapperlab.run`) in the browser, with no callback."""
    extra = attributes(data_command=json.dumps(command), **props)
    return html.Button(label, type="button", className=f"button {className}".strip(), **extra)


def menu(label: str, entries: list[Any], element_id: str) -> html.Details:
    """A drop-down list, which closes on a click elsewhere or on an `entry` button in it."""
    listing = html.Div(entries, className="entries")
    return html.Details(
        [html.Summary(label, className="button"), listing], id=element_id, className="menu"
    )


def text_box(element_id: str, label: str, placeholder: str = "", **props: Any) -> html.Label:
    box = dcc.Input(id=element_id, placeholder=placeholder or label, autoComplete="off", **props)
    return html.Label([html.Span(label, className="unseen"), box], className="text-box")


def svg_address(svg: bytes) -> str:
    """A picture as the `src` of an image."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def typed_array(values: ArrayLike, dtype: str) -> dict[str, str]:
    """An array in Plotly's binary form, which `mapperlab.decode` reads too."""
    data = np.ascontiguousarray(values, f"<{dtype}").tobytes()
    return {"dtype": dtype, "bdata": base64.b64encode(data).decode()}
