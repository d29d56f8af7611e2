"""What an export may show beyond the pipeline."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from mapperlab.core.analysis.survival.comparison import Survival
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.outcome_options import RECOGNISED, OutcomeOptions
from mapperlab.core.base.records import Record
from mapperlab.core.output.pipeline import Pipeline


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

    def shown_positions(self, pipeline: Pipeline) -> Floats:
        if self.positions is None:
            return pipeline.layout.positions
        positions, count = np.asarray(self.positions, np.float64), pipeline.graph.node_count
        if positions.size != 2 * count or not (np.abs(positions) < 1e9).all():
            raise SettingError(
                f"These positions are not those of the graph's {count:,} nodes. "
                "Export again once the graph is drawn."
            )
        return positions.reshape(count, 2)
