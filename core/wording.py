"""Phrases that are the same on the page, on the command line and in exports."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mapperlab.core.graph import Graph


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name."""
    similar = get_close_matches(name, known, n=1)
    return f"; did you mean {similar[0]!r}?" if similar else "."


def graph_summary(graph: "Graph", loops: int | None) -> str:
    kept = graph.row_count - len(graph.dropped)
    return " · ".join(
        [
            counted(graph.node_count, "node"),
            counted(len(graph.edges), "edge"),
            counted(graph.components, "component"),
            "loops not counted" if loops is None else counted(loops, "loop"),
            f"{kept:,} of {counted(graph.row_count, 'row')}",
        ]
    )
