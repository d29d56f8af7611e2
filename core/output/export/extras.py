"""What an export may show beyond the pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mapperlab.core.base.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Extras:
    """`source` is the table's file as the user knows it; `example` names an example or study.

    `positions` replace the layout's, as when nodes were dragged. Masks have an entry for each row.
    """

    source: str = "table.csv"
    example: str | None = None
    positions: Floats | None = None
    selection: Mask | None = None
    groups: Mapping[str, Mask] = field(default_factory=dict)
