"""A change keeps every other setting, unless it takes away that setting's meaning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from mapperlab.core.analysis.defaults.cycles import CHOSEN_FOR_WINDOWS, choose_metric
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.query import (
    Query,
    parse_query,
    query_text,
    settings_from_query,
    settings_to_query,
)
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.metrics import DEFAULT_METRIC, METRICS
from mapperlab.core.geometry.points.prepare import DETAILS, OFF, scale_after, steps_in_use
from mapperlab.core.service.column_overview import columns_in_use
from mapperlab.core.service.rereading import colour_by_annotations, read_again, settings_that_fit
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.service.view import full_query, open_source
from mapperlab.core.service.workspace import Workspace
from mapperlab.core.topology.clusters.registry import CLUSTERERS
from mapperlab.core.topology.covers.registry import COVERS, DEFAULT_COVER, PATCHES
from mapperlab.core.topology.lenses.registry import LENSES
from mapperlab.core.topology.methods.registry import METHODS

_SPACE = ("columns", "scale", "metric", "reduce", *steps_in_use(Settings()))
# For each setting, what its value is relative to. A radius of 0.5 says nothing under another
# metric, and the rows that start a node are counted differently by DBSCAN and HDBSCAN.
_RELATIVE_TO = {
    "transform_columns": ("transform",),
    "metric": ("windows of one column",),
    "scale": ("unscaled",),
    "reduce": ("reducible",),
    "radius": (*_SPACE, "follows links"),
    "sigma": _SPACE,
    "min_samples": (*_SPACE, "clusterer", "patched"),
    "ball_radius": (*_SPACE, "method"),
    "landmarks": ("method",),
    **dict.fromkeys(("lens_min", "lens_max"), ("lens", "lens space")),
    **dict.fromkeys(("intervals", "overlap"), ("lens count",)),
}
_SCALED = ("columns", "transform", "transform_columns")
_AFFECTS_OTHERS = {*ReadOptions.model_fields, *_SPACE, "cover", "clusterer", "method", "lens"}
# What suited the genes says nothing about the samples.
_OF_THE_ROWS = [n for n in Settings.model_fields if n not in (*ReadOptions.model_fields, "method")]
_MOST_REMEMBERED = 100
_AUTO = [""]


@dataclass
class Changed:
    """`reset` holds the earlier texts of the settings that the changes took away.

    `remembered` holds such texts by what they were relative to, so that going back to a method
    or a metric gives the graph that was left. The browser keeps it between requests.
    """

    address: str
    remembered: dict[str, list[str]]
    reset: dict[str, list[str]] = field(default_factory=dict)


def apply_changes(
    workspace: Workspace,
    address: str,
    changes: Sequence[Query],
    remembered: Mapping[str, list[str]],
) -> Changed:
    """Apply `changes` in order. A blank text hands a setting back, to be chosen from the data."""
    changed = Changed(address, dict(remembered))
    for change in _readings_merged(changes):
        query = {**parse_query(changed.address), **change}
        if _AFFECTS_OTHERS.intersection(change):
            query |= _consequences(workspace, changed, change)
        changed.address = query_text(query)
    changed.remembered = dict(list(changed.remembered.items())[-_MOST_REMEMBERED:])
    return changed


def _readings_merged(changes: Sequence[Query]) -> Iterator[Query]:
    """A new reading may raise a question. The answer follows it, and is needed to read at all."""
    for are_readings, run in groupby(
        changes, lambda each: each.keys() <= ReadOptions.model_fields.keys()
    ):
        if are_readings:
            yield {name: texts for change in run for name, texts in change.items()}
        else:
            yield from run


def _consequences(workspace: Workspace, changed: Changed, change: Query) -> Query:
    """The other settings that `change` alters. They are also noted in `changed`."""
    query = full_query(workspace, changed.address)
    try:
        source = open_source(workspace, changed.address)
        settings = settings_from_query(query, source.defaults)
    except MapperLabError:  # There is no graph to carry over, as when a question is answered.
        return read_again(workspace, query, change)[1]
    before = {**query, **settings_to_query(settings, Settings.model_fields)}
    old = new = source.table
    after = {**before, **change}
    if ReadOptions.model_fields.keys() & change.keys():
        new, fitted = read_again(workspace, query, change)
        changed.remembered.clear()
        if old.overrides.get("transpose") != new.overrides.get("transpose"):
            return {**dict.fromkeys(_OF_THE_ROWS, _AUTO), **fitted, **change}
        after |= {**fitted, **settings_that_fit(old, new, settings, change), **change}
    after |= _for_the_cover(before, after, change)
    anew = _for_the_window(new, before, after, change)
    after |= anew
    was, now = _frame(old, before), _frame(new, after)

    restored, rows = set(), [query["data"], query.get("subset")]
    for name, parts in _RELATIVE_TO.items():
        if name == "scale" and name not in change and any(was[n] != now[n] for n in _SCALED):
            after[name] = now[name] = _scale_for(old, new, before, after)
        left, reached = (digest(rows, name, [each[part] for part in parts]) for each in (was, now))
        if left == reached:
            continue
        changed.remembered[left] = before[name]
        if name not in change and name not in anew:
            if reached in changed.remembered:
                restored.add(name)
            after[name] = now[name] = changed.remembered.get(reached, _AUTO)

    if any(change.get("join", ())):
        colours = colour_by_annotations(new, settings)
        after |= colours
        restored |= colours.keys()

    others = {n: texts for n, texts in after.items() if n not in change and texts != before[n]}
    # What one method, clusterer or kind of cover set aside comes back with it, and so is not lost.
    if not change.keys() <= {"method", "clusterer"} and _is_patched(before) == _is_patched(after):
        lost = {n: before[n] for n in others if any(before[n]) and n not in restored}
        changed.reset = lost | changed.reset
    return others


def _for_the_cover(before: Query, after: Query, change: Query) -> Query:
    """Choosing a lens turns patches into balanced slices, and clearing it turns them back."""
    if not METHODS[after["method"][0] or "mapper"].has_cells or {"lens", "cover"} <= change.keys():
        return {}
    implied: dict[str, list[str]] = {}
    if "lens" in change and _is_patched(after) == any(change["lens"]):
        implied["cover"] = ["balanced" if any(change["lens"]) else PATCHES]
    if _is_patched({**after, **implied}):
        implied["lens"] = _AUTO
        if not _is_patched(before) and "clusterer" not in change:
            implied["clusterer"] = [COVERS[PATCHES].usual_clusterer]
    return implied


def _for_the_window(table: Table, before: Query, after: Query, change: Query) -> Query:
    """Windows that call for another metric get a new graph, unless the metric is the user's own."""
    if change.keys() != {"window"} or change["window"] in (_AUTO, [str(OFF["window"])]):
        return {}
    anew = dict.fromkeys(CHOSEN_FOR_WINDOWS, _AUTO)

    def usual_metric(query: Query) -> object:
        found = choose_metric(table, settings_from_query({**query, **anew}, {}))
        return found["metric"][0] if found else DEFAULT_METRIC.name

    try:
        was, now = usual_metric(before), usual_metric(after)
    except MapperLabError:  # Drawing the graph raises it again, with the new address.
        return {}
    return anew if was != now and before["metric"] in (_AUTO, [was]) else {}


def _is_patched(query: Query) -> bool:
    return not COVERS.get(query["cover"][0], COVERS[DEFAULT_COVER]).slices_lens


def _frame(table: Table, query: Query) -> dict[str, object]:
    """The present value of everything that `_RELATIVE_TO` names."""
    query = {**query, **{step: _AUTO for step, off in OFF.items() if query[step] == [str(off)]}}
    if not any(query["window"]):  # The order of the rows then moves no point.
        query |= dict.fromkeys(DETAILS["window"], _AUTO)
    columns = [table.names[position] for position in _positions(table, query)]
    clusterer = CLUSTERERS.get(query["clusterer"][0])
    is_computed = any(name in LENSES for name in query["lens"])
    return {
        **query,
        "columns": columns,
        "lens space": is_computed and [columns, *(query[name] for name in _SPACE[1:])],
        "reducible": METRICS.get(query["metric"][0], DEFAULT_METRIC).suits_components,
        "windows of one column": len(columns) == 1 and any(query["window"]),
        "unscaled": not _is_scaled(query),
        "lens count": 0 if _is_patched(query) else len(query["lens"]),
        "patched": _is_patched(query),
        "follows links": clusterer is not None and clusterer.follows_links,
    }


def _is_scaled(query: Query) -> bool:
    return METRICS.get(query["metric"][0], DEFAULT_METRIC).scaled


def _positions(table: Table, query: Query) -> list[int]:
    return np.flatnonzero(columns_in_use(table, filter(None, query["columns"]))).tolist()


def _scale_for(old: Table, new: Table, before: Query, after: Query) -> list[str]:
    """The default scaling follows the columns; any other was the user's choice, and stays."""
    if before["scale"] != _default_scale(old, before) or not _is_scaled(after):
        return after["scale"]
    return _default_scale(new, after)


def _default_scale(table: Table, query: Query) -> list[str]:
    settings = settings_from_query({n: query[n] for n in ("transform", "transform_columns")}, {})
    return [scale_after(table, settings, _positions(table, query))]
