"""The whole page, before any data arrives."""

from dash import dcc, html

from mapperlab.components.cloud import cloud_view
from mapperlab.components.controls import side_bar
from mapperlab.components.diagnosis import diagnosis_line
from mapperlab.components.graph import graph_view
from mapperlab.components.header import header
from mapperlab.components.ids import Id, Tab
from mapperlab.components.noise import noise_line
from mapperlab.components.panels import (
    columns,
    cover,
    features,
    other_views,
    rows,
    selection,
    stability,
)
from mapperlab.components.parts import action, attributes
from mapperlab.components.placing import placed_line
from mapperlab.components.provenance import provenance_lines
from mapperlab.components.status import selection_line, status_bar

_PANELS = {
    Tab.SELECTION: selection.panel,
    Tab.ROWS: rows.panel,
    Tab.VIEWS: other_views.panel,
    Tab.FEATURES: features.panel,
    Tab.STABILITY: stability.panel,
    Tab.COVER: cover.panel,
    Tab.COLUMNS: columns.panel,
}


def page() -> html.Div:
    views = html.Div([cloud_view(), graph_view(), _notices()], className="views")
    lines = [
        html.Div(id=Id.LEGEND),
        status_bar(),
        placed_line(),
        noise_line(),
        provenance_lines(),
        diagnosis_line(),
    ]
    main = html.Main([views, *lines, _drawer()])
    tooltip = html.Div(id=Id.TOOLTIP, hidden=True, **attributes(aria_hidden="true"))
    return html.Div(
        [header(), side_bar(), main, tooltip, dcc.Store(id=Id.COMMAND)], className="page"
    )


def _notices() -> html.Div:
    progress = html.Div(
        [html.Span(), html.Progress(), action("Cancel", {"tool": "cancel"}, "small")],
        id=Id.PROGRESS,
        role="status",
        hidden=True,
    )
    return html.Div([html.Div(id=Id.MESSAGE, role="alert"), progress], className="notices")


def _drawer() -> html.Section:
    tabs = [
        action(
            tab.value,
            {"toggle": tab.slug},
            "drawer-tab",
            id=f"{tab.slug}-tab",
            aria_expanded="false",
            aria_controls=f"{tab.slug}-panel",
        )
        for tab in Tab
    ]
    panels = [
        html.Div(build(), id=f"{tab.slug}-panel", className="panel", hidden=True)
        for tab, build in _PANELS.items()
    ]
    bar = html.Div(
        [html.Div(tabs, className="drawer-tabs"), selection_line()], className="drawer-bar"
    )
    return html.Section(
        [bar, *panels],
        id=Id.DRAWER,
        **attributes(aria_label="Panels"),
    )
