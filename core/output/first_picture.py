"""How a first graph is drawn: its colour, and whether the cloud is a neighbour embedding.

Both are chosen after the graph, which never depends on them.
"""

from collections.abc import Collection

import numpy as np

from mapperlab.core.analysis.defaults.reasons import Found
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.points.classes import class_columns, outside
from mapperlab.core.geometry.points.codes import OWN_CLASS_WORD, named
from mapperlab.core.geometry.points.columns import column_roles
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.points.roles import OUTCOME
from mapperlab.core.output.colours import OWN_COLOURS, PALETTE
from mapperlab.core.output.layout.projection import variance_shown
from mapperlab.core.topology.lenses.registry import COLUMN_PREFIX, column_lens

_ENOUGH_SHOWN = 0.6


def choose_colour(table: Table, measured: Collection[str]) -> Found:
    """Outside the distance, the first likely outcome, else class, else any other category."""
    free = outside(table, measured)
    if not free.any():
        return {}
    classes = class_columns(table, measured) & free
    few = classes & (table.profile.distinct <= len(PALETTE))
    numbers = np.array([column.kind == "number" for column in table.columns])
    outcomes = column_roles(table).get(OUTCOME, np.zeros_like(free)) & free & (few | numbers)
    for what, candidates in (
        ("A likely outcome", outcomes),
        ("A class", named(table, few, OWN_CLASS_WORD)),
        ("A category", few),
    ):
        if candidates.any():
            position = int(candidates.argmax())
            name = table.names[position]
            colour = COLUMN_PREFIX + name if name in OWN_COLOURS else column_lens(name)
            found: Found = {"color": (colour, f"{what} that was not in the distance.")}
            if classes[position] and numbers[position]:
                found["pies"] = True, "Its numbers stand for classes, so a mean would say nothing."
            if few[position] and table.profile.distinct[position] > 2:
                found["labels"] = "color", "Names on the graph are quicker to read than a legend."
            return found
    return {}


def choose_embedding(points: Points) -> Found:
    if (shown := variance_shown(points)) >= _ENOUGH_SHOWN:
        return {}
    return {"embedding": (True, f"Three straight axes show only {shown:.0%} of the variance.")}
