"""The visitor's own recent tables. `assets/page/recent.js` lists them when the menu opens."""

from dash import html

from mapperlab.components.parts import menu

RECENT = "recent"


def recent_menu() -> html.Details:
    return menu("My tables", [], RECENT)
