"""The words that set two groups of rows apart, in each column of free text."""

from collections.abc import Collection
from itertools import accumulate, pairwise, starmap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapperlab.core.analysis.contents.texts import mean_length, text_columns
from mapperlab.core.analysis.explain.samples import fisher_p
from mapperlab.core.analysis.explain.significance import (
    FALSE_DISCOVERY_RATE,
    SMALLEST_P,
    corrected_apart,
)
from mapperlab.core.base.arrays import Counts, Floats, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.sampling import sample
from mapperlab.core.data.table import Column, Table

if TYPE_CHECKING:
    import polars as pl

# Of each group's text in a column. Beyond it, a sample of the rows is read.
_CHARACTERS_READ = 2_000_000
_FEWEST_ROWS_READ = 200
# A rarer word is not tested. The rule looks at both groups together, so it biases no test.
_FEWEST_ROWS_WITH_WORD = 3
# These scripts have no spaces between words, so each two adjacent letters stand in for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KATAKANA = r"\p{Katakana}ー"
_SPACED = rf"[\w--[{_UNSPACED}{_KATAKANA}]]"
_WORD = rf"{_SPACED}{{2,}}|[{_KATAKANA}]{{2,}}"
# How often a word may occur, for each word of text: from hardly ever, to so often that no text
# lacks it.
_RATES = np.geomspace(1e-8, 20, 300)
_LETTER = r"\P{M}\p{M}*"


class Word(NamedTuple):
    """A word of a `column`. Of `count_a` texts in the first group, `rows_a` hold it."""

    column: str
    word: str
    circular: bool
    rows_a: int
    rows_b: int
    count_a: int
    count_b: int
    p: float
    q: float

    @property
    def share_a(self) -> float:
        return self.rows_a / self.count_a

    @property
    def share_b(self) -> float:
        return self.rows_b / self.count_b


class Wording(NamedTuple):
    """One column of text: how many words were `tested`, and those that differ, the surest first.

    It is `sampled` if only some of a group's texts were read.
    """

    column: str
    circular: bool
    sampled: bool
    tested: int
    words: list[Word]


class _Tally(NamedTuple):
    """`rows` is words by groups: how many of the `counts` texts that were read hold each.

    `lengths` has the number of words in each text of each group.
    """

    words: list[str]
    rows: Counts
    lengths: list[Counts]
    sampled: bool

    @property
    def counts(self) -> tuple[int, int]:
        return len(self.lengths[0]), len(self.lengths[1])


def compare_words(
    table: Table, groups: tuple[Mask, Mask], circular: Collection[str]
) -> list[Wording]:
    """Fisher's test of each word's presence, corrected over the words of all the columns.

    A row counts once however often it repeats a word, since only rows are independent.
    """
    columns = text_columns(table)
    tallies = [_tally(table, column, groups) for column in columns]
    sizes = [len(tally.words) for tally in tallies]
    p = np.concatenate([[], *map(_p_values, tallies)])
    is_circular = np.repeat([column.name in circular for column in columns], sizes).astype(bool)
    q = corrected_apart(p, is_circular)
    spans = starmap(slice, pairwise(accumulate(sizes, initial=0)))
    return [
        _wording(column.name, column.name in circular, tally, p[span], q[span])
        for column, tally, span in zip(columns, tallies, spans, strict=True)
    ]


def _wording(name: str, circular: bool, tally: _Tally, p: Floats, q: Floats) -> Wording:
    words = [
        Word(name, tally.words[at], circular, a, b, *tally.counts, float(p[at]), float(q[at]))
        for at in np.flatnonzero(q < FALSE_DISCOVERY_RATE)
        for a, b in [tally.rows[at].tolist()]
    ]
    words.sort(key=surest_first)
    return Wording(name, circular, tally.sampled, len(p), words)


def surest_first(word: Word) -> tuple[float, float, str]:
    return word.p, -abs(word.share_a - word.share_b), word.word


def _p_values(tally: _Tally) -> Floats:
    """The null hypothesis is any odds ratio from 1 to the one that length alone would give.

    Words cluster in texts, so length does less than that model says, but not nothing.
    """
    if not tally.words:
        return np.empty(0)
    cases, which = np.unique(tally.rows, axis=0, return_inverse=True)
    (a, b), (m, n) = cases.T, tally.counts
    by_length = _odds_ratios_by_length(a + b, tally.lengths)
    with np.errstate(divide="ignore", invalid="ignore"):
        seen = np.nan_to_num(a * (n - b) / (b * (m - a)), nan=1)
    nearest = seen.clip(np.minimum(by_length, 1), np.maximum(by_length, 1))
    p = [fisher_p(x, y, m, n, odds) for (x, y), odds in zip(cases.tolist(), nearest, strict=True)]
    return np.asarray(np.clip(p, SMALLEST_P, 1.0)[which])


def _odds_ratios_by_length(totals: Counts, lengths: list[Counts]) -> Floats:
    """For words that `totals` texts hold, if each occurs at one rate in all the text.

    A text then lacks a word with the chance exp(−rate × length).
    """
    holding, log_odds = [], []
    for own in lengths:
        sizes, texts = np.unique(own, return_counts=True)
        expected = np.outer(_RATES, sizes)
        held, lacked = -np.expm1(-expected) @ texts, np.exp(-expected) @ texts
        holding.append(held)
        log_odds.append(np.log(held.clip(1e-100) / lacked.clip(1e-100)))
    return np.asarray(np.exp(np.interp(totals, np.add(*holding), np.subtract(*log_odds))))


def _tally(table: Table, column: Column, groups: tuple[Mask, Mask]) -> _Tally:
    import polars as pl  # It is slow to import, and most tables have no text.

    checkpoint()
    codes = table.column_values(column.name)
    filled = [np.flatnonzero(group & ~np.isnan(codes)) for group in groups]
    most = max(int(_CHARACTERS_READ / max(mean_length(column), 20)), _FEWEST_ROWS_READ)
    first, second = (rows[sample(len(rows), most)] for rows in filled)
    texts = pl.Series("word", table.cells(column.name, np.append(first, second)), pl.String)
    in_first = pl.col("row") < len(first)
    every = words_in(texts)
    lengths = np.bincount(every["row"].to_numpy(), minlength=len(texts))
    found = (
        every.unique()
        .group_by("word")
        .agg(a=in_first.sum(), b=(~in_first).sum())
        .filter(pl.col("a") + pl.col("b") >= _FEWEST_ROWS_WITH_WORD, len(first) * len(second) > 0)
    )
    return _Tally(
        found["word"].to_list(),
        found.select("a", "b").to_numpy().astype(np.int64),
        np.split(lengths, [len(first)]),
        max(map(len, filled)) > most,
    )


def words_in(texts: "pl.Series") -> "pl.DataFrame":
    """Each `row` with each `word` of its text, in lower case.

    Polars finds them because Python's patterns, and so scikit-learn's vectoriser, cut the words of
    Indian scripts at each vowel sign.
    """
    import polars as pl

    def matches(frame: pl.DataFrame, text: pl.Expr, pattern: str) -> pl.DataFrame:
        return frame.with_columns(text.str.extract_all(pattern)).explode("word").drop_nulls()

    text = pl.col("word")
    # Turkish İ would otherwise become an i with a second dot.
    lowered = texts.str.normalize("NFKC").str.replace_all("İ", "i").str.to_lowercase()
    rows = lowered.to_frame("word").with_row_index("row")
    runs = matches(rows, text, f"[{_UNSPACED}]+")
    found = [
        matches(rows, text, _WORD).filter(text.str.contains(r"\p{L}")),
        runs.filter(text.str.contains(r"^\p{Han}$")),
        matches(runs, text, _LETTER * 2),
        matches(runs, text.str.replace(_LETTER, ""), _LETTER * 2),
    ]
    return pl.concat(found)
