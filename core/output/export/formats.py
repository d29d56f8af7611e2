"""Every export, by the suffix of its file."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.pipeline import Pipeline


class Format(NamedTuple):
    """`writer` is named, not imported, so that printing JSON does not load Matplotlib."""

    media_type: str
    writer: str


FORMATS = {
    "svg": Format("image/svg+xml", "svg:svg"),
    "png": Format("image/png", "painted:png"),
    "pdf": Format("application/pdf", "painted:pdf"),
    "html": Format("text/html", "page:html"),
    "with-contents.html": Format("text/html", "page:html_with_contents"),
    "report.html": Format("text/html", "report.document:report"),
    "json": Format("application/json", "graphs:node_link_json"),
    "graphml": Format("application/graphml+xml", "graphs:graphml"),
    "kmapper.json": Format("application/json", "graphs:kepler_mapper_json"),
    "csv": Format("text/csv", "sheets:rows_csv"),
    "without-measurements.csv": Format("text/csv", "sheets:rows_csv_without_measurements"),
    "explanation.csv": Format("text/csv", "explanation:explanation_csv"),
    "features.csv": Format("text/csv", "features:features_csv"),
    "py": Format("text/x-python", "script:script"),
}
# Any graph has those, but only a table with a follow-up time has these.
CURVES = {
    f"kaplan-meier.{suffix}": Format(FORMATS[suffix].media_type, f"curves:{suffix}")
    for suffix in ("svg", "pdf", "png")
}
EXPORTS = FORMATS | CURVES
_NOTHING_MORE = Extras()


def suffix_of(name: str | Path) -> str:
    """The longest of `EXPORTS` that a file's name ends in."""
    parts = Path(name).name.lower().split(".")
    for suffix in (".".join(parts[-2:]), parts[-1]):
        if suffix in EXPORTS:
            return suffix
    known = ", ".join(f".{suffix}" for suffix in EXPORTS)
    raise SettingError(f"No export is written to {Path(name).name!r}. End the name in {known}.")


def export(pipeline: Pipeline, suffix: str, extras: Extras = _NOTHING_MORE) -> bytes:
    """The contents of the file. `suffix` may be a whole file name."""
    write = resolve_name(f"{__package__}.{EXPORTS[suffix_of(suffix)].writer}")
    checkpoint("Exporting")
    contents: bytes = write(pipeline.with_groups(extras.groups), extras)
    return contents
