"""What sets groups of rows apart, as CSV: a line for each column, the most different first."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import polars as pl

from mapperlab.core.analysis.explain.explanation import (
    THE_REST,
    THE_SELECTION,
    Difference,
    Explanation,
)
from mapperlab.core.analysis.explain.findings import (
    colours_beyond_graph,
    communities,
    explain,
    picks_beyond_graph,
)
from mapperlab.core.analysis.explain.picked import evident_picks, is_whole_nodes
from mapperlab.core.analysis.explain.select import rows_in
from mapperlab.core.analysis.explain.words import Word
from mapperlab.core.base.arrays import Indices, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.data.table import Table, date_text
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formulas import as_text
from mapperlab.core.output.export.sheets import csv_bytes
from mapperlab.core.output.pipeline import Pipeline

_MOST_PARTS = 12
_LEAST_SHARE = 0.05
_OF_WORDS = ("word", "sampled")
_AVERAGES = ("mean_a", "mean_b", "median_a", "median_b")


def explanation_csv(pipeline: Pipeline, extras: Extras) -> bytes:
    parts = compared_parts(pipeline, extras).items()
    return explanations_csv([explained(pipeline, extras, name, rows) for name, rows in parts])


def explanations_csv(explanations: Sequence[Explanation]) -> bytes:
    """Free text adds a line for each word that differs. It and censored times add columns."""
    lines = []
    for found in explanations:
        names, table = [as_text(name) for name in found.names], found.table
        events = {time: as_text(each.outcome.condition) for time, each in found.survivals.items()}
        lines += [
            [*names, *_cells(table, each), events.get(each.column), None, None]
            for each in found.differences
        ]
        lines += [
            [*names, *_cells(table, _as_difference(word)), None, word.word, wording.sampled]
            for wording in found.wordings
            for word in wording.words
        ]
    header = ["group_a", "group_b", *Difference._fields, "event", *_OF_WORDS]
    sheet = pl.DataFrame(lines, header, orient="row", infer_schema_length=None)
    if not any(found.survivals for found in explanations):
        sheet = sheet.drop("event")
    has_text = any(found.wordings for found in explanations)
    return csv_bytes(sheet if has_text else sheet.drop(_OF_WORDS))


def _as_difference(word: Word) -> Difference:
    """A word is compared as the category of the rows that hold it."""
    own: dict[str, Any] = {name: getattr(word, name, None) for name in Difference._fields}
    return Difference(**own)._replace(test="Fisher", separation=abs(word.share_a - word.share_b))


def _cells(table: Table, difference: Difference) -> list[object]:
    cells = difference._asdict()
    if table.column(difference.column).kind == "date":
        cells |= {
            name: date_text(round(cells[name])) for name in _AVERAGES if cells[name] is not None
        }
    return [as_text(cell) if isinstance(cell, str) else cell for cell in cells.values()]


def explained(pipeline: Pipeline, extras: Extras, name: str, rows: Mask) -> Explanation:
    """A group against the rest, with the columns that picked it marked."""

    def marking(picked_by: Collection[str]) -> Explanation:
        picks = picks_beyond_graph(pipeline, picked_by)
        colours = colours_beyond_graph(pipeline, picked_by)
        return explain(pipeline, rows, None, (name, THE_REST), picks, extras.outcome, colours)

    found = marking(extras.picked_by.get(name, ()))
    if _has_unknown_origin(pipeline, extras, name, rows) and (evident := evident_picks(found)):
        return marking(evident)
    return found


def picks_of(pipeline: Pipeline, extras: Extras, groups: Iterable[tuple[str, Mask]]) -> set[str]:
    """The columns that picked any of the groups."""
    picked_by: set[str] = set()
    for name, rows in groups:
        picked_by.update(extras.picked_by.get(name, ()))
        if divides(rows) and _has_unknown_origin(pipeline, extras, name, rows):
            picked_by |= explained(pipeline, extras, name, rows).picked_by
    return picked_by


def _has_unknown_origin(pipeline: Pipeline, extras: Extras, name: str, rows: Mask) -> bool:
    return not extras.picked_by.get(name) and not is_whole_nodes(pipeline.graph, rows)


def compared_parts(pipeline: Pipeline, extras: Extras) -> dict[str, Mask]:
    """The selection, or else the groups, or else the graph's own parts."""
    if extras.selection is not None:
        return {THE_SELECTION: extras.selection}
    parts = {name: rows for name, rows in extras.groups.items() if divides(rows)}
    parts = parts or graph_parts(pipeline)
    if not parts:
        raise SettingError(
            "The graph has no parts to compare. Select some rows, or use more intervals."
        )
    return parts


def graph_parts(pipeline: Pipeline) -> dict[str, Mask]:
    """The large components if there are several, and otherwise the largest communities."""
    graph = pipeline.graph

    def largest(kind: str, labels: Indices) -> dict[str, Mask]:
        numbers = range(min(labels.max(initial=-1) + 1, _MOST_PARTS))
        return {f"{kind} {number}": rows_in(graph, labels == number) for number in numbers}

    parts = largest("component", graph.component_of)
    parts = {name: rows for name, rows in parts.items() if rows.mean() >= _LEAST_SHARE}
    if len(parts) < 2:
        parts = largest("community", communities(pipeline))
    return {name: rows for name, rows in parts.items() if divides(rows)}


def divides(rows: Mask) -> bool:
    """Whether there are both rows and a rest to compare them with."""
    return bool(rows.any() and not rows.all())
