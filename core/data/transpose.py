"""Swapping rows and columns, before any column is given a kind."""

import re
from itertools import chain

import numpy as np
import polars as pl

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.cells.numbers import are_wells
from mapperlab.core.data.cells.spellings import cell_type
from mapperlab.core.data.columns.identifiers import hints_identifier, names_identifier
from mapperlab.core.data.format_1 import is_format_1
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.names import listed, unique_names, words
from mapperlab.core.data.orientation import are_features, is_feature_heading
from mapperlab.core.data.sheet import Sheet, cell_texts

_CHROMOSOME = re.compile(r"(# )?(chr|chrom|chromosome|seqnames?|contig)")
# Without a chromosome beside them, these may name the samples of a time course.
_POSITION = re.compile(r"(chrom |gene |tx )?(start|end|stop)|pos|position")
_ABOUT_A_FEATURE = re.compile(
    r"(gene |transcript |exon |effective )?(length|width)|strand|gc (content|percent)"
    r"|confidence|total|sum"
)
# HTSeq and STAR list the reads that belong to no gene among the genes.
_UNASSIGNED = (
    r"^(__|N_)(no_feature|noFeature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
    r"|unmapped|multimapping)$"
)


def transposed(sheet: Sheet, options: ReadOptions) -> Sheet:
    """The column that labels the rows, if any, becomes the header; the header becomes labels."""
    check_shape(len(sheet.cells), sheet.row_count)
    if not options.keep_descriptions:
        sheet = _without_descriptions(sheet)
    labels, notes = unique_names(sheet.names), list(sheet.notes)
    is_words = [_holds_words(cells) for cells in sheet.cells]
    if not is_format_1(options):
        # In a list sorted by abundance, a sample's last cells may all say "Filtered" or "<LOD".
        is_words = [
            ends_in_words and not _starts_with_numbers(cells)
            for ends_in_words, cells in zip(is_words, sheet.cells, strict=True)
        ]
    has_header = _starts_with_labels(sheet)
    names = [""] * sheet.row_count
    if has_header:
        names = [text or "" for text in cell_texts(sheet.cells[0])]
    kept = list(range(has_header, len(labels)))
    # A second column of gene symbols describes the genes: it would make a row without numbers.
    if 0 < 2 * sum(is_words[n] for n in kept) < len(kept):
        wordy = listed(labels[n] for n in kept if is_words[n])
        notes.append(f"Left out, as words among rows of numbers: {wordy}.")
        kept = [n for n in kept if not is_words[n]]
    columns = [sheet.cells[n] for n in kept]
    if all(cells.dtype.is_numeric() for cells in columns):
        stack = pl.concat([cells.cast(pl.Float64) for cells in columns], rechunk=True)
    else:
        stack = pl.concat([cell_texts(cells) for cells in columns], rechunk=True)
    stack = stack.gather(np.arange(len(stack)).reshape(len(kept), -1).T.ravel())
    cells = [stack.slice(n * len(kept), len(kept)).alias(str(n)) for n in range(len(names))]
    if any(sheet.names):
        names.insert(0, "name" if has_header else "")
        cells.insert(0, pl.Series("labels", [labels[n] for n in kept]))
    return Sheet(names, cells, None, notes, sheet.reading | {"transpose": True})


def _starts_with_labels(sheet: Sheet) -> bool:
    first = sheet.names[0].strip()
    return len(sheet.cells) > 1 and (
        _holds_words(sheet.cells[0]) or hints_identifier(first) or (not first and any(sheet.names))
    )


def _without_descriptions(sheet: Sheet) -> Sheet:
    """The rows' labels and then the samples, without what is only said about the rows."""
    order, is_labelled = list(range(len(sheet.cells))), _starts_with_labels(sheet)
    if not is_labelled:
        wordy = [n for n in order if _holds_words(sheet.cells[n])]
        distinct = (n for n in wordy[-1:] if sheet.cells[n].is_unique().all())
        label = next(chain((n for n in wordy if _names_features(sheet, n)), distinct), None)
        if label is None:
            return sheet
        order.insert(0, order.pop(label))
    described = _describing_features(sheet, order[0])
    if len(described) >= len(order) - 1:
        described = []
    unassigned = cell_texts(sheet.cells[order[0]]).str.contains(_UNASSIGNED).fill_null(False)
    if is_labelled and not described and not unassigned.any():
        return sheet
    notes = list(sheet.notes)
    for names, what in (
        ([sheet.names[n] for n in described], "descriptions of the rows and no samples"),
        (sheet.cells[order[0]].filter(unassigned).to_list(), "reads that belong to no gene"),
    ):
        if names:
            notes.append(f"Left out, as {what}: {listed(names)}. keep_descriptions keeps them.")
    order = [n for n in order if n not in described]
    names, cells = [sheet.names[n] for n in order], [sheet.cells[n] for n in order]
    sheet = Sheet(names, cells, None, notes, sheet.reading | {"keep_descriptions": False})
    return sheet.without(unassigned.to_numpy()) if unassigned.any() else sheet


def _names_features(sheet: Sheet, position: int) -> bool:
    names = cell_texts(sheet.cells[position]).drop_nulls().to_list()
    return are_features(sheet.names[position], names)


def _describing_features(sheet: Sheet, label: int) -> list[int]:
    """Columns such as featureCounts' Start and Length. A name with a digit is a sample's."""
    plain = {n: name for n, name in enumerate(sheet.names) if not re.search(r"\d", name)}
    spelled = {n: " ".join(words(name)) for n, name in plain.items()}
    has_places = any(map(_CHROMOSOME.fullmatch, spelled.values()))
    if not has_places and not _names_features(sheet, label):
        return []
    patterns = (_ABOUT_A_FEATURE, _CHROMOSOME, *[_POSITION] * has_places)
    return [
        n
        for n, name in plain.items()
        if n != label
        and (
            any(pattern.fullmatch(spelled[n]) for pattern in patterns)
            or names_identifier(name)
            or is_feature_heading(name)
        )
    ]


def _holds_words(cells: pl.Series) -> bool:
    if cells.dtype.is_numeric():
        return False
    text = cells.cast(pl.String)
    types = [cell_type(cell) for cell in text.tail(10).drop_nulls()]
    if "number" in types:
        return are_wells(text)
    return any(each != "blank" for each in types)


def _starts_with_numbers(cells: pl.Series) -> bool:
    types = [cell_type(cell) for cell in cell_texts(cells.head(10)).drop_nulls()]
    return 2 * types.count("number") > len(types)
