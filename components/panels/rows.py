"""The Rows panel: the table itself, fetched a block of rows and a window of columns at a time."""

from enum import StrEnum

from dash import html
from dash_ag_grid import AgGrid

from mapperlab.components.ids import Props
from mapperlab.components.parts import action, attributes, text_box
from mapperlab.components.placing import place_button

CHANNEL = "rows"


class RowsId(StrEnum):
    GRID = "rows-grid"
    HOLDER = "rows-holder"
    READER = "row-reader"
    SEARCH = "rows-search"


def panel() -> html.Div:
    bar = [
        action("Selected rows", {"rows": "selected"}, "small", id="rows-selected"),
        action("All rows", {"rows": "all"}, "small", id="rows-all"),
        place_button(),
        html.P(id="rows-count", role="status"),
        html.P("Click a row to select it; tick or Shift-click to add.", className="help"),
        text_box(RowsId.SEARCH, "Find a column"),
        action("‹", {"columns": -1}, "small", id="columns-back", aria_label="Earlier columns"),
        html.P(id="columns-count"),
        action("›", {"columns": 1}, "small", id="columns-next", aria_label="Later columns"),
    ]
    reader = html.Section(
        id=RowsId.READER, hidden=True, tabIndex=0, **attributes(aria_label="One row in full")
    )
    body = html.Div([html.Div(id=RowsId.HOLDER), reader], className="rows-body")
    return html.Div([html.Div(bar, className="buttons"), body], className="rows")


def grid_props() -> Props:
    """The grid joins the page when the panel first opens, so that nobody else waits for it."""
    options = {
        "rowHeight": 26,
        "headerHeight": 30,
        "cacheBlockSize": 100,
        "maxBlocksInCache": 20,
        # One is spent on Dash's own data source, which asks once before ours replaces it.
        "maxConcurrentDatasourceRequests": 2,
        "blockLoadDebounceMillis": 40,
        "suppressMultiSort": True,
        "suppressMovableColumns": True,
        "animateRows": False,
    }
    style = {"height": "100%"}
    grid = AgGrid(id=RowsId.GRID, rowModelType="infinite", dashGridOptions=options, style=style)
    return {RowsId.HOLDER: {"children": grid}}
