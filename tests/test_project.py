"""Rules about the repository itself."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ("core", "components", "callbacks")
MAY_NOT_IMPORT = {
    "core": (
        *("dash", "dash_ag_grid", "dash_cytoscape", "flask", "plotly"),
        *(f"mapperlab.{name}" for name in ("components", "callbacks", "app", "cli", "server")),
    ),
    "components": ("flask", "mapperlab.callbacks", "mapperlab.app", "mapperlab.cli"),
    "callbacks": ("mapperlab.app", "mapperlab.cli", "mapperlab.server"),
}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules_loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    files = list((ROOT / layer).rglob("*.py"))
    forbidden = tuple(f"{name}." for name in MAY_NOT_IMPORT[layer])
    wrong = [
        (path.name, name)
        for path in files
        for name in imported_names(path)
        if f"{name}.".startswith(forbidden)
    ]
    assert files
    assert wrong == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for layer in LAYERS for path in (ROOT / layer).rglob("*.py")}
    found = {".".join(["mapperlab", *folder.relative_to(ROOT).parts]) for folder in folders}
    assert set(listed) == found | {"mapperlab"}


def test_help_loads_nothing_heavy():
    loaded = modules_loaded_by("from mapperlab.cli import main; main(['graph', '--help'])")
    assert "click" in loaded
    assert not loaded & {"dash", "numba", "sklearn", "scipy", "polars"}


def test_the_python_names_load_without_the_page():
    loaded = modules_loaded_by("from mapperlab import *")
    assert "numba" in loaded
    assert not loaded & {"dash", "flask", "plotly"}
