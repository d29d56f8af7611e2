"""What the subcommands share: opening a table, reporting errors, and writing results."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError, NotFoundError
from mapperlab.core.base.parallel.progress import progress_bar
from mapperlab.core.base.settings import Settings
from mapperlab.flags import as_flags, given

if TYPE_CHECKING:
    from mapperlab.core.output.export.extras import Extras
    from mapperlab.core.output.pipeline import Pipeline

JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
GROUP = click.option("--group", multiple=True, metavar="[NAME=]NODES", help="A group: tip=3,4,5.")
GROUPS = click.option("--groups", metavar="communities|FILE", help="Those, or exported rows.")
OUTPUT = click.option(
    "-o", "--output", type=Path, help="Write here, in the format that the suffix names."
)
# A folder stands for the three files of 10x in it.
EXISTING_FILE = click.Path(exists=True, path_type=Path)


@contextmanager
def reporting() -> Iterator[None]:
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


def open_table(file: str, flags: dict[str, Any]) -> "tuple[Pipeline, Extras]":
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


def open_with_groups(
    file: str, flags: dict[str, Any], group: tuple[str, ...], groups: str | None
) -> "tuple[Pipeline, Extras]":
    pipeline, extras = open_table(file, flags)
    if group or groups:
        from mapperlab.commands.group_flags import groups_of_flags

        named, picked_by = groups_of_flags(pipeline, group, groups)
        extras = replace(extras, groups=named, picked_by=picked_by)
    # With the groups added first, the export and the remarks share one pipeline's stages.
    return pipeline.with_groups(extras.groups), extras


def remarks(pipeline: "Pipeline") -> str:
    """What was assumed and chosen, for standard error."""
    from mapperlab.core.analysis.stability.diagnosis import diagnose

    summary = pipeline.summary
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


def print_report(report: Any, as_json: bool, as_text: Callable[[Any], str]) -> None:
    click.echo(json.dumps(report, ensure_ascii=False) if as_json else as_text(report))


def output_format(
    output: Path | None, usual: str, *tables: str | Path | None, named: str | None = None
) -> str:
    from mapperlab.core.output.export.formats import format_to_write

    inputs = [path for path in tables if path and Path(path).exists()]
    if output and output.exists() and any(map(output.samefile, inputs)):
        raise MapperLabError(f"{output} is the table itself. Write to another file.")
    return format_to_write(output, named, usual)


def deliver(contents: bytes, output: Path | None, told: str) -> None:
    if output:
        with reporting():
            output.write_bytes(contents)
    click.echo(told, err=True)
    if not output:
        click.echo(contents, nl=False)
