"""Groups as the command takes them: by their nodes, as communities, or from exported rows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import polars as pl

from mapperlab.core.analysis.explain.findings import communities, graph_columns
from mapperlab.core.analysis.explain.named import group_masks, with_communities
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.naming import named_groups
from mapperlab.core.analysis.rowsets import as_mask, rows_of_nodes
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.export.group_cells import names_in, picks_in


def groups_of_flags(
    pipeline: GraphPipeline, by_nodes: Sequence[str], source: str | None
) -> tuple[dict[str, Mask], dict[str, set[str]]]:
    """Each group's rows, and the columns that picked it."""
    table = pipeline.table
    groups = [_of_nodes(pipeline, text) for text in by_nodes]
    picked_by: dict[str, set[str]] = {}
    if source == "communities":
        saved, _ = with_communities([], table, pipeline.graph, communities(pipeline))
        groups += [(None, rows) for rows in group_masks(saved, table).values()]
    elif source:
        listed, picked_by = _of_file(Path(source), table.row_count)
        groups += listed.items()
    named = named_groups(table, groups)
    return named, dict.fromkeys(named, graph_columns(pipeline)) | picked_by


def _of_nodes(pipeline: GraphPipeline, text: str) -> tuple[str | None, Mask]:
    name, _, listed = text.rpartition("=")
    numbers = listed.replace(",", " ").split()
    if not numbers or not all(map(str.isdecimal, numbers)):
        raise SettingError(f"--group takes node numbers, as in tip=3,4,5; got {text!r}.")
    return name.strip() or None, rows_of_nodes(pipeline.graph, list(map(int, numbers)))


def _of_file(path: Path, row_count: int) -> tuple[dict[str, Mask], dict[str, set[str]]]:
    rows: dict[str, list[int]] = defaultdict(list)
    picked_by: dict[str, set[str]] = defaultdict(set)
    for (cell, picks_cell), own in _read(path).group_by("groups", "picks", maintain_order=True):
        names, picks = names_in(str(cell)), picks_in(str(picks_cell))
        if len(picks) != len(names):  # Someone has edited the row's groups.
            picks = [set[str]().union(*picks)] * len(names)
        for name, columns in zip(names, picks, strict=True):
            rows[name] += own["row"].to_list()
            picked_by[name] |= columns
    return {name: as_mask(numbers, row_count) for name, numbers in rows.items()}, picked_by


def _read(path: Path) -> pl.DataFrame:
    """The `row`, `groups` and `picks` of each row that is in a group."""
    content = path.read_bytes()
    try:
        header = pl.read_csv(content, n_rows=0, infer_schema=False).columns
        # The export's own columns come first, and are numbered if the table has the same names.
        row, groups, picks = (
            next((each for each in header if re.fullmatch(rf"{name}(_\d+)?", each)), name)
            for name in ("row", "groups", "picked_by")
        )
        # Anywhere but after the groups, that column is the table's own.
        has_picks = (groups, picks) in pairwise(header)
        kinds = {row: pl.Int64, groups: pl.String} | ({picks: pl.String} if has_picks else {})
        listed = pl.read_csv(content, columns=list(kinds), schema_overrides=kinds)
    except pl.exceptions.PolarsError:
        raise SettingError(
            f"{path} must be a CSV with the columns row and groups, as the page exports its rows."
        ) from None
    marks = pl.col(picks).fill_null("") if has_picks else pl.lit("")
    return listed.select(row=row, groups=groups, picks=marks).drop_nulls()
