"""The functions that give tables."""

from os import PathLike
from typing import IO, Any, Unpack

from mapperlab.api.keywords import ReadKeywords, takes_settings
from mapperlab.core.base.errors import NotFoundError
from mapperlab.core.base.read_options import JOIN_OPTIONS, ReadOptions
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.data.examples.study_files import StudyFiles
from mapperlab.core.data.table import Table


@takes_settings(ReadOptions.model_fields)
def read_table(path: str | PathLike[str] | IO[Any], **settings: Unpack[ReadKeywords]) -> Table:
    """Read a file as the page does. Its format is told from its content, not from its name.

    Parameters
    ----------
    path : path or open file
        The file.
    **settings

    Returns
    -------
    Table
        Its `notes` say what was assumed.

    Examples
    --------
    >>> import io
    >>> ml.read_table(io.StringIO("mass;age\\n1,5;30\\n2,5;40\\n")).cells("mass")
    [1.5, 2.5]
    >>> sheet = {"sample": ["b", "a"], "dose": [10, 20]}
    >>> ml.read_table(io.StringIO("sample,x\\na,1.5\\nb,2.5\\n"), join=sheet).cells("dose")
    [20.0, 10.0]
    """
    from mapperlab.core.data import frames, read  # Polars takes a while to import.

    if any(settings.get(name) is not None for name in JOIN_OPTIONS):
        ReadOptions.parse({**settings, "join": None})
        return frames.table_as_told(path, settings)
    return read.read_table(path, ReadOptions.parse(settings))


def example(name: str) -> Table:
    """Give one of the built-in tables.

    Parameters
    ----------
    name : str
        Such as "circle", "torus", "digits" or "breast_cancer". A wrong name lists them all.

    Returns
    -------
    Table

    Examples
    --------
    >>> ml.example("digits")
    <Table: 1,797 rows, 65 columns>
    """
    if name not in EXAMPLES:
        raise NotFoundError(f"There is no example {name!r}. There are {', '.join(EXAMPLES)}.")
    return EXAMPLES[name].load()


def case_study(name: str, folder: str | PathLike[str] | None = None) -> Table:
    """Give the table of a classic application of Mapper. It is downloaded once.

    Parameters
    ----------
    name : {"diabetes", "nki", "basketball"}
        The study. "nki_y" is the same table as "nki".
    folder : path, optional
        A folder that already holds the study's file.

    Returns
    -------
    Table

    Examples
    --------
    >>> ml.case_study("diabetes", folder).row_count
    145
    """
    options = ServerOptions.from_environment()
    files = StudyFiles.of(options.replace(studies_dir=folder) if folder else options)
    files.fetch(name)
    return files.load(name)
