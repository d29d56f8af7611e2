"""The data directory: its format, its quota, and the one way in which things enter and leave it.

A table, a view or a subset is a folder. It is written under `incoming/` and then renamed into
place, so a crash leaves all of it or none.
"""

import errno
import json
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args
from zipfile import BadZipFile

from filelock import FileLock, Timeout

from mapperlab.core.base.errors import LimitError, MapperLabError, NotFoundError
from mapperlab.core.base.records import Record, from_bytes, to_bytes
from mapperlab.core.base.server_options import MEGABYTE
from mapperlab.core.service.storage.files import durable_file, move_durably, remove, sync_directory

FORMAT = 2
Kind: TypeAlias = Literal["table", "view", "subset"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

_ID = re.compile("[0-9a-f]{32}")
_ABOUT = "about.json"
# The entries of an item's `about` that name the uploads with which it is deleted.
_DEPENDS_ON = ("data", "join")
DISK_FULL = (
    "The server's disk is full, so this was not stored. Everything stored earlier is safe. "
    "Delete a table that you no longer need, or tell whoever runs the server."
)


class StoreFullError(LimitError):
    """The quota or the disk has no room."""


def new_id() -> str:
    """128 random bits. Lower case only, because some file systems ignore case."""
    return secrets.token_hex(16)


def is_id(text: object) -> bool:
    return isinstance(text, str) and bool(_ID.fullmatch(text))


@contextmanager
def refusing_when_full() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise StoreFullError(DISK_FULL) from None


class Store:
    def __init__(self, root: Path, quota_bytes: float) -> None:
        self.root = root
        self._quota_bytes = quota_bytes
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            for name in ("tables", "views", "subsets", "deleted", "incoming"):
                (root / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise MapperLabError(
                f"Cannot keep data in {root}: {error.strerror}. Name another with --data-dir."
            ) from None
        with self.locked():
            self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        """Remove what a crash left in `incoming/`. A draft whose lock is held is still in use."""
        for path in (self.root / "incoming").iterdir():
            with suppress(Timeout):
                if (lock := path.with_suffix(".lock")).exists():
                    FileLock(lock).acquire(blocking=False).lock.release()
                remove(path)

    def _check_format(self) -> None:
        found = self.constant("format", str(FORMAT))
        if found not in map(str, range(1, FORMAT + 1)):
            raise MapperLabError(
                f"{self.root} holds data in format {found[:20]}, and this release reads format "
                f"{FORMAT}. Upgrade MapperLab, or name another folder with --data-dir."
            )

    def _migrate(self) -> None:
        """Items of format 1 are valid in format 2, so only the store's number changes.

        It changes when the first newer item enters. Until then the earlier release can still open
        the store, and a full disk cannot keep this one from starting.
        """
        if (self.root / "format").read_text("utf-8").strip() != str(FORMAT):
            self._write("format", str(FORMAT))

    def locked(self) -> FileLock:
        """Excludes other threads and processes. The system releases it if its holder dies."""
        return FileLock(self.root / "lock")

    def constant(self, name: str, proposal: str) -> str:
        """The text in the file `name`. If there is no such file, `proposal` is written first."""
        path = self.root / name
        with self.locked():
            if not path.exists():
                self._write(name, proposal)
        return path.read_text("utf-8").strip()

    def _write(self, name: str, text: str) -> None:
        draft = self.root / f"{name}.draft"
        remove(draft)
        with durable_file(draft) as file:
            file.write(f"{text}\n".encode())
        move_durably(draft, self.root / name)

    def folder(self, kind: Kind, item_id: str) -> Path:
        """The only place where a visitor's text becomes a path."""
        if not is_id(item_id):
            raise NotFoundError(f"This link names no {kind}. It may have been cut short.")
        return self.root / f"{kind}s" / item_id

    def about(self, kind: Kind, item_id: str) -> dict[str, Any]:
        try:
            about: dict[str, Any] = json.loads((self.folder(kind, item_id) / _ABOUT).read_bytes())
        except FileNotFoundError:
            raise NotFoundError(self._why_missing(kind, item_id)) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise damaged(kind) from None
        return about

    def _why_missing(self, kind: Kind, item_id: str) -> str:
        if (marker := self.root / "deleted" / item_id).exists():
            day = datetime.fromtimestamp(marker.stat().st_mtime, UTC).date()
            return f"The person who uploaded this table deleted it, and its views, on {day}."
        return f"This server has no such {kind}. The link may be mistyped, or for another server."

    def everything(self, kind: Kind) -> Iterator[tuple[str, dict[str, Any]]]:
        for folder in (self.root / f"{kind}s").iterdir():
            with suppress(NotFoundError):
                yield folder.name, self.about(kind, folder.name)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder to fill and `commit`. Whatever is not committed is removed."""
        folder = self.root / "incoming" / new_id()
        in_use = FileLock(folder.with_suffix(".lock"))
        try:
            with refusing_when_full():
                with self.locked():
                    self._clear_leftovers()
                    in_use.acquire()
                folder.mkdir()
                yield folder
        finally:
            remove(folder)
            in_use.release()
            remove(Path(in_use.lock_file))

    def commit(self, kind: Kind, draft: Path, about: dict[str, Any], item_id: str) -> None:
        """Refused if the item belongs to an upload that has just been deleted."""
        with durable_file(draft / _ABOUT) as file:
            file.write(json.dumps(about | {"created": datetime.now(UTC).isoformat()}).encode())
        sync_directory(draft)
        with self.locked():
            for upload_id in filter(is_id, (about.get(name, "") for name in _DEPENDS_ON)):
                self.about("table", upload_id)
            if not self.folder(kind, item_id).exists():
                self.check_room(_size(draft))
                self._migrate()
                move_durably(draft, self.folder(kind, item_id))

    def add_records(
        self, kind: Kind, about: dict[str, str], records: dict[str, Record], item_id: str
    ) -> str:
        with self.draft() as draft:
            for name, record in records.items():
                with durable_file(draft / f"{name}.npz") as file:
                    file.write(to_bytes(record))
            self.commit(kind, draft, about, item_id)
        return item_id

    def record(self, kind: Kind, item_id: str, name: str) -> Record:
        try:
            return from_bytes((self.folder(kind, item_id) / f"{name}.npz").read_bytes())
        except (OSError, ValueError, EOFError, BadZipFile):
            self.about(kind, item_id)  # Raises the better message if it is not there at all.
            raise damaged(kind) from None

    def data_of(self, kind: Kind, item_id: str) -> str:
        """The table that a view or a subset belongs to."""
        return str(self.about(kind, item_id)["data"])

    def check_room(self, size: int) -> None:
        kept = (path for kind in _KINDS for path in (self.root / f"{kind}s").iterdir())
        if sum(map(_size, kept)) + size > self._quota_bytes:
            raise StoreFullError(
                f"This would take the server past its quota of {self._quota_bytes / MEGABYTE:,g} "
                "MB, so it was not stored. Delete a table that you no longer need, or ask "
                "whoever runs the server to raise --quota-mb."
            )

    def delete_table(self, table_id: str, forget: Callable[[str], None]) -> None:
        """The upload and all that belongs to it. `forget` is first called with each upload's id.

        The upload goes last: a crash midway leaves one that can be deleted again.
        """
        with self.locked():
            self.about("table", table_id)
            items = [
                (kind, item_id)
                for kind in reversed(_KINDS)
                for item_id, about in self.everything(kind)
                if table_id in map(about.get, _DEPENDS_ON)
            ]
            for kind, item_id in [*items, ("table", table_id)]:
                if kind == "table":
                    forget(item_id)
                self._delete(kind, item_id)
            self._clear_leftovers()

    def _delete(self, kind: Kind, item_id: str) -> None:
        """Move the item among the leftovers. An empty marker lets its links say what happened."""
        with suppress(OSError):  # Deleting must work on a full disk.
            (self.root / "deleted" / item_id).touch()
        try:
            move_durably(self.folder(kind, item_id), self.root / "incoming" / item_id)
        except PermissionError:  # Windows cannot move a folder while a file in it is open.
            remove(self.root / "deleted" / item_id)
            raise MapperLabError(f"This {kind} is being read. Try again in a moment.") from None


def damaged(kind: Kind) -> NotFoundError:
    return NotFoundError(f"The server's copy of this {kind} is damaged. Restore it from a backup.")


def _size(folder: Path) -> int:
    try:
        with os.scandir(folder) as entries:
            return sum(entry.stat().st_size for entry in entries)
    except (FileNotFoundError, NotADirectoryError):
        return 0
