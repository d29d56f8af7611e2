"""The frame of the other views. The browser adds a button for each as it is found."""

from dash import html

from mapperlab.components.panels.work import work_status
from mapperlab.components.parts import attributes

CHANNEL = "views"
_HOW = "The same rows and columns, seen in different ways. Click a view to open it."


def panel() -> html.Div:
    bar = html.Div([html.P(_HOW, className="help"), work_status(CHANNEL)], className="row")
    cards = html.Div(id="views-list", role="group", **attributes(aria_label="Other views"))
    return html.Div([bar, cards], className="other-views")
