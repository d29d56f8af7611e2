"""New rows on the page. `assets/panels/placing.js` fills in the line."""

from dash import html

from mapperlab.components.parts import action


def place_button() -> html.Button:
    about = "Put the rows of a second file, with the same columns, on this graph"
    return action("Place new rows…", {"tool": "place"}, "small", id="place", title=about)


def placed_line() -> html.P:
    return html.P(id="placed", role="status")
