"""The `mapperlab` command. The engine is imported inside each command, so `--help` is instant."""

import atexit
import gc
import io
import sys
from pathlib import Path
from typing import Any

import click

from mapperlab.commands.graphs import graph, inspect, suggest
from mapperlab.commands.shared import EXISTING_FILE, reporting
from mapperlab.commands.stability import features, sweep
from mapperlab.commands.stored import stored
from mapperlab.commands.study import explain, moves, place, report, survival
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.flags import flags_of, given

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Redirected on Windows, they would use a code page that lacks most of Unicode.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        named = args and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])


@click.group(
    cls=_ServeByDefault,
    commands=[
        *(graph, suggest, inspect, sweep, features),
        *(explain, survival, moves, place, report, stored),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mapperlab")
@click.pass_context
def main(context: click.Context) -> None:
    """The shape of a table, as a graph. With no command, serves the dashboard."""
    if context.invoked_subcommand != "serve":
        # Searching the libraries for garbage, as they load and at exit, would slow a short run.
        usual = gc.get_threshold()
        context.call_on_close(lambda: gc.set_threshold(*usual))
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)


@main.command()
@click.argument("file", required=False, type=EXISTING_FILE)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--join", type=EXISTING_FILE, help="A second file, whose columns annotate the rows.")
@flags_of(ServerOptions)
def serve(file: Path | None, join: Path | None, no_browser: bool, **flags: Any) -> None:
    """Serve the dashboard, and open it on FILE."""
    from mapperlab import server

    with reporting():
        if join and not file:
            raise MapperLabError("--join annotates a file. Name that file too.")
        options = ServerOptions.from_environment().replace(**given(flags))
        server.serve(options, file, not no_browser, join)


if __name__ == "__main__":
    main()
