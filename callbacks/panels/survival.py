"""Survival as the Selection panel shows it."""

from contextlib import suppress
from typing import Any

from mapperlab.callbacks.channel import Message
from mapperlab.components.panels.explanation import remark
from mapperlab.components.panels.survival import outcome_bar, survival_offer, survival_view
from mapperlab.core.analysis.explain.explanation import THE_SELECTION
from mapperlab.core.analysis.explain.findings import compared_on_page
from mapperlab.core.analysis.explain.named import group_masks
from mapperlab.core.analysis.explain.survival import survival_of
from mapperlab.core.analysis.survival.columns import (
    censored_times,
    possible_events,
    possible_times,
)
from mapperlab.core.analysis.survival.comparison import Survival
from mapperlab.core.analysis.survival.outcome import event_values, outcome_columns, read_outcome
from mapperlab.core.base.errors import ChoiceNeededError, LimitError, MapperLabError, SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.output.labels.regions import outline_colours
from mapperlab.core.output.pipeline import Pipeline

# Clinical columns stand at either end of a wide table.
_OPTIONS_AT_EACH_END = 100


def has_survival(pipeline: Pipeline) -> bool:
    return pipeline.stages.hold("has survival", {}, lambda: bool(censored_times(pipeline.table)))


def offer(pipeline: Pipeline) -> list[Any]:
    """For a table whose columns could be an outcome, though their names do not say so."""
    table = pipeline.table
    could_be = not has_survival(pipeline) and possible_events(table, 2) and possible_times(table)
    return [survival_offer()] if could_be else []


def survival_shown(pipeline: Pipeline, state: Message) -> Survival:
    """`state` is the page's selection, groups, comparison and outcome, and `every_group`."""
    groups, picked_by = compared_on_page(
        pipeline.table, state["selection"], state["groups"], _sides(state)
    )
    if groups and groups[0][0] == THE_SELECTION:
        # A selection that was saved goes under its name, which a figure needs.
        saved, (_, rows) = group_masks(state["groups"], pipeline.table), groups[0]
        same = (name for name in saved.keys() - dict(groups) if (saved[name] == rows).all())
        groups[0] = min(same, default=THE_SELECTION), rows
    return survival_of(pipeline, groups, OutcomeOptions.parse(state["outcome"]), picked_by)


def survival_panel(pipeline: Pipeline, request: Message) -> list[Any]:
    from mapperlab.core.output.export.curves import curves_figure  # Matplotlib is slow to import.

    table, options = pipeline.table, OutcomeOptions.parse(request["outcome"])
    time, event = columns = outcome_columns(table, options)
    values, meant = list[str](), tuple[str, ...]()
    with suppress(MapperLabError):
        values = list(event_values(table, event)) if event else []
        meant = read_outcome(table, options).event_values
    candidates = _ends(possible_times(table)), _ends(possible_events(table))
    bar = outcome_bar(columns, candidates, values, meant)
    if not (time and event):
        return [bar, *remark("Choose the follow-up time, and the column that says how it ended.")]
    try:
        survival = survival_shown(pipeline, request)
    except ChoiceNeededError:
        return [bar, *remark(f"Which value of {event} means that the event happened? Click it.")]
    except (SettingError, LimitError) as error:
        return [bar, *remark(str(error))]
    has_choice = len(request["groups"]) > 1 and (request["selection"] or request["comparison"][0])
    colours = outline_colours(pipeline, [group["name"] for group in request["groups"]])
    figure = curves_figure(survival, "svg", colours, small=True, caption=False)
    return [bar, survival_view(survival, figure, request["every_group"] if has_choice else None)]


def _sides(state: Message) -> list[str | None]:
    """The names of the groups to compare, with None for the selection."""
    first, second = state["comparison"] or (None, None)
    if state["every_group"] or not (first or state["selection"]):
        names = [group["name"] for group in state["groups"]]
        return sorted(names, key=lambda name: name == second)
    return [first, second]


def _ends(names: list[str]) -> list[str]:
    return list(dict.fromkeys([*names[:_OPTIONS_AT_EACH_END], *names[-_OPTIONS_AT_EACH_END:]]))
