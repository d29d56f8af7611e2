"""The commands that say what a shape means."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapperlab.commands.shared import (
    EXISTING_FILE,
    GROUP,
    GROUPS,
    JSON,
    OUTPUT,
    deliver,
    open_table,
    open_with_groups,
    output_format,
    print_report,
    remarks,
    reporting,
)
from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError, SettingError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.base.query import reading_entries
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import Settings
from mapperlab.flags import flags_of, given

if TYPE_CHECKING:
    from mapperlab.core.analysis.placing.placement import Placement
    from mapperlab.core.output.pipeline import Pipeline


@click.command()
@click.argument("file")
@click.option("--node", "nodes", type=int, multiple=True, required=True, help="A node to select.")
@click.option("--against", type=int, multiple=True, help="A node to compare with, not the rest.")
@flags_of(Settings)
def explain(file: str, nodes: tuple[int, ...], against: tuple[int, ...], **flags: Any) -> None:
    """Print, as CSV, the columns that set some nodes' rows apart, the strongest first."""
    from mapperlab.core.analysis.explain import findings
    from mapperlab.core.analysis.rowsets import rows_of_nodes
    from mapperlab.core.output.export.explanation import explanations_csv

    with reporting():
        pipeline, _ = open_table(file, flags)
        rows, others = (rows_of_nodes(pipeline.graph, each) for each in (nodes, against))
        explanation = findings.explain(pipeline, rows, others if against else None)
        sheet = explanations_csv([explanation])
    click.echo(" ".join([explanation.summary, *explanation.notes]), err=True)
    click.echo(sheet, nl=False)


@click.command()
@click.argument("file")
@click.option("--node", "nodes", type=int, multiple=True, help="A node to select.")
@click.option("--against", type=int, multiple=True, help="A node to compare with, not the rest.")
@click.option("-o", "--output", type=Path, help="Draw the curves here, as .svg, .png or .pdf.")
@GROUP
@GROUPS
@JSON
@flags_of(OutcomeOptions)
@flags_of(Settings)
def survival(
    file: str,
    nodes: tuple[int, ...],
    against: tuple[int, ...],
    output: Path | None,
    group: tuple[str, ...],
    groups: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Compare the survival of some nodes' rows, of groups, or else of the graph's parts."""
    from mapperlab.core.analysis.explain.survival import survival_of
    from mapperlab.core.analysis.rowsets import rows_of_nodes
    from mapperlab.core.analysis.survival.text import survival_text
    from mapperlab.core.output.export.explanation import compared_parts, picks_of

    with reporting():
        outcome = _outcome(flags)
        if against and not nodes:
            raise MapperLabError("--against needs --node, for the rows to compare with it.")
        pipeline, extras = open_with_groups(file, flags, group, groups)
        selection = rows_of_nodes(pipeline.graph, nodes) if nodes else None
        extras = replace(extras, selection=selection, outcome=outcome)
        sides = list(compared_parts(pipeline, extras).items())
        picked_by = set() if nodes else picks_of(pipeline, extras, sides)
        if against:
            sides.append(("the other group", rows_of_nodes(pipeline.graph, against)))
        found = survival_of(pipeline, sides, outcome, picked_by)
        if output:
            from mapperlab.core.output.export.curves import curves_figure

            output.write_bytes(curves_figure(found, output.name))
    print_report(found.to_json(), as_json, lambda _: survival_text(found))


@click.command()
@click.argument("file")
@click.option("--from", "start", help="The start of a range of time, whose rows a figure lights.")
@click.option("--to", "end", help="The end of that range.")
@OUTPUT
@flags_of(Settings)
def moves(file: str, start: str | None, end: str | None, output: Path | None, **flags: Any) -> None:
    """Print, as CSV, how the rows of FILE move between nodes in time."""
    from mapperlab.core.analysis.rowsets import as_mask
    from mapperlab.core.analysis.time.moves import moves_of
    from mapperlab.core.output.export.formats import export
    from mapperlab.core.output.export.moves import moves_csv

    with reporting():
        suffix = output_format(output, "csv", file, flags["join"])
        if (start or end) and suffix == "csv":
            raise MapperLabError("A range of time lights rows in a figure. Name one with -o.")
        pipeline, extras = open_table(file, flags)
        found = moves_of(pipeline)
        if start or end:
            rows = as_mask(found.during(start, end), pipeline.table.row_count)
            extras = replace(extras, selection=rows)
        contents = moves_csv(found) if suffix == "csv" else export(pipeline, suffix, extras)
    deliver(contents, output, found.summary)


@click.command()
@click.argument("file")
@click.argument("new", type=EXISTING_FILE)
@click.option("--new-reading", multiple=True, metavar="OPTION=VALUE", help="How to read NEW.")
@OUTPUT
@flags_of(Settings)
def place(
    file: str, new: Path, new_reading: tuple[str, ...], output: Path | None, **flags: Any
) -> None:
    """Print, as CSV, the nodes of the graph of FILE in which each row of NEW falls."""
    from mapperlab.core.output.export.formats import export
    from mapperlab.core.output.export.sheets import placed_csv

    with reporting():
        suffix = output_format(output, "csv", file, new, flags["join"])
        if suffix not in ("csv", "svg", "png", "pdf", "html"):
            raise MapperLabError("Placed rows are written as .csv, .svg, .png, .pdf or .html.")
        pipeline, extras = open_table(file, flags)
        placement = _placement(pipeline, new, new_reading)
        extras = replace(extras, placed=placement.counts)
        contents = placed_csv(placement) if suffix == "csv" else export(pipeline, suffix, extras)
    deliver(contents, output, "\n".join([pipeline.summary, *placement.notes, placement.summary]))


@click.command()
@click.argument("file")
@click.option("-o", "--output", type=Path, required=True, help="The HTML file to write.")
@GROUP
@GROUPS
@flags_of(OutcomeOptions)
@flags_of(Settings)
def report(
    file: str, output: Path, group: tuple[str, ...], groups: str | None, **flags: Any
) -> None:
    """Write the figure, the methods, the tests, the groups and the works to cite as one file."""
    from mapperlab.core.output.export.formats import export

    with reporting():
        output_format(output, "html", file, flags["join"], named="report")
        outcome = _outcome(flags)
        pipeline, extras = open_with_groups(file, flags, group, groups)
        contents = export(pipeline, "report", replace(extras, outcome=outcome))
        told = remarks(pipeline)
    deliver(contents, output, told)


def _placement(pipeline: "Pipeline", new: Path, entries: tuple[str, ...]) -> "Placement":
    from mapperlab.api.inputs import place_rows

    try:
        options = ReadOptions.parse({"join_reading": entries or None}).of_joined_file
    except SettingError as error:
        raise SettingError(str(error).replace("join_reading", "--new-reading")) from None
    reading = options.model_dump(exclude_defaults=True)
    _ = pipeline.graph  # A question about the first table is answered by the usual flags.
    try:
        return place_rows(pipeline, new, reading)
    except ChoiceNeededError as question:
        choices: dict[str, dict[str, object]] = {
            label: {"new_reading": reading_entries(reading | values)}
            for label, values in question.choices.items()
        }
        raise ChoiceNeededError(f"{new}: {question}", choices) from None


def _outcome(flags: dict[str, Any]) -> OutcomeOptions:
    """Takes its own flags out of `flags`."""
    own = {name: flags.pop(name) for name in OutcomeOptions.model_fields}
    return OutcomeOptions.parse(given(own))
