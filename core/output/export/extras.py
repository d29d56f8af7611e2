"""What an export may show beyond the pipeline."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from mapperlab.core.analysis.survival.comparison import Survival
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.outcome_options import RECOGNISED, OutcomeOptions
from mapperlab.core.base.records import Record


@dataclass(frozen=True, eq=False)
class Extras:
    """`source` is the table's file as the user knows it; `example` names an example or study.

    `positions` replace the layout's, as when nodes were dragged. Masks have an entry for each row.
    `picked_by` holds the columns that picked each group. `survival` is the comparison on show.
    `placed` counts the new rows in each node. `verdict` is the page's finished test against noise.
    """

    source: str = "table.csv"
    example: str | None = None
    positions: Floats | None = None
    selection: Mask | None = None
    groups: Mapping[str, Mask] = field(default_factory=dict)
    picked_by: Mapping[str, Collection[str]] = field(default_factory=dict)
    outcome: OutcomeOptions = RECOGNISED
    survival: Survival | None = None
    placed: Counts | None = None
    verdict: Record | None = None
