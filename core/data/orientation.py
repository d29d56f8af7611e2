"""Noticing a table whose rows are genes or taxa, and whose columns are the samples."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mapperlab.core.base.sampling import sample
from mapperlab.core.data.names import words
from mapperlab.core.data.table import Table

_FEATURE = (
    r"gene|ensembl|entrez|hgnc|probe(set)?|transcript|protein|peptide|metabolite|mirna|cpg"
    r"|otu|asv|taxon|taxa|taxonomy|clade|genus"
)
# The heading over their names, in words. GEO writes ID_REF, and QIIME Feature ID.
_FEATURE_HEADING = re.compile(
    rf"(# )?(({_FEATURE})s? ?(gene|set)? ?(id|name|symbol)?s?|hugo symbol|id ref|feature id)"
)
_FEATURE_NAME = re.compile(
    rf"(?i)({_FEATURE}|zotu)[ _.-]?\d+|ens[a-z]*[gtp]\d{{6}}.*|.+_at|ilmn_\d+|cg\d{{8}}"
    r"|[kdpcofgs]__.+|fbgn\d+|wbgene\d+|at\dg\d+|y[a-p][lr]\d{3}[wc].*|[a-z]{3}-(mir|let)-.+"
    r"|[nx][mrp]_\d+.*|.+(bacter|bacteri(um|a)|bacillus|coccus|monas|myces|aceae|ella)([\W_].*)?"
)
_SAMPLE_NAME = re.compile(r"(?i)(sample|gsm|[sed]rr)[ _.-]?\d+|tcga[-._].+|[acgt]{12,}([-._]\d+)?")
_SYMBOL = re.compile(r"[A-Z][A-Za-z0-9.-]{1,14}")
# A list of results has a row for each gene too, but its columns are no samples.
_RESULT = re.compile(r"(?i)(.*[ ._])?([pq][ ._-]?val(ue)?|padj|fdr)")
_FEWEST = 3
_NAMES_READ = 200


def with_orientation_noted(table: Table) -> Table:
    """The rows are left as they are, since the genes may be what the user wants to map."""
    if not _has_features_as_rows(table):
        return table
    note = (
        "The rows look like genes or taxa, and the columns like samples. To map the samples, set"
        " transpose."
    )
    return replace(table, notes=(note, *table.notes), reading={**table.reading, "transpose": False})


def _has_features_as_rows(table: Table) -> bool:
    """Whether the names say so: the rows' are of genes or taxa, or the columns' of samples."""
    if table.annotations is not None or table.bare or table.reading.get("transpose"):
        return False
    numbers = [column.name for column in table.columns if column.kind == "number"]
    ends = table.columns[0], table.columns[-1]
    label = next((column for column in ends if column.kind in ("id", "text")), None)
    if label is None or min(len(numbers), table.row_count) < _FEWEST:
        return False
    if 2 * len(numbers) < len(table.columns) - 1:
        return False
    columns = [numbers[n] for n in sample(len(numbers), _NAMES_READ)]
    if name_features(columns) or any(map(_RESULT.fullmatch, columns)):
        return False
    rows = list(map(str, table.cells(label.name, sample(table.row_count, _NAMES_READ))))
    return are_features(label.name, rows) or _often(_SAMPLE_NAME, columns)


def are_features(heading: str, names: Sequence[str]) -> bool:
    """Whether a column lists genes or taxa."""
    some = [names[n] for n in sample(len(names), _NAMES_READ).tolist()]
    return is_feature_heading(heading) or name_features(some)


def is_feature_heading(heading: str) -> bool:
    return bool(_FEATURE_HEADING.fullmatch(" ".join(words(heading))))


def name_features(names: Sequence[str]) -> bool:
    """Symbols such as TP53 and Actb often hold digits, and unlike S1, S2, … start in many ways."""
    symbols = [name for name in names if _SYMBOL.fullmatch(name)]
    numbered = [name for name in symbols if re.match(r"[A-Za-z]{2,}\d", name)]
    stems = {re.split(r"\d", name)[0] for name in numbered}
    are_symbols = 2 * len(symbols) > len(names) and _is_common(len(stems), names)
    return are_symbols or _often(_FEATURE_NAME, names)


def _often(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return _is_common(sum(bool(pattern.fullmatch(name)) for name in names), names)


def _is_common(count: int, names: Sequence[str]) -> bool:
    """Any one style covers only part of an array's probes, or of a list of taxa."""
    return count >= max(len(names) / 5, _FEWEST)
