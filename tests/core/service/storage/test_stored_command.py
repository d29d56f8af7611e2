from click.testing import CliRunner

from mapperlab.cli import main
from mapperlab.core.service.view import share_view
from support.workspaces import LINE, add_table, workspace_in


def test_copies_and_uploads_are_listed_and_deleted_with_their_views(tmp_path):
    workspace = workspace_in(folder := tmp_path / "data")
    (path := tmp_path / "patients.csv").write_bytes(LINE)
    workspace.add_file(path, copy := workspace.file_id(path))
    share_view(workspace, f"data={copy}", {})
    upload = add_table(workspace).id

    def run(*words):
        return CliRunner().invoke(main, ["stored", "--data-dir", str(folder), *words])

    def listed():
        return [(line.split()[0], line.split()[-1]) for line in run().output.splitlines()]

    assert listed() == [(upload, "line.csv"), (copy, "patients.csv")]
    assert run("--delete", copy).output == "Deleted patients.csv.\n"
    assert listed() == [(upload, "line.csv")]
    assert not any((folder / "views").iterdir())
    again = run("--delete", copy)
    assert (again.exit_code, "deleted it" in again.output) == (1, True)
