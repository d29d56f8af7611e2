"""The commands that read a table and build its graph."""

from pathlib import Path
from typing import Any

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
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.base.settings import OF_A_VIEW, Settings
from mapperlab.flags import as_flags, flags_of, given


@click.command()
@click.argument("file")
@OUTPUT
@click.option("--format", "named", help="A format by its name, such as svg or features.")
@GROUP
@GROUPS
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

    with reporting():
        suffix = output_format(output, "json", file, flags["join"], named=named)
        pipeline, extras = open_with_groups(file, flags, group, groups)
        contents = export(pipeline, suffix, extras)
        told = remarks(pipeline)
    deliver(contents, output, told)


@click.command()
@click.argument("file")
@JSON
@flags_of(Settings, without=OF_A_VIEW)
def suggest(file: str, as_json: bool, **flags: Any) -> None:
    """List a few good graphs of FILE that really differ, with the flags that give each."""
    from mapperlab.core.analysis.suggestions import suggest as suggestions

    report = []
    with reporting():
        opened, _ = open_table(file, flags)
        own = Settings.parse(given(flags)).model_dump(include=set(given(flags)))
        for view in suggestions.suggest(suggestions.left_open(opened)):
            settings = own | view.needed(opened.given)
            texts = {"title": view.title, "about": view.about, "summary": view.pipeline.summary}
            report.append(texts | {"flags": as_flags(settings), "settings": settings})
    entry = "{title}: {about}\n  {summary}\n  {flags}"
    print_report(report, as_json, lambda views: "\n\n".join(map(entry.format_map, views)))


@click.command()
@click.argument("file", type=EXISTING_FILE)
@JSON
@flags_of(ReadOptions)
def inspect(file: Path, as_json: bool, **flags: Any) -> None:
    """Show how FILE is read: its rows, each column's kind, and notes."""
    from mapperlab.core.data.frames import table_as_told
    from mapperlab.core.service.reading_report import inspect_table
    from mapperlab.core.service.reading_text import report_text

    with reporting():
        report = inspect_table(table_as_told(file, given(flags)))
    print_report(report, as_json, report_text)
