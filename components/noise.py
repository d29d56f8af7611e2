"""The verdict of the test against noise, and the dialog that shows the graphs of noise."""

from enum import StrEnum

from dash import html

from mapperlab.components.panels.work import work_status
from mapperlab.components.parts import action, attributes

SHOWN_COPIES = 5


class NoiseId(StrEnum):
    CHANNEL = "noise"
    GRAPHS_CHANNEL = "noise-graph"
    LINE = "noise-line"
    VERDICT = "noise-verdict"
    OUTLINE = "noise-outline"
    COMPARE = "noise-compare"
    DIALOG = "noise-dialog"
    TITLE = "noise-title"
    GRAPHS = "noise-graphs"


_ABOUT = (
    "Each copy is Gaussian noise with the size, mean and covariance of your table, drawn under the "
    "same settings. For windows, it is a Gaussian series that is as smooth as yours. "
    "Whatever the copies show as well is no finding."
)


def noise_line() -> html.Div:
    """Filled in by `assets/panels/noise.js`."""
    outline = action(
        "Outline",
        {"tool": "noise-outline"},
        "small",
        id=NoiseId.OUTLINE,
        title="Outline the supported features on the graph",
        aria_pressed="true",
    )
    return html.Div(
        [
            html.P(id=NoiseId.VERDICT, **attributes(aria_live="polite")),
            work_status(NoiseId.CHANNEL),
            outline,
            action("Compare with noise", {"tool": "noise-compare"}, "small", id=NoiseId.COMPARE),
            _dialog(),
        ],
        id=NoiseId.LINE,
    )


def _dialog() -> html.Dialog:
    names = ["Your table", *(f"Noise copy {n + 1}" for n in range(SHOWN_COPIES))]
    figures = [
        html.Figure(
            [
                html.Canvas(role="img", **attributes(aria_label=f"The graph of: {name}")),
                html.Figcaption([html.B(name), html.Span(className="help")]),
            ]
        )
        for name in names
    ]
    parts = [
        html.H2("Your graph beside those of noise", id=NoiseId.TITLE),
        html.P(_ABOUT),
        html.Div(figures, id=NoiseId.GRAPHS),
        action("Close", {"tool": "noise-close"}),
    ]
    return html.Dialog(parts, id=NoiseId.DIALOG, **attributes(aria_labelledby=NoiseId.TITLE))
