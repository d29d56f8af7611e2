"""A report's groups: what sets each apart, and their survival."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from mapperlab.core.analysis.explain.columns import q_text
from mapperlab.core.analysis.explain.explanation import THE_SELECTION, Explanation
from mapperlab.core.analysis.explain.survival import survival_of
from mapperlab.core.analysis.naming import named_groups
from mapperlab.core.analysis.survival.comparison import HEADINGS, Survival
from mapperlab.core.analysis.survival.outcome import outcome_columns, read_outcome
from mapperlab.core.base.arrays import Mask
from mapperlab.core.base.errors import LimitError, MapperLabError, SettingError
from mapperlab.core.base.outcome_options import RECOGNISED
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.export.curves import curves_figure
from mapperlab.core.output.export.explanation import divides, explained, graph_parts, picks_of
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.report import works as cited
from mapperlab.core.output.export.report.markup import Part, element, figure, section, table
from mapperlab.core.output.export.report.works import Bibliography
from mapperlab.core.output.labels.regions import outline_colours
from mapperlab.core.output.pipeline import Pipeline

_MOST_COLUMNS = 6
_INDEPENDENT = "Independent columns, which had no part in forming the group"
_CIRCULAR = "Circular columns, which formed the group: they describe it, and q is no evidence"


def reported_groups(
    pipeline: Pipeline, extras: Extras, works: Bibliography
) -> tuple[Mapping[str, Mask], str]:
    """The saved groups, or else the selection, or else the graph's parts; and their origin."""
    if extras.groups:
        return extras.groups, "The groups were chosen by the analyst."
    if extras.selection is not None:
        return {THE_SELECTION: extras.selection}, "The selection was chosen by the analyst."
    parts = graph_parts(pipeline)
    named = named_groups(pipeline.table, [(None, rows) for rows in parts.values()])
    if not parts:
        return named, ""
    are_components = next(iter(parts)).startswith("component")
    kind = "components" if are_components else f"Louvain communities{works.cite(cited.LOUVAIN)}"
    return named, f"The groups were the graph's largest {kind}, named by what set them apart."


def differences(pipeline: Pipeline, extras: Extras, works: Bibliography) -> Part:
    blocks = []
    for name, rows in extras.groups.items():
        checkpoint(f"Explaining {name}")
        if divides(rows):
            found = explained(pipeline, extras, name, rows)
            text = " ".join([found.summary, *found.notes])
            blocks += [element("h3", name), element("p", text), *_columns(found)]
    if not blocks:
        return Part()
    methods = (
        "Each group was compared with all other rows, column by column: numbers by the "
        "Kolmogorov–Smirnov test, and categories by the chi-squared or Fisher's exact test. The "
        f"q-values control the false discovery rate{works.cite(cited.FALSE_DISCOVERIES)}, "
        "separately for the columns that did and did not form the group."
    )
    return Part(section("What sets the groups apart", *blocks), methods)


def survival(pipeline: Pipeline, extras: Extras, works: Bibliography) -> Part:
    groups = [(name, rows) for name, rows in extras.groups.items() if divides(rows)]
    if not groups or outcome_columns(pipeline.table, extras.outcome) == (None, None):
        return Part()
    try:
        outcome = read_outcome(pipeline.table, extras.outcome)
    except MapperLabError as error:
        if extras.outcome != RECOGNISED:
            raise
        return Part(section("Survival", element("p", f"Survival was not compared. {error}")))

    def compared(some: list[tuple[str, Mask]]) -> str:
        found = survival_of(pipeline, some, extras.outcome, picks_of(pipeline, extras, some))
        return "".join(_curves(found, outline_colours(pipeline, extras.groups)))

    try:
        blocks = [compared(groups)]
    except (LimitError, SettingError):  # They are too many, or one lies within the others.
        blocks = []
        for group in groups:
            with suppress(SettingError):
                blocks.append(compared([group]))
    methods = (
        f"{outcome.definition} Survival curves were estimated by the product-limit method"
        f"{works.cite(cited.KAPLAN_MEIER)}, with confidence limits from Greenwood's variance on "
        "the log(−log) scale, and compared by the log-rank test"
        f"{works.cite(cited.LOG_RANK)}, which also took the place of the Kolmogorov–Smirnov test "
        "for that column. Hazard ratios and their Wald intervals came from an unadjusted "
        f"proportional-hazards model{works.cite(cited.COX)}, with a correction for tied times"
        f"{works.cite(cited.EFRON)}. That the hazards are proportional was checked by the score "
        f"test on the Kaplan–Meier scale of time{works.cite(cited.PROPORTIONAL)}."
    )
    return Part(section("Survival", *blocks), methods)


def _columns(found: Explanation) -> Iterator[str]:
    """The columns that differ most, of those that differ at all."""
    headings = ["Column", "Shown", *found.names, "Separation", "Test", "q"]
    for is_circular, caption in ((False, _INDEPENDENT), (True, _CIRCULAR)):
        lines = []
        for rank in np.flatnonzero(found.circular == is_circular)[:_MOST_COLUMNS].tolist():
            if (each := found.difference(rank)).significant:
                numbers = f"{each.separation:.2f}", str(each.test), q_text(each.q)
                lines.append([each.column, *found.contrast(rank), *numbers])
        yield table(headings, lines, caption)


def _curves(found: Survival, colours: Mapping[str, str]) -> Iterator[str]:
    yield element("p", " ".join([found.summary, *found.notes]))
    yield element("p", found.warning, "warning")
    svg = curves_figure(found, "svg", colours, caption=False).decode()
    yield figure(svg, f"Kaplan–Meier curves. {found.key} {found.outcome.definition}")
    yield table(HEADINGS, found.lines)
