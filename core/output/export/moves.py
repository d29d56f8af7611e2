"""The moves between nodes as CSV."""

import polars as pl

from mapperlab.core.analysis.time.moves import Moves
from mapperlab.core.output.export.sheets import csv_bytes


def moves_csv(moves: Moves) -> bytes:
    """A line for each pair of nodes that a move joins, the arrows first."""
    ends = dict(zip(("from", "to"), moves.pairs.T, strict=True))
    counts = {"forward": moves.forward, "back": moves.back, "q": moves.q, "arrow": moves.drawn}
    return csv_bytes(pl.DataFrame(ends | counts).sort(~pl.col("arrow"), "q", "from", "to"))
