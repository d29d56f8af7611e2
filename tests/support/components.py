"""Reading Dash components without a browser."""

import json

from dash.development.base_component import Component


def within(tree):
    """Every component and every text, in the order of the page."""
    if isinstance(tree, list | tuple):
        for child in tree:
            yield from within(child)
    elif tree is not None:
        yield tree
        if isinstance(tree, Component):
            yield from within(getattr(tree, "children", None))


def text_of(tree):
    return "".join(str(part) for part in within(tree) if not isinstance(part, Component))


def commands_of(tree):
    """Each button's label, and the command that it runs."""
    buttons = [part for part in within(tree) if hasattr(part, "data-command")]
    return {text_of(button): json.loads(getattr(button, "data-command")) for button in buttons}
