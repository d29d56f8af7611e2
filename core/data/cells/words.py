"""Columns of words, as codes and their levels."""

import unicodedata

import numpy as np
import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.read_options import Kind
from mapperlab.core.base.wording import number_text
from mapperlab.core.data.cells.spellings import BLANK_WORDS

_FEW_LEVELS = 12
_MOST_LEVELS = 200


def read_words(cells: pl.Series, blanks: frozenset[str]) -> tuple[Floats, tuple[str, ...]]:
    """Codes into the sorted levels. Only the distinct cells are normalised."""
    distinct = cells.drop_nulls().unique(maintain_order=True)
    cleaned = distinct.str.strip_chars().str.replace_all("\r", "", literal=True)
    if (cleaned.str.len_bytes() != cleaned.str.len_chars()).any():
        cleaned = cleaned.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)
    lowered = cleaned.str.to_lowercase()
    spellings = BLANK_WORDS | blanks
    if len(cleaned) > 3 and cleaned.str.contains("^([A-Z]{2})?$").all():
        # Among two-letter codes, NA is Namibia or North America.
        spellings -= {"na"} - blanks
    is_blank = lowered.is_in(list(spellings))
    if lowered.filter(~is_blank).is_in(["true", "false"]).all():
        cleaned = lowered
    cleaned = cleaned.set(is_blank, None)
    codes = _dense_ranks(_sort_keys(cleaned))
    known = ~is_blank.to_numpy()
    firsts = np.zeros(int(np.nanmax(codes.to_numpy(), initial=-1)) + 1, np.int64)
    firsts[codes.to_numpy()[known].astype(np.int64)] = np.flatnonzero(known)
    if len(distinct) < len(cells):
        codes = cells.replace_strict(distinct, codes, default=None, return_dtype=pl.Float64)
    return codes.to_numpy(), tuple(cleaned.gather(firsts).to_list())


def _dense_ranks(words: pl.Series) -> pl.Series:
    """From 0. Polars sorts by two columns several times faster than it ranks one of text."""
    ordered = words.to_frame("word").with_row_index().drop_nulls().sort("word", "index")
    ranks = np.full(len(words), np.nan)
    ranks[ordered["index"].to_numpy()] = ordered["word"].rle_id().to_numpy()
    return pl.Series(ranks)


def _sort_keys(words: pl.Series) -> pl.Series:
    """In a legend "cage 2" goes before "cage 10". Keys stay as distinct as the words are."""
    if len(words) > _MOST_LEVELS:
        return words
    padded = words.str.replace_all("[0-9]+", "0" * 12 + "$0")
    return padded.str.replace_all("0*([0-9]{12,})", "$1") + "\0" + words


def numbers_as_words(values: Floats) -> tuple[Floats, tuple[str, ...]]:
    """Class codes as a category, with its levels in numeric order."""
    levels = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(levels, values))
    return codes, tuple(map(number_text, levels))


def kind_of_words(codes: Floats, levels: tuple[str, ...]) -> Kind:
    """A category has levels that repeat, and few enough to colour by."""
    filled, count = int((~np.isnan(codes)).sum()), len(levels)
    is_category = count < filled if count <= _FEW_LEVELS else count <= min(filled / 2, _MOST_LEVELS)
    return "category" if is_category else "text"


def near_duplicates(levels: tuple[str, ...]) -> list[str]:
    """Levels that differ only in case or punctuation. They stay apart: Aa is not AA."""
    seen: dict[str, str] = {}
    for level in levels:
        key = unicodedata.normalize("NFKC", level).casefold().strip(". ")
        if len(key) > 2 and seen.setdefault(key, level) != level:
            return [seen[key], level]
    return []
