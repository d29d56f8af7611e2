"""Rules about the repository itself."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = ("core", "api", "commands", "components", "callbacks")


def modules_loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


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


def test_a_plain_graph_loads_nothing_that_only_labels_or_other_formats_need(tmp_path):
    words = ["graph", "circle", "-o", str(tmp_path / "graph.svg")]
    code = f"from mapperlab.cli import main; main({words})"
    loaded = modules_loaded_by(code)
    assert "numba" in loaded
    assert not loaded & {"scipy.ndimage", "matplotlib", "sklearn", "dash"}
