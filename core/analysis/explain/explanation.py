"""The result of a comparison: a ranked table of columns, and a sentence."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from mapperlab.core.analysis.explain.columns import level_text, pair_text, share_text
from mapperlab.core.analysis.explain.samples import Measures
from mapperlab.core.analysis.explain.significance import FALSE_DISCOVERY_RATE
from mapperlab.core.analysis.explain.words import Word, Wording, surest_first
from mapperlab.core.analysis.survival.comparison import Survival, median_text
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.wording import counted
from mapperlab.core.data.table import Table

Test: TypeAlias = Literal["KS", "chi-squared", "Fisher", "log-rank"]
Effect: TypeAlias = Literal["Cohen's d", "Cramér's V", "hazard ratio"]
BUILT, PICKED = "helped build the graph", "picked the rows"
COLOURED = "coloured the rows as they were chosen"
THE_SELECTION, THE_REST = "the selection", "the rest"
_FEW_ROWS = 10
_WORDS_QUOTED = 5


class Difference(NamedTuple):
    """One column. `_a` is the first group and `_b` the second; `None` means it does not apply.

    `separation` runs from 0 (the same distribution) to 1 (no overlap). `effect` is Cohen's d
    under the KS test, the hazard ratio under the log-rank test, and Cramér's V otherwise. The
    shares are those of the value `category`. A censored time has Kaplan–Meier medians and no mean.
    """

    column: str
    circular: bool
    separation: float | None
    effect: float | None
    effect_measure: Effect | None
    test: Test | None
    statistic: float | None
    p: float | None
    q: float | None
    count_a: int
    count_b: int
    mean_a: float | None
    mean_b: float | None
    median_a: float | None
    median_b: float | None
    category: str | None
    share_a: float | None
    share_b: float | None

    @property
    def significant(self) -> bool:
        return self.q is not None and self.q < FALSE_DISCOVERY_RATE


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The arrays have one entry for each column, the most different first.

    `groups` are the disjoint rows that were compared; `shared` counts the rows given in both.
    A column is `circular` if it built the graph, or if the rows were `picked_by` it or were
    `coloured_by` it as they were chosen. `censored` gives each follow-up time its event column,
    and `survivals` has the comparison of each one whose event is known.
    `wordings` compares the free text, and `left_out` says why an embedding is not ranked.
    """

    table: Table
    groups: tuple[Mask, Mask]
    names: tuple[str, str]
    shared: int
    positions: Indices
    measures: Measures
    q: Floats
    circular: Mask
    picked_by: frozenset[str]
    coloured_by: frozenset[str]
    censored: Mapping[str, str | None]
    survivals: Mapping[str, Survival]
    wordings: list[Wording]
    left_out: str

    @cached_property
    def sizes(self) -> tuple[int, int]:
        return int(self.groups[0].sum()), int(self.groups[1].sum())

    @cached_property
    def differences(self) -> list[Difference]:
        """The whole table, ranked. `pandas.DataFrame(explanation.differences)` reads it."""
        return [self.difference(rank) for rank in range(len(self.positions))]

    @cached_property
    def words(self) -> list[Word]:
        """The words that are more common in the first group, the surest first."""
        every = (word for wording in self.wordings for word in wording.words)
        return sorted((word for word in every if word.share_a > word.share_b), key=surest_first)

    def __getitem__(self, column: str) -> Difference:
        ranks = np.flatnonzero(self.positions == self.table.position(column))
        if not ranks.size:
            if self.table.column(column).kind == "number":
                raise KeyError(f"{column!r} is not compared. {self.left_out}")
            raise KeyError(f"{column!r} holds identifiers or free text, which are not compared.")
        return self.difference(ranks[0])

    def __repr__(self) -> str:
        return f"<Explanation: {self.summary}>"

    def difference(self, rank: int) -> Difference:
        column, found = self.table.columns[self.positions[rank]], self.measures[rank]
        numbers = found["separation"], found["effect"], found["statistic"], found["p"], self.q[rank]
        separation, effect, statistic, p, q = map(_number, numbers)
        by_share = bool(found["levels"])
        category = level_text(column, found["level"]) if by_share else None
        test: Test = "KS" if not by_share else "Fisher" if statistic is None else "chi-squared"
        measure: Effect = "Cramér's V" if by_share else "Cohen's d"
        if column.name in self.censored:
            test, measure = "log-rank", "hazard ratio"
        return Difference(
            column.name,
            bool(self.circular[rank]),
            separation,
            effect,
            None if effect is None else measure,
            None if p is None else test,
            statistic,
            p,
            q,
            int(found["counts"][0]),
            int(found["counts"][1]),
            _number(found["means"][0]),
            _number(found["means"][1]),
            _number(found["medians"][0]),
            _number(found["medians"][1]),
            category,
            _number(found["shares"][0]),
            _number(found["shares"][1]),
        )

    def contrast(self, rank: int) -> tuple[str, str, str]:
        """What is quoted for a column (the mean, or a category), and its value in each group."""
        column, found = self.table.columns[self.positions[rank]], self.measures[rank]
        if column.name in self.censored:
            first, second = map(median_text, found["medians"])
            return "censored" if isnan(found["medians"][0]) else "median", first, second
        if found["levels"] > 1 or (found["levels"] and isnan(found["means"][0])):
            level = level_text(column, found["level"])
            return f"is {level}", share_text(found["shares"][0]), share_text(found["shares"][1])
        return "mean", *pair_text(column, *found["means"])

    @cached_property
    def summary(self) -> str:
        """A sentence on the columns and, if some words are distinctive, one on those."""
        words = list(dict.fromkeys(word.word for word in self.words))[:_WORDS_QUOTED]
        if not words:
            return self._on_columns()
        return f"{self._on_columns()} Distinctive words of {self.names[0]}: {', '.join(words)}."

    @property
    def notes(self) -> list[str]:
        """What the summary leaves unsaid: what was not compared, and what is no evidence."""
        notes = [f"{name} {COLOURED}, so it is circular." for name in sorted(self.coloured_by)]
        if len(notes) == 1 and f"which {COLOURED}" in self.summary:
            notes = []
        for time, survival in self.survivals.items():
            notes.append(survival.outcome.definition)
            if survival.caution:
                notes.append(f"The hazard ratio of {time} changes over time.")
        if sampled := [wording.column for wording in self.wordings if wording.sampled]:
            notes.append(f"The words of {' and '.join(sampled)} were counted in a sample of rows.")
        return [*notes, self.left_out] if self.left_out else notes

    def _on_columns(self) -> str:
        """How many differ, the one that differs most, and the best that is not circular."""
        first, second = (
            f"{name} ({counted(size, 'row')})"
            for name, size in zip(self.names, self.sizes, strict=True)
        )
        tested = int(np.count_nonzero(~np.isnan(self.q)))
        differing = np.flatnonzero(self.q < FALSE_DISCOVERY_RATE)
        between = f"Between {first} and {second}"
        none = "no column" + " but free text" * bool(self.words)
        if self.left_out and not len(self.positions):
            return f"{between}, there is no measurement or category to compare."
        if not tested:
            return f"{between}, {none} has varying values in both to compare."
        if not differing.size:
            caution = "; so few rows can hide a real difference" * (min(self.sizes) < _FEW_ROWS)
            return f"{between}, {none} differs by more than chance would explain{caution}."
        count = f"{len(differing):,} of {counted(tested, 'column')}"
        verb = "differs:" if len(differing) == 1 else "differ, most of all"
        sentence = f"{between}, {count} {verb} {self._quote(0)}"
        if self.circular[0]:
            sentence += f", {self._cause(self.table.names[self.positions[0]])}"
            independent = differing[~self.circular[differing]]
            if independent.size:
                rest = (
                    "the independent ones"
                    if self.picked_by | self.coloured_by
                    else "those that did not"
                )
                sentence += f"; of {rest}, {self._quote(independent[0])}"
        return sentence + "."

    def _cause(self, name: str) -> str:
        """Why a column is circular. A follow-up time may be so only through its event."""
        for own, subject in ((name, "which"), (self.censored.get(name), "whose event")):
            if own in self.picked_by | self.coloured_by:
                return f"{subject} {PICKED if own in self.picked_by else COLOURED}"
        return f"which {BUILT}"

    def _quote(self, rank: int) -> str:
        what, first, second = self.contrast(rank)
        name = self.table.columns[self.positions[rank]].name
        what = what if what in ("mean", "median") else f"{what.removeprefix('is ')} in"
        return f"{name} ({what} {first} against {second})"


def _number(value: float) -> float | None:
    return None if isnan(value) else float(value)
