"""The progress of a panel's background job."""

from dash import html


def work_status(name: str) -> html.Div:
    """Filled in by `mapperlab.watch(name)`."""
    return html.Div(id=f"{name}-status", className="row work")
