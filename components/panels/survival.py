"""Survival in the Selection panel: the choice of its columns, the curves and their numbers."""

from collections.abc import Sequence
from typing import Any

from dash import html

from mapperlab.components.export import CURVE_FORMATS
from mapperlab.components.ids import Props
from mapperlab.components.parts import action, attributes, svg_address
from mapperlab.core.analysis.survival.comparison import HEADINGS, Survival

TOGGLE = "survival"


def survival_toggle() -> html.Button:
    hint = "Kaplan–Meier curves, the log-rank test and the hazard ratio"
    return action("Survival", {"tool": TOGGLE}, "small", id=TOGGLE, title=hint, hidden=True)


def survival_props(is_recognised: bool) -> Props:
    """The button appears only for a table with a follow-up time and an event."""
    return {TOGGLE: {"hidden": not is_recognised}}


def survival_offer() -> html.P:
    link = action("Compare survival", {"tool": TOGGLE}, "link")
    return html.P(["Is one of these columns a follow-up time? ", link], className="help")


def outcome_bar(
    columns: tuple[str | None, str | None],
    candidates: tuple[Sequence[str], Sequence[str]],
    values: Sequence[str],
    meant: Sequence[str],
) -> html.Div:
    """`values` are those of the event column, of which the `meant` ones are the event."""
    time, event = map(_menu, ("time", "event"), columns, candidates)

    def after_click(value: str) -> list[str]:
        toggled = [each for each in values if (each in meant) != (each == value)]
        return toggled if len(values) > 2 and toggled else [value]

    buttons = [
        action(
            value,
            {
                "outcome": {
                    "time": columns[0],
                    "event": columns[1],
                    "event_value": after_click(value),
                }
            },
            "small",
            aria_pressed=str(value in meant).lower(),
            aria_label=f"{value} is the event",
        )
        for value in values
    ]
    parts: list[Any] = ["Follow-up time", time, "Event when", event, "is" * bool(values), *buttons]
    return html.Div(parts, className="buttons outcome")


def survival_view(survival: Survival, figure: bytes, every_group: bool | None) -> html.Div:
    """`every_group` is whether all saved groups are on show, or None if there is no such choice."""
    head = html.Tr([html.Th(heading) for heading in HEADINGS])
    lines = [
        html.Tr([html.Th(name, scope="row", title=name), *map(html.Td, cells)])
        for name, *cells in survival.lines
    ]
    buttons = [
        action(suffix.upper(), {"export": name}, "small", title="Export the curves")
        for suffix, name in CURVE_FORMATS.items()
    ]
    words: list[Any] = [
        html.P(survival.summary, className="gist", role="status"),
        html.P(survival.warning, className="circular") if survival.warning else None,
        html.Div(["Export", *buttons], className="buttons"),
    ]
    if every_group is not None:
        label = "Show only the two chosen above" if every_group else "Show all saved groups"
        words.append(action(label, {"tool": "every-group"}, "link"))
    picture = html.Img(src=svg_address(figure), alt="Kaplan–Meier curves, with the numbers at risk")
    table = html.Table([html.Thead(head), html.Tbody(lines)], className="ranking")
    notes = [survival.outcome.definition, survival.key, *survival.notes]
    small_print = html.P(" ".join(notes), className="help")
    return html.Div([picture, html.Div(words), table, small_print], className="survival")


def _menu(role: str, chosen: str | None, names: Sequence[str]) -> html.Select:
    listed = ["" if chosen is None else chosen, *(name for name in names if name != chosen)]
    options = [html.Option(name or "Choose…", value=name) for name in listed]
    label = attributes(aria_label=f"The {role} column")
    # The choice is the first option, which a new element shows; the key makes it a new one.
    return html.Select(options, id=f"survival-{role}", key=f"{role}:{chosen}", **label)
