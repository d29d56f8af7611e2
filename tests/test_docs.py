"""The manual's examples run, its links lead somewhere, and it leaves nothing out."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.base.read_options import ReadOptions

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
# The third-party files that a study opens, by the name that it gives them.
STUDY_FILES = {
    "cells.md": {"pbmc68k.h5ad": "studies/pbmc68k.h5ad"},
    "cohort.md": {"nki.csv.gz": "papers/nki_272.csv.gz"},
    "images.md": {"lucky_cat.csv": "formats/lucky_cat.csv.gz"},
    "measurements.md": {
        "diabetes.csv": "papers/diabetes.csv",
        "seasons.csv.gz": "papers/nba_seasons.csv.gz",
    },
    "mesh.md": {"human.off": "formats/human.off"},
    "text.md": {"news.parquet": "studies/news.parquet"},
}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.filterwarnings("ignore:::anndata")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run_and_print_what_they_say(page, tmp_path, monkeypatch, capsys, request):
    for name, source in STUDY_FILES.get(page, {}).items():
        shutil.copyfile(request.getfixturevalue("shared_data") / source, tmp_path / name)
    monkeypatch.setenv("MAPPERLAB_STUDIES_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    code, names = "\n".join(blocks(page, "python")), {}
    exec(compile(code, page, "exec"), names)
    assert names["ml"] is ml
    printed = capsys.readouterr().out
    for said in re.findall(r"print\(.*\)  # (.+)", code):
        assert said in printed


def test_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in blocks("command.md", "sh")[0].splitlines():
        result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    path = PAGES[page]
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = path.parent / name if name else path
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    assert page == "README.md" or path.relative_to(ROOT).as_posix() in text("README.md")


def test_the_architecture_names_every_folder_of_the_core_and_only_paths_that_exist():
    named = set(re.findall(r"`([\w./-]+/(?:[\w.]+)?)`", text("architecture.md")))
    starts = [ROOT, ROOT / "core", ROOT / "assets", ROOT / "callbacks"]
    named.remove("test-results/")
    assert [name for name in named if not any((at / name).exists() for at in starts)] == []
    folders = [
        path.parent.relative_to(ROOT / "core") for path in ROOT.glob("core/*/**/__init__.py")
    ]
    assert [name for name in folders if f"{name.as_posix()}/" not in " ".join(named)] == []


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
