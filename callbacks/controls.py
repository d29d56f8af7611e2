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
        for element in control.inputs:
            app.clientside_callback(in_browser("edited"), Input(element, "value"))
        if control.name in BESIDE_COLUMNS:
            menu = control.part("input")
            app.clientside_callback(
                in_browser("searched"), Input(menu, "search_value"), State(menu, "value")
            )
