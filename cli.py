"""The `mapperlab` command. The engine is imported inside each command, so `--help` is instant."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

import click

from mapperlab.core.errors import ChoiceNeededError, MapperLabError, NotFoundError
from mapperlab.core.jobs.job import Job, running
from mapperlab.core.model import Options
from mapperlab.core.query import as_texts
from mapperlab.core.settings import Settings
from mapperlab.core.storage.options import ServerOptions
from mapperlab.core.table.options import ReadOptions

if TYPE_CHECKING:
    from mapperlab.core.export.extras import Extras
    from mapperlab.core.pipeline import Pipeline

Command = TypeVar("Command", bound=Callable[..., Any])
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _flags(model: type[Options]) -> Callable[[Command], Command]:
    """A flag for each field. The model validates, so that messages are the page's and Python's."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(model.model_fields.items()):
            kinds = (field.annotation, *get_args(field.annotation))
            named = next((get_args(k) for k in kinds if get_origin(k) is Literal), ())
            shown = "" if field.default in (None, ()) else f"  [default: {field.default}]"
            flag, rules = _flag(name), dict[str, Any](default=None)
            if bool in kinds:
                flag = f"{flag}/{_flag(f'no_{name}')}"
            else:
                rules = {"multiple": model.repeats(name), "metavar": "|".join(named) or "VALUE"}
            command = click.option(flag, help=f"{field.description}{shown}", **rules)(command)
        return command

    return decorate


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def _as_flags(values: dict[str, object]) -> str:
    words = []
    for name, value in values.items():
        if isinstance(value, bool):
            words.append(_flag(name if value else f"no_{name}"))
        elif value is not None:
            words.extend(word for text in as_texts(value) for word in (_flag(name), text))
    return shlex.join(words)


@contextmanager
def _reporting() -> Iterator[None]:
    """Progress on a terminal, and bad input as a message and a non-zero exit."""

    def report(label: str, share: float) -> None:
        click.echo(f"\r\033[K{label} [{'#' * round(30 * share):-<30}]", nl=False, err=True)

    try:
        with running(Job(report=report if sys.stderr.isatty() else None)):
            yield
    except MapperLabError as error:
        choices = error.choices if isinstance(error, ChoiceNeededError) else {}
        lines = [f"  {label}: {_as_flags(values)}" for label, values in choices.items()]
        raise click.ClickException("\n".join([str(error), *lines])) from None
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise click.ClickException(f"{error.strerror}: {error.filename}") from None
    finally:
        if sys.stderr.isatty():
            click.echo("\r\033[K", nl=False, err=True)


def _open(file: str, flags: dict[str, Any]) -> "tuple[Pipeline, Extras]":
    """FILE is a path or, where there is no such file, the name of an example or case study."""
    from mapperlab.core.examples.builtin import EXAMPLES
    from mapperlab.core.examples.studies import STUDIES
    from mapperlab.core.examples.study_files import case_study
    from mapperlab.core.export.extras import Extras
    from mapperlab.core.pipeline import Pipeline
    from mapperlab.core.table.read import read_table

    if Path(file).exists():
        settings = Settings.parse(_given(flags))
        return Pipeline(read_table(file, settings), settings), Extras(source=file)
    known = EXAMPLES.get(file) or STUDIES.get(file)
    if known is None:
        names = ", ".join([*EXAMPLES, *STUDIES])
        raise NotFoundError(f"There is no file {file!r}. The examples are {names}.")
    settings = Settings.parse(known.defaults | _given(flags))
    table = case_study(file) if file in STUDIES else EXAMPLES[file].load()
    return Pipeline(table, settings), Extras(example=file)


def _tell(pipeline: "Pipeline") -> None:
    """What was assumed and chosen goes to standard error, and leaves the result clean."""
    from mapperlab.core.wording import graph_summary

    summary = graph_summary(pipeline.graph, pipeline.loops)
    chosen = [
        f"{_as_flags({name: getattr(pipeline.settings, name)})}: {reason}"
        for name, reason in pipeline.reasons.items()
    ]
    click.echo("\n".join([*pipeline.notes, *chosen, summary]), err=True)


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])


@click.group(cls=_ServeByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mapperlab")
def main() -> None:
    """The shape of a table, as a graph. With no command, serves the dashboard."""


@main.command()
@click.argument("file", required=False, type=_EXISTING_FILE)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@_flags(ServerOptions)
def serve(file: Path | None, no_browser: bool, **flags: Any) -> None:
    """Serve the dashboard, and open it on FILE."""
    from mapperlab import server

    with _reporting():
        server.serve(
            ServerOptions.from_environment().replace(**_given(flags)), file, not no_browser
        )


@main.command()
@click.argument("file")
@click.option("-o", "--output", type=Path, help="Write here, in the format that the suffix names.")
@_flags(Settings)
def graph(file: str, output: Path | None, **flags: Any) -> None:
    """Print the graph of FILE, or of an example, as NetworkX node-link JSON."""
    from mapperlab.core.export.formats import export, suffix_of

    with _reporting():
        suffix = suffix_of(output or "graph.json")
        if output and output.exists() and Path(file).exists() and output.samefile(file):
            raise MapperLabError(f"{output} is the table itself. Write to another file.")
        pipeline, extras = _open(file, flags)
        contents = export(pipeline, suffix, extras)
        _tell(pipeline)
        if output:
            output.write_bytes(contents)
        else:
            click.echo(contents, nl=False)


@main.command()
@click.argument("file", type=_EXISTING_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_flags(ReadOptions)
def inspect(file: Path, as_json: bool, **flags: Any) -> None:
    """Show how FILE is read: its rows, each column's kind, and notes."""
    from mapperlab.core.table.read import read_table
    from mapperlab.core.table.report import inspect_table, report_text

    with _reporting():
        report = inspect_table(read_table(file, ReadOptions.parse(_given(flags))))
        click.echo(json.dumps(report, ensure_ascii=False) if as_json else report_text(report))


if __name__ == "__main__":
    main()
