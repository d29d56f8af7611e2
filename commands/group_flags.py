"""Groups as the command takes them: by their nodes, as communities, or from exported rows."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from mapperlab.core.analysis.explain.findings import communities
from mapperlab.core.analysis.explain.named import group_masks, with_communities
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.naming import named_groups
from mapperlab.core.analysis.rowsets import as_mask, rows_of_nodes
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import SettingError


def groups_of_flags(
    pipeline: GraphPipeline, by_nodes: Sequence[str], source: str | None
) -> dict[str, Mask]:
    table = pipeline.table
    groups = [_of_nodes(pipeline, text) for text in by_nodes]
    if source == "communities":
        saved, _ = with_communities([], table, pipeline.graph, communities(pipeline))
        groups += [(None, rows) for rows in group_masks(saved, table).values()]
    elif source:
        groups += _of_file(Path(source), table.row_count)
    return named_groups(table, groups)


def _of_nodes(pipeline: GraphPipeline, text: str) -> tuple[str | None, Mask]:
    name, _, listed = text.rpartition("=")
    numbers = listed.replace(",", " ").split()
    if not numbers or not all(map(str.isdecimal, numbers)):
        raise SettingError(f"--group takes node numbers, as in tip=3,4,5; got {text!r}.")
    return name.strip() or None, rows_of_nodes(pipeline.graph, list(map(int, numbers)))


def _of_file(path: Path, row_count: int) -> Iterator[tuple[str, Mask]]:
    content = path.read_bytes()
    try:
        header = pl.read_csv(content, n_rows=0, infer_schema=False).columns
        # The export's own columns come first, and are numbered if the table has the same names.
        row, groups = (
            next((each for each in header if re.fullmatch(rf"{name}(_\d+)?", each)), name)
            for name in ("row", "groups")
        )
        kinds = {row: pl.Int64, groups: pl.String}
        listed = pl.read_csv(content, columns=list(kinds), schema_overrides=kinds)
    except pl.exceptions.PolarsError:
        raise SettingError(
            f"{path} must be a CSV with the columns row and groups, as the page exports its rows."
        ) from None
    pairs = listed.with_columns(pl.col(groups).str.split(" | ")).explode(groups).drop_nulls()
    for (name,), own in pairs.group_by(groups, maintain_order=True):
        yield str(name), as_mask(own[row].to_numpy(), row_count)
