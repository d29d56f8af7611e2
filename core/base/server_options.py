"""How the server runs. A field is at once a flag and a `MAPPERLAB_*` environment variable."""

import os
from collections.abc import Mapping
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, field_validator

from mapperlab.core.base.options import Options, Several, option

MEGABYTE = 2**20
DEFAULT_PORT = 8050


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _public_url(value: str) -> str:
    parts = urlsplit(value)
    plain = not (parts.query or parts.fragment or parts.username)
    if parts.scheme not in ("http", "https") or not parts.hostname or not plain:
        raise ValueError("must be an address such as https://lab.example.org/mapper/")
    return value.rstrip("/") + "/"


class ServerOptions(Options):
    host: str = option("127.0.0.1", "The address to listen on.", min_length=1)
    port: int | None = option(
        None, f"The port; by default the first free one from {DEFAULT_PORT}.", ge=0, le=65535
    )
    data_dir: Path = option(
        user_data_path("mapperlab", appauthor=False), "Where tables, views and the cache are kept."
    )
    studies_dir: Path | None = option(
        None, "A folder that holds the case studies' files, for use offline."
    )

    public_url: Annotated[str, AfterValidator(_public_url)] | None = option(
        None, "The address that visitors use, with any path prefix, when behind a proxy."
    )
    allowed_hosts: Several[str] = option((), "Other host names that the server answers to.")
    password: str | None = option(
        None,
        "Asked of every visitor; generated if others can reach the server.",
        min_length=1,
        repr=False,
    )
    public: bool = option(False, "Let everyone who can reach the server in, without a password.")

    max_upload_mb: float = option(2048, "The largest upload, in megabytes.", gt=0)
    quota_mb: float = option(51200, "The room for all tables and views, in megabytes.", gt=0)
    cache_mb: float = option(8192, "The room on disk for cached results, in megabytes.", ge=0)
    memory_mb: float | None = option(
        None, "The memory one process may use, in megabytes; by default 75% of the machine's.", gt=0
    )

    threads: int = option(48, "The requests that `serve` handles at once.", ge=4)
    max_jobs: int = option(12, "The computations that one process runs at once.", ge=1)
    max_visitor_jobs: int = option(3, "How many of those one visitor may hold.", ge=1)
    max_background_jobs: int = option(
        4, "The sweeps that one process runs at once; a visitor may hold half.", ge=1
    )
    background_niceness: int = option(19, "How far sweeps give way to other work.", ge=0, le=19)
    job_seconds: float = option(600, "The time limit of a computation.", gt=0)
    background_seconds: float = option(3600, "The time limit of a sweep.", gt=0)
    noise_test: bool = option(True, "Test each graph on the page against noise, in the background.")
    abandon_seconds: float = option(15, "How long work goes on once no page waits for it.", gt=0)

    warm: bool = option(True, "Compile the less common kernels in the background after starting.")

    scheduler: str | None = option(None, "The address of a Dask scheduler for large jobs.")
    scheduler_min_mb: float = option(
        4, "The megabytes of data from which a graph's cells go to the scheduler.", ge=0
    )

    @field_validator("data_dir")
    @classmethod
    def _make_absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """An empty variable counts as unset. Spaces separate the items of a list."""
        values: dict[str, object] = {}
        for name in cls.model_fields:
            if text := environment.get(f"MAPPERLAB_{name.upper()}"):
                values[name] = text.split() if cls.repeats(name) else text
        return cls.parse(values)

    @property
    def prefix(self) -> str:
        """The path of the page as a browser sees it. It starts and ends with a slash."""
        return urlsplit(self.public_url or "/").path

    @property
    def exposed(self) -> bool:
        """Whether other machines are meant to reach the server."""
        return bool(self.public_url or self.allowed_hosts) or not is_loopback(self.host)
