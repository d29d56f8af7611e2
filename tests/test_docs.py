"""The manual's examples run, its links lead somewhere, and it leaves nothing out."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.base.read_options import ReadOptions

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(compile("\n".join(blocks(page, "python")), page, "exec"), names)
    assert names["ml"] is ml


def test_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in blocks("command.md", "sh")[0].splitlines():
        result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", text(page))
    assert [name for name in targets if not (PAGES[page].parent / name).exists()] == []
    assert page == "README.md" or f"docs/{page}" in text("README.md")


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("settings.md", ml.Settings.model_fields.keys() - ReadOptions.model_fields.keys()),
        ("tables.md", ReadOptions.model_fields),
        ("python.md", ml.__all__),
        ("command.md", main.commands),
    ],
    ids=["settings", "reading", "python", "command"],
)
def test_every_name_is_documented(page, names):
    code = " ".join(re.findall(r"`([^`\n]+)`", text(page))).replace("-", "_")
    assert [name for name in names if not re.search(rf"(?<![a-z]){name}\b", code)] == []
