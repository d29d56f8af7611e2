"""All that one server holds: tables, views, cached results and running jobs."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from mapperlab.core.arrays import Indices
from mapperlab.core.errors import ChoiceNeededError, MapperLabError, NotFoundError, TableError
from mapperlab.core.examples.builtin import EXAMPLES
from mapperlab.core.examples.study_files import StudyFiles
from mapperlab.core.jobs.background import Background
from mapperlab.core.jobs.board import Board
from mapperlab.core.jobs.cluster import Cluster
from mapperlab.core.jobs.limits import memory_limit
from mapperlab.core.jobs.supervisor import Supervisor
from mapperlab.core.jobs.threads import Executor, Threads
from mapperlab.core.storage.cache import StageCache, digest
from mapperlab.core.storage.options import MEGABYTE, ServerOptions
from mapperlab.core.storage.store import Store, damaged, is_id
from mapperlab.core.storage.subsets import Subsets
from mapperlab.core.storage.uploads import Upload, Uploads
from mapperlab.core.storage.views import SharedView, Views
from mapperlab.core.table.model import Table
from mapperlab.core.table.options import ReadOptions

# The owner of a file that was named on the command line.
NOBODY = ""
_CACHE_SHARE_OF_MEMORY = 0.25
_DEFAULT_READING = ReadOptions()


@dataclass(frozen=True)
class Source:
    """`key` is a hash of the table's content and of how it was read."""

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
        board = Board(options.data_dir / "jobs")
        executor = _executor(options.scheduler, options.scheduler_min_mb * MEGABYTE)
        self.jobs = Supervisor(options, board, executor, self.cache.free_memory)
        self.background = Background(options, board, _executor(options.scheduler, 0))

    def open(self, data: str, options: ReadOptions = _DEFAULT_READING) -> Source:
        """An example by its name, or an upload by its id."""
        if not is_id(data):
            return self._open_example(data)
        upload = self.uploads.get(data)
        if not upload.path.exists():
            raise damaged("table")
        table, key = self._read(upload.path, upload.sha256, options)
        return Source(table, key, upload.name)

    def add_subset(self, data: str, rows: Indices) -> str:
        """`rows` are numbered as in the whole table."""
        return self.subsets.add(data, rows)

    def open_subset(self, whole: Source, subset_id: str) -> Source:
        def take() -> Table:
            return whole.table.take(self.subsets.rows(subset_id, whole.table.row_count))

        key = f"{whole.key}-{subset_id}"
        return replace(whole, table=self.cache.hold(key, "table", None, take), key=key)

    def open_shared(self, view_id: str) -> SharedView:
        data = self.store.data_of("view", view_id)
        content = self.uploads.get(data).sha256 if is_id(data) else "examples"
        return self.cache.hold(content, "view", view_id, lambda: self.views.get(view_id))

    def add_upload(self, stream: IO[bytes], name: str, owner: str) -> Upload:
        """A file that cannot be read is refused. One that raises a question is kept."""
        hashes: list[str] = []

        def vet(path: Path, sha256: str) -> None:
            hashes.append(sha256)
            with suppress(ChoiceNeededError):
                self._read(path, sha256, _DEFAULT_READING)

        try:
            return self.uploads.add(stream, name, owner, vet)
        except MapperLabError:
            for sha256 in hashes:
                self.cache.forget(sha256)
            raise

    def add_file(self, path: Path) -> str:
        """The id of a copy of the file. Naming the same file again gives the same id."""
        try:
            file = path.open("rb")
        except OSError as error:
            raise TableError(f"Cannot open {path}: {error.strerror}.") from None
        with file:
            if file.seekable():
                wanted = (path.name, hashlib.file_digest(file, "sha256").hexdigest())
                for upload in self.uploads.owned_by(NOBODY):
                    if (upload.name, upload.sha256) == wanted:
                        return upload.id
                file.seek(0)
            return self.add_upload(file, path.name, NOBODY).id

    def may_delete(self, upload: Upload, owner: str) -> bool:
        return not self.options.exposed if upload.owner == NOBODY else upload.owner == owner

    def delete(self, upload_id: str, owner: str) -> None:
        """The table, its views and whatever was computed from it."""
        upload = self.uploads.get(upload_id)
        if not self.may_delete(upload, owner):
            raise NotOwnerError("Only the browser that uploaded a table can delete it.")
        self.store.delete_table(upload_id)
        self.cache.forget(upload.sha256)
        self.background.forget(upload.sha256)

    def _read(self, path: Path, sha256: str, options: ReadOptions) -> tuple[Table, str]:
        reading = {name: getattr(options, name) for name in ReadOptions.model_fields}
        key = f"{sha256}-{digest(reading)}"
        self.cache.remember(key)

        def read() -> Table:
            from mapperlab.core.table.read import read_table  # polars is slow to import.

            return read_table(path, ReadOptions.parse(reading))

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


def _executor(scheduler: str | None, least_bytes: float) -> Executor:
    return Cluster(scheduler, least_bytes) if scheduler else Threads()
