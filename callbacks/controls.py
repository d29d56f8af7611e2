"""The side bar and commands, handed to the browser's scripts."""

from dash import Dash, Input, State

from mapperlab.callbacks.channel import in_browser
from mapperlab.components.choices import BESIDE_COLUMNS
from mapperlab.components.controls import CONTROLS
from mapperlab.components.ids import Id


def register(app: Dash) -> None:
    app.clientside_callback(
        in_browser("start"), Input(Id.CONTROLS, "data"), prevent_initial_call=False
    )
    app.clientside_callback(in_browser("command"), Input(Id.COMMAND, "data"))
    for control in CONTROLS:
        box = control.part("input")
        if control.kind != "buttons":
            app.clientside_callback(in_browser("edited"), Input(box, "value"))
        if control.name in BESIDE_COLUMNS:
            app.clientside_callback(
                in_browser("searched"), Input(box, "search_value"), State(box, "value")
            )
