"""`mapperlab stored`: the tables in the data directory, for whoever runs the server."""

from pathlib import Path

import click

from mapperlab.commands.shared import reporting
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.flags import given


@click.command()
@click.option("--data-dir", type=Path, help=ServerOptions.model_fields["data_dir"].description)
@click.option("--delete", metavar="ID", multiple=True, help="Delete this table, with its views.")
def stored(data_dir: Path | None, delete: tuple[str, ...]) -> None:
    """List the tables that the dashboard has stored, or delete some."""
    from mapperlab.core.service.workspace import Workspace

    with reporting():
        options = ServerOptions.from_environment().replace(**given({"data_dir": data_dir}))
        workspace = Workspace(options)
        for upload_id in delete:
            name = workspace.uploads.get(upload_id).name
            workspace.remove(upload_id)
            click.echo(f"Deleted {name}.")
        if not delete:
            for each in workspace.uploads.everything():
                click.echo(f"{each.id}  {each.created[:10]}  {each.size:>13,} bytes  {each.name}")
