"""All that one server holds: tables, views, cached results and running jobs."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from mapperlab.core.base.errors import (
    ChoiceNeededError,
    JoinQuestionError,
    MapperLabError,
    NotFoundError,
    TableError,
)
from mapperlab.core.base.parallel.limits import memory_limit
from mapperlab.core.base.parallel.threads import Executor, Threads
from mapperlab.core.base.read_options import DEFAULT_OPTIONS, JOIN_OPTIONS, ReadOptions
from mapperlab.core.base.registry import deferred
from mapperlab.core.base.server_options import MEGABYTE, ServerOptions
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.data.examples.study_files import StudyFiles
from mapperlab.core.data.format_1 import Format1Options
from mapperlab.core.data.formats.source import zipped_folder
from mapperlab.core.data.table import Table
from mapperlab.core.service.jobs.background import Background
from mapperlab.core.service.jobs.cluster import Cluster
from mapperlab.core.service.jobs.job_files import JobFiles
from mapperlab.core.service.jobs.supervisor import Supervisor
from mapperlab.core.service.storage.cache import StageCache, digest
from mapperlab.core.service.storage.store import Store, damaged, is_id, new_id
from mapperlab.core.service.storage.subsets import Subsets
from mapperlab.core.service.storage.uploads import Upload, Uploads
from mapperlab.core.service.storage.views import SharedView, Views

# The owner of a file that was named on the command line.
NOBODY = ""
_CACHE_SHARE_OF_MEMORY = 0.25
# Polars is slow to import, and the examples do without it.
_read_file: Callable[..., Table] = deferred("mapperlab.core.data", "read:read_table")
_join: Callable[..., Table] = deferred("mapperlab.core.data", "join:joined_table")


@dataclass(frozen=True)
class Source:
    """`key` stands for the table and how it was read.

    Two uploads of one file share nothing, so that neither owner can notice or disturb the other.
    """

    table: Table
    key: str
    title: str
    defaults: Mapping[str, object] = field(default_factory=dict)


class Workspace:
    def __init__(self, options: ServerOptions) -> None:
        self.options = options
        self.store = Store(options.data_dir, options.quota_mb * MEGABYTE)
        self.uploads = Uploads(self.store, options.max_upload_mb * MEGABYTE)
        self.views = Views(self.store)
        self.studies = StudyFiles.of(options)
        self.subsets = Subsets(self.store)
        self.cache = StageCache(
            options.data_dir / "cache",
            options.cache_mb * MEGABYTE,
            memory_limit(options) * _CACHE_SHARE_OF_MEMORY,
        )
        # Apart, because a page names its own requests, and could name another's background job.
        requests, job_files = (JobFiles(options.data_dir / name) for name in ("requests", "jobs"))
        executor = _executor(options.scheduler, options.scheduler_min_mb * MEGABYTE)
        self.jobs = Supervisor(options, requests, executor, self.cache.free_memory)
        self.background = Background(options, job_files, _executor(options.scheduler, 0))

    def open(self, data: str, options: ReadOptions = DEFAULT_OPTIONS) -> Source:
        """An example by its name, or an upload by its id."""
        if not is_id(data):
            return self._open_example(data)
        upload = self.table_upload(data)
        if options.join:
            return self._open_joined(upload, self._sheet_of(upload, options.join), options)
        return Source(*self.read(upload, options), upload.name)

    def read(self, upload: Upload, options: ReadOptions = DEFAULT_OPTIONS) -> tuple[Table, str]:
        """One stored file by itself, and its key."""
        if not upload.path.exists():
            raise damaged("table")

        def read() -> Table:
            upload.check_whole()
            return (_read_as_in_format_1 if upload.format == 1 else _read_file)(
                upload.path, options
            )

        return self._cached_table(upload.id, options, read)

    def table_upload(self, upload_id: str) -> Upload:
        """Annotations open only with their table, so that their id alone discloses nothing."""
        if (upload := self.uploads.get(upload_id)).data:
            raise NotFoundError("This link names a file of annotations, and not their table.")
        return upload

    def open_subset(self, whole: Source, subset_id: str) -> Source:
        def take() -> Table:
            return whole.table.take(self.subsets.rows(subset_id, whole.table.row_count))

        key = f"{whole.key}-{subset_id}"
        return replace(whole, table=self.cache.hold(key, "table", None, take), key=key)

    def open_shared(self, view_id: str) -> SharedView:
        data = self.store.data_of("view", view_id)
        return self.cache.hold(data, "view", view_id, lambda: self.views.get(view_id))

    def add_upload(
        self,
        stream: IO[bytes],
        name: str,
        owner: str,
        upload_id: str | None = None,
        data: str | None = None,
    ) -> Upload:
        """A file that cannot be read is refused. One that raises a question is kept.

        With `data`, it is a sheet of annotations of that table.
        """
        table: Table | None = None
        if data is not None:
            self.table_upload(data)

        def validate(path: Path) -> None:
            nonlocal table
            with suppress(ChoiceNeededError):
                table = _read_file(path, DEFAULT_OPTIONS)

        upload = self.uploads.add(upload_id or new_id(), stream, name, owner, validate, data)
        # Cached only now, so that a crash cannot leave cells that no stored table accounts for.
        if (parsed := table) is not None:
            self._cached_table(upload.id, DEFAULT_OPTIONS, lambda: parsed)
        return upload

    def file_id(self, path: Path, data: str | None = None) -> str:
        """The id to give `add_file`. Naming the same file again gives the same id."""
        if path.is_fifo() or path.is_char_device():  # It can be read only once, and may block.
            return new_id()
        with _opening(path), _open(path) as file:
            copy = self.uploads.copy_of(file, path.name, NOBODY, data)
        return copy.id if copy else new_id()

    def add_file(self, path: Path, upload_id: str, data: str | None = None) -> None:
        """Store a copy of the file, unless it is there."""
        if not self.store.folder("table", upload_id).exists():
            with _opening(path):
                file = _open(path)
            with file:
                self.add_upload(file, path.name, NOBODY, upload_id, data)

    def may_delete(self, upload: Upload, owner: str) -> bool:
        return not self.options.exposed if upload.owner == NOBODY else upload.owner == owner

    def delete(self, upload_id: str, owner: str) -> None:
        """`remove` it for a visitor, who must be its owner."""
        if not self.may_delete(self.uploads.get(upload_id), owner):
            raise NotOwnerError("Only the browser that uploaded a table can delete it.")
        self.remove(upload_id)

    def remove(self, upload_id: str) -> None:
        """The upload, its annotations, its views and whatever was computed from it."""
        self.store.delete_table(upload_id, self._forget)

    def _forget(self, upload_id: str) -> None:
        self.cache.forget(upload_id)
        self.background.forget(upload_id)

    def _sheet_of(self, upload: Upload, sheet_id: str) -> Upload:
        if (sheet := self.uploads.get(sheet_id)).data != upload.id:
            raise NotFoundError("This link joins annotations that were not added to its table.")
        return sheet

    def _open_joined(self, upload: Upload, sheet: Upload, options: ReadOptions) -> Source:
        """Its results are filed under the sheet, which is deleted alone or with the table."""

        def join() -> Table:
            try:
                return _join(
                    lambda own: self.read(upload, own)[0],
                    lambda own: self.read(sheet, own)[0],
                    sheet.name,
                    options,
                )
            except JoinQuestionError as question:
                question.choices[f"Do without {sheet.name}"] = dict.fromkeys(JOIN_OPTIONS)
                raise

        table = self.cache.hold(sheet.id, "joined", options.model_dump(), join)
        # The overrides spell out what was found, so an address that does too has the same key.
        key = f"{sheet.id}-joined-{digest(table.overrides)}"
        return Source(table, key, upload.name)

    def _cached_table(
        self, data: str, options: ReadOptions, read: Callable[[], Table]
    ) -> tuple[Table, str]:
        key = f"{data}-{digest(options.model_dump(exclude_defaults=True))}"
        return self.cache.stage(key, "table", None, read, Table.to_record, Table.from_record), key

    def _open_example(self, name: str) -> Source:
        examples = EXAMPLES | self.studies.examples
        if name not in examples:
            raise NotFoundError(
                "This link names no table. It may have been cut short. "
                f"The examples are {', '.join(examples)}."
            )
        example, key = examples[name], digest("example", name)
        table = self.cache.hold(key, "table", None, example.load)
        return Source(table, key, example.title, example.defaults)


class NotOwnerError(MapperLabError):
    """The table is someone else's."""


def _read_as_in_format_1(path: Path, options: ReadOptions) -> Table:
    """Its links count on its subtotal rows, on a category running alphabetically as a lens, and on
    <0.01 being missing unless they say so."""
    rules = {"keep_subtotals": True, "keep_censored": bool(options.keep_censored)}
    table = _read_file(path, Format1Options.parse(vars(options) | rules))
    unasked = {
        "keep_subtotals": not options.keep_subtotals,
        "keep_censored": "keep_censored" not in table.reading,
    }
    overrides = {name: value for name, value in table.overrides.items() if not unasked.get(name)}
    columns = tuple(replace(each, sliced_by_code=True) for each in table.columns)
    return replace(table, columns=columns, overrides=overrides)


def _open(path: Path) -> io.BufferedReader | io.BytesIO:
    return io.BytesIO(zipped_folder(path)) if path.is_dir() else path.open("rb")


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TableError(f"Cannot open {path}: {error.strerror}.") from None


def _executor(scheduler: str | None, least_bytes: float) -> Executor:
    return Cluster(scheduler, least_bytes) if scheduler else Threads()
