"""The Share button and its dialog, which `assets/page/share.js` fills in."""

from enum import StrEnum

from dash import html

from mapperlab.components.parts import action, attributes


class ShareId(StrEnum):
    BUTTON = "share"
    DIALOG = "share-dialog"
    TITLE = "share-title"
    LINK = "share-link"
    STATUS = "share-status"
    LOCAL = "share-local"
    REACH = "share-reach"


_LINK_DISCLOSES = (
    "Anyone who has the link and can reach this server can read and download the whole table: "
    "every row and column, also joined annotations and what the graph or a subset leaves out. "
    "They see your settings, selection and groups, and nothing they change alters your view. "
    "The link works until the table is deleted."
)


def share_button() -> html.Div:
    local = [
        html.P([html.B("This link works only on this computer. "), html.Span(id=ShareId.REACH)]),
        html.P("To show the graph to someone else, send it as a web page, which opens offline."),
        action("Export a web page", {"tool": "share-file"}),
    ]
    dialog = [
        html.H2("Share this view", id=ShareId.TITLE),
        html.Div(
            [html.Div(id=ShareId.LINK), action("Copy", {"tool": "share-copy"}, "primary")],
            className="row",
        ),
        html.P(id=ShareId.STATUS, role="status"),
        html.P(_LINK_DISCLOSES),
        html.Div(local, id=ShareId.LOCAL, hidden=True),
        action("Close", {"tool": "share-close"}),
    ]
    return html.Div(
        [
            action("Share", {"tool": "share"}, id=ShareId.BUTTON),
            html.Dialog(dialog, id=ShareId.DIALOG, **attributes(aria_labelledby=ShareId.TITLE)),
        ]
    )
