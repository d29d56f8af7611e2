"""The `mapperlab` command. The engine is imported inside each command, so `--help` is instant."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError, NotFoundError
from mapperlab.core.base.outcome_options import OutcomeOptions
from mapperlab.core.base.parallel.progress import progress_bar
from mapperlab.core.base.query import as_texts
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.base.settings import OF_A_VIEW, Settings
from mapperlab.flags import as_flags, flags_of, given

if TYPE_CHECKING:
    from mapperlab.core.output.export.extras import Extras
    from mapperlab.core.output.pipeline import Pipeline

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_GROUP = click.option("--group", multiple=True, metavar="[NAME=]NODES", help="A group: tip=3,4,5.")
_GROUPS = click.option("--groups", metavar="communities|FILE", help="Those, or exported rows.")
_OUTPUT = click.option(
    "-o", "--output", type=Path, help="Write here, in the format that the suffix names."
)
# A folder stands for the three files of 10x in it.
_EXISTING_FILE = click.Path(exists=True, path_type=Path)


@contextmanager
def _reporting() -> Iterator[None]:
    """Progress on a terminal, and bad input as a message and a non-zero exit."""
    try:
        with progress_bar(sys.stderr.isatty()):
            yield
    except MapperLabError as error:
        choices = error.choices if isinstance(error, ChoiceNeededError) else {}
        lines = [f"  {label}: {as_flags(values)}" for label, values in choices.items()]
        raise click.ClickException("\n".join([str(error), *lines])) from None
    except OSError as error:
        message = f"{error.strerror}: {error.filename}" if error.filename else str(error)
        raise click.ClickException(message) from None


def _open(file: str, flags: dict[str, Any]) -> "tuple[Pipeline, Extras]":
    """FILE is a path or, where there is no such file, the name of an example or case study."""
    from mapperlab.api.tables import case_study
    from mapperlab.core.data.examples.builtin import EXAMPLES
    from mapperlab.core.data.examples.studies import STUDIES
    from mapperlab.core.data.frames import table_as_told
    from mapperlab.core.output.export.extras import Extras
    from mapperlab.core.output.pipeline import Pipeline

    if Path(file).exists():
        settings = Settings.parse(given(flags))
        return Pipeline(table_as_told(file, given(flags)), settings), Extras(source=file)
    known = EXAMPLES.get(file) or STUDIES.get(file)
    if known is None:
        names = ", ".join([*EXAMPLES, *STUDIES])
        raise NotFoundError(f"There is no file {file!r}. The examples are {names}.")
    settings = Settings.parse(known.defaults | given(flags))
    if settings.join:
        raise MapperLabError(f"--join annotates a file, and {file!r} is an example.")
    table = case_study(file) if file in STUDIES else EXAMPLES[file].load()
    return Pipeline(table, settings), Extras(example=file)


def _open_with_groups(
    file: str, flags: dict[str, Any], group: tuple[str, ...], groups: str | None
) -> "tuple[Pipeline, Extras]":
    pipeline, extras = _open(file, flags)
    if group or groups:
        from mapperlab.core.service.group_flags import groups_of_flags

        extras = replace(extras, groups=groups_of_flags(pipeline, group, groups))
    return pipeline, extras


def _remarks(pipeline: "Pipeline") -> str:
    """What was assumed and chosen, for standard error."""
    from mapperlab.core.analysis.stability.diagnosis import diagnose

    summary = pipeline.graph.describe(pipeline.loops)
    chosen = [
        f"{flags}: {reason}"
        for name, reason in pipeline.reasons.items()
        if (flags := as_flags({name: getattr(pipeline.settings, name)}))
    ]
    lines = [*pipeline.notes, *chosen, summary]
    if fault := diagnose(pipeline):
        remedy = f" {fault.remedy}: {as_flags(fault.changes) or 'leave it out'}"
        lines.append(fault.text + (remedy if fault.remedy else ""))
    return "\n".join(lines)


def _print(report: Any, as_json: bool, as_text: Callable[[Any], str]) -> None:
    click.echo(json.dumps(report, ensure_ascii=False) if as_json else as_text(report))


def _output_format(
    output: Path | None, usual: str, *tables: str | Path | None, named: str | None = None
) -> str:
    from mapperlab.core.output.export.formats import format_to_write

    inputs = [path for path in tables if path and Path(path).exists()]
    if output and output.exists() and any(map(output.samefile, inputs)):
        raise MapperLabError(f"{output} is the table itself. Write to another file.")
    return format_to_write(output, named, usual)


def _deliver(contents: bytes, output: Path | None, told: str) -> None:
    if output:
        with _reporting():
            output.write_bytes(contents)
    click.echo(told, err=True)
    if not output:
        click.echo(contents, nl=False)


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Redirected on Windows, they would use a code page that lacks most of Unicode.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        named = args and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])


@click.group(cls=_ServeByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mapperlab")
def main() -> None:
    """The shape of a table, as a graph. With no command, serves the dashboard."""


@main.command()
@click.argument("file", required=False, type=_EXISTING_FILE)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--join", type=_EXISTING_FILE, help="A second file, whose columns annotate the rows.")
@flags_of(ServerOptions)
def serve(file: Path | None, join: Path | None, no_browser: bool, **flags: Any) -> None:
    """Serve the dashboard, and open it on FILE."""
    from mapperlab import server

    with _reporting():
        if join and not file:
            raise MapperLabError("--join annotates a file. Name that file too.")
        options = ServerOptions.from_environment().replace(**given(flags))
        server.serve(options, file, not no_browser, join)


@main.command()
@click.argument("file")
@_OUTPUT
@click.option("--format", "named", help="A format by its name, such as svg or features.")
@_GROUP
@_GROUPS
@flags_of(Settings)
def graph(
    file: str,
    output: Path | None,
    named: str | None,
    group: tuple[str, ...],
    groups: str | None,
    **flags: Any,
) -> None:
    """Print the graph of FILE, or of an example, as NetworkX node-link JSON."""
    from mapperlab.core.output.export.formats import export

    with _reporting():
        suffix = _output_format(output, "json", file, flags["join"], named=named)
        pipeline, extras = _open_with_groups(file, flags, group, groups)
        contents = export(pipeline, suffix, extras)
        told = _remarks(pipeline)
    _deliver(contents, output, told)


@main.command()
@click.argument("file")
@_JSON
@flags_of(Settings, without=OF_A_VIEW)
def suggest(file: str, as_json: bool, **flags: Any) -> None:
    """List a few good graphs of FILE that really differ, with the flags that give each."""
    from mapperlab.core.analysis.suggestions import suggest as suggestions

    report = []
    with _reporting():
        opened, _ = _open(file, flags)
        own = Settings.parse(given(flags)).model_dump(include=set(given(flags)))
        for view in suggestions.suggest(suggestions.left_open(opened)):
            settings = own | view.needed(opened.given)
            texts = {"title": view.title, "about": view.about, "summary": view.pipeline.summary}
            report.append(texts | {"flags": as_flags(settings), "settings": settings})
    entry = "{title}: {about}\n  {summary}\n  {flags}"
    _print(report, as_json, lambda views: "\n\n".join(map(entry.format_map, views)))


@main.command()
@click.argument("file", type=_EXISTING_FILE)
@_JSON
@flags_of(ReadOptions)
def inspect(file: Path, as_json: bool, **flags: Any) -> None:
    """Show how FILE is read: its rows, each column's kind, and notes."""
    from mapperlab.core.data.frames import table_as_told
    from mapperlab.core.service.reading_report import inspect_table, report_text

    with _reporting():
        report = inspect_table(table_as_told(file, given(flags)))
    _print(report, as_json, report_text)


@main.command()
@click.argument("file")
@click.option("--count", "counts", type=int, multiple=True, help="An interval count to try.")
@click.option("--value", "values", type=float, multiple=True, help="A radius to try.")
@click.option("--steps", default=20, show_default=True, help="How many radii to try otherwise.")
@click.option(
    "--show", type=click.Choice(["components", "loops", "flares", "rows"]), default="loops"
)
@_JSON
@flags_of(Settings)
def sweep(
    file: str,
    counts: tuple[int, ...],
    values: tuple[float, ...],
    steps: int,
    show: str,
    as_json: bool,
    **flags: Any,
) -> None:
    """Print the stability map: the graph's shape at each interval count and radius."""
    from mapperlab.core.analysis.stability.reports import for_own_axes, sweep_report
    from mapperlab.core.analysis.stability.text import sweep_text

    with _reporting():
        axes = counts or None, values or None
        # An example brings its own cover.
        flags = for_own_axes(flags, *axes) if Path(file).exists() else flags
        report = sweep_report(_open(file, flags)[0], *axes, steps)
    _print(report, as_json, lambda report: sweep_text(report, show))


@main.command()
@click.argument("file")
@click.option("--repeats", default=40, show_default=True, help="Resamples; 0 skips all testing.")
@click.option("--against-noise/--no-against-noise", default=True, help="Give each a p-value.")
@_JSON
@flags_of(Settings)
def features(file: str, repeats: int, against_noise: bool, as_json: bool, **flags: Any) -> None:
    """List the graph's components, loops and flares, and whether each beats noise."""
    from mapperlab.core.analysis.noise.report import features_report
    from mapperlab.core.analysis.stability.text import features_text

    with _reporting():
        report = features_report(_open(file, flags)[0], repeats, against_noise)
    _print(report, as_json, features_text)


@main.command()
@click.argument("file")
@click.option("--node", "nodes", type=int, multiple=True, required=True, help="A node to select.")
@click.option("--against", type=int, multiple=True, help="A node to compare with, not the rest.")
@flags_of(Settings)
def explain(file: str, nodes: tuple[int, ...], against: tuple[int, ...], **flags: Any) -> None:
    """Print, as CSV, the columns that set some nodes' rows apart, the strongest first."""
    from mapperlab.core.analysis.explain import findings
    from mapperlab.core.analysis.rowsets import rows_of_nodes
    from mapperlab.core.output.export.explanation import explanations_csv

    with _reporting():
        pipeline, _ = _open(file, flags)
        rows, others = (rows_of_nodes(pipeline.graph, each) for each in (nodes, against))
        explanation = findings.explain(pipeline, rows, others if against else None)
        sheet = explanations_csv([explanation])
    click.echo(" ".join([explanation.summary, *explanation.notes]), err=True)
    click.echo(sheet, nl=False)


@main.command()
@click.argument("file")
@click.option("--node", "nodes", type=int, multiple=True, help="A node to select.")
@click.option("--against", type=int, multiple=True, help="A node to compare with, not the rest.")
@click.option("-o", "--output", type=Path, help="Draw the curves here, as .svg, .png or .pdf.")
@_GROUP
@_GROUPS
@_JSON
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
    from mapperlab.core.output.export.explanation import compared_parts

    with _reporting():
        outcome = _outcome(flags)
        if against and not nodes:
            raise MapperLabError("--against needs --node, for the rows to compare with it.")
        pipeline, extras = _open_with_groups(file, flags, group, groups)
        selection = rows_of_nodes(pipeline.graph, nodes) if nodes else None
        sides = list(compared_parts(pipeline, replace(extras, selection=selection)).items())
        if against:
            sides.append(("the other group", rows_of_nodes(pipeline.graph, against)))
        found = survival_of(pipeline, sides, outcome)
        if output:
            from mapperlab.core.output.export.curves import curves_figure

            output.write_bytes(curves_figure(found, output.name))
    _print(found.to_json(), as_json, lambda _: survival_text(found))


@main.command()
@click.argument("file")
@click.option("--from", "start", help="The start of a range of time, whose rows a figure lights.")
@click.option("--to", "end", help="The end of that range.")
@_OUTPUT
@flags_of(Settings)
def moves(file: str, start: str | None, end: str | None, output: Path | None, **flags: Any) -> None:
    """Print, as CSV, how the rows of FILE move between nodes in time."""
    from mapperlab.core.analysis.rowsets import as_mask
    from mapperlab.core.analysis.time.moves import moves_of
    from mapperlab.core.output.export.formats import export
    from mapperlab.core.output.export.moves import moves_csv

    with _reporting():
        suffix = _output_format(output, "csv", file, flags["join"])
        if (start or end) and suffix == "csv":
            raise MapperLabError("A range of time lights rows in a figure. Name one with -o.")
        pipeline, extras = _open(file, flags)
        found = moves_of(pipeline)
        if start or end:
            rows = as_mask(found.during(start, end), pipeline.table.row_count)
            extras = replace(extras, selection=rows)
        contents = moves_csv(found) if suffix == "csv" else export(pipeline, suffix, extras)
    _deliver(contents, output, found.summary)


@main.command()
@click.argument("file")
@click.argument("new", type=_EXISTING_FILE)
@click.option("--new-reading", multiple=True, metavar="OPTION=VALUE", help="How to read NEW.")
@_OUTPUT
@flags_of(Settings)
def place(
    file: str, new: Path, new_reading: tuple[str, ...], output: Path | None, **flags: Any
) -> None:
    """Print, as CSV, the nodes of the graph of FILE in which each row of NEW falls."""
    from mapperlab.api.inputs import place_rows
    from mapperlab.core.output.export.formats import export
    from mapperlab.core.output.export.sheets import placed_csv

    with _reporting():
        suffix = _output_format(output, "csv", file, new, flags["join"])
        if suffix not in ("csv", "svg", "png", "pdf", "html"):
            raise MapperLabError("Placed rows are written as .csv, .svg, .png, .pdf or .html.")
        pipeline, extras = _open(file, flags)
        reading = ReadOptions.parse({"join_reading": new_reading or None}).of_joined_file
        try:
            placement = place_rows(pipeline, new, reading.model_dump(exclude_defaults=True))
        except ChoiceNeededError as question:
            lines = [f"{new}: {question}"]
            for label, values in question.choices.items():
                words = (
                    f"--new-reading {n}={text}" for n in values for text in as_texts(values[n])
                )
                lines.append(f"  {label}: {' '.join(words)}")
            raise MapperLabError("\n".join(lines)) from None
        extras = replace(extras, placed=placement.counts)
        contents = placed_csv(placement) if suffix == "csv" else export(pipeline, suffix, extras)
    _deliver(contents, output, "\n".join([pipeline.summary, *placement.notes, placement.summary]))


@main.command()
@click.argument("file")
@click.option("-o", "--output", type=Path, required=True, help="The HTML file to write.")
@_GROUP
@_GROUPS
@flags_of(OutcomeOptions)
@flags_of(Settings)
def report(
    file: str, output: Path, group: tuple[str, ...], groups: str | None, **flags: Any
) -> None:
    """Write the figure, the methods, the tests, the groups and the works to cite as one file."""
    from mapperlab.core.output.export.formats import export

    with _reporting():
        _output_format(output, "html", file, flags["join"], named="report")
        outcome = _outcome(flags)
        pipeline, extras = _open_with_groups(file, flags, group, groups)
        contents = export(pipeline, "report", replace(extras, outcome=outcome))
        told = _remarks(pipeline)
    _deliver(contents, output, told)


def _outcome(flags: dict[str, Any]) -> OutcomeOptions:
    """Takes its own flags out of `flags`."""
    own = {name: flags.pop(name) for name in OutcomeOptions.model_fields}
    return OutcomeOptions.parse(given(own))


if __name__ == "__main__":
    main()
