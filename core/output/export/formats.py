"""Every export, by the name of its format."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.pipeline import Pipeline


class Format(NamedTuple):
    """`writer` is named, not imported, so that printing JSON does not load Matplotlib.

    `download` ends the name of the page's file, which by default is `graph` with the suffix.
    """

    media_type: str
    writer: str
    download: str = ""


# The suffix of a file's name picks one of these.
_BY_SUFFIX = {
    "svg": Format("image/svg+xml", "svg:svg"),
    "png": Format("image/png", "painted:png"),
    "pdf": Format("application/pdf", "painted:pdf"),
    "html": Format("text/html", "page:html"),
    "json": Format("application/json", "graphs:node_link_json"),
    "graphml": Format("application/graphml+xml", "graphs:graphml"),
    "kmapper.json": Format("application/json", "graphs:kepler_mapper_json"),
    "csv": Format("text/csv", "sheets:rows_csv", "rows.csv"),
    "explanation.csv": Format("text/csv", "explanation:explanation_csv"),
    "py": Format("text/x-python", "script:script"),
}
# These are asked for by name, since a file called report.html or features.csv may mean any export.
FORMATS = _BY_SUFFIX | {
    "report": Format("text/html", "report.document:report", "report.html"),
    "features": Format("text/csv", "features:features_csv", "features.csv"),
    "html-with-contents": Format(
        "text/html", "page:html_with_contents", "graph-with-contents.html"
    ),
    "csv-without-measurements": Format(
        "text/csv", "sheets:rows_csv_without_measurements", "rows-without-measurements.csv"
    ),
}
# Any graph has those, but only a table with a follow-up time has these.
CURVES = {
    f"survival-{end}": Format(FORMATS[end].media_type, f"curves:{end}", f"survival.{end}")
    for end in ("svg", "pdf", "png")
}
EXPORTS = FORMATS | CURVES
_NOTHING_MORE = Extras()


def suffix_of(name: str | Path) -> str:
    """The longest suffix of a format that a file's name ends in."""
    parts = Path(name).name.lower().split(".")
    for suffix in (".".join(parts[-2:]), parts[-1]):
        if suffix in _BY_SUFFIX:
            return suffix
    known = ", ".join(f".{suffix}" for suffix in _BY_SUFFIX)
    named = ", ".join(each for each in EXPORTS if each not in _BY_SUFFIX)
    raise SettingError(
        f"No export is written to {Path(name).name!r}. End the name in {known}, or ask for one of"
        f" the formats {named}."
    )


def format_of(name: str) -> str:
    """`name` is a format's own, or a file's."""
    return name if name in EXPORTS else suffix_of(name)


def file_ending(name: str) -> str:
    return EXPORTS[name].download or f"graph.{name}"


def format_to_write(file: Path | None, name: str | None, usual: str) -> str:
    """The format that was named, which must suit the file, or else the file's own."""
    if name is None:
        return suffix_of(file or usual)
    if name not in EXPORTS:
        raise SettingError(f"There is no format {name!r}. The formats are {', '.join(EXPORTS)}.")
    if file and file.suffix.lower() != (suffix := Path(file_ending(name)).suffix):
        raise SettingError(f"The format {name} needs a name ending in {suffix}; got {file}.")
    return name


def export(pipeline: Pipeline, name: str, extras: Extras = _NOTHING_MORE) -> bytes:
    """The contents of the file. `name` is a format's, or a file's."""
    write = resolve_name(f"{__package__}.{EXPORTS[format_of(name)].writer}")
    checkpoint("Exporting")
    contents: bytes = write(pipeline.with_groups(extras.groups), extras)
    return contents
