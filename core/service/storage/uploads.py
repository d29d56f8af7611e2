"""Uploaded tables, kept byte for byte as they came."""

import hashlib
import io
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from mapperlab.core.base.errors import LimitError
from mapperlab.core.base.server_options import MEGABYTE
from mapperlab.core.service.storage.files import durable_file
from mapperlab.core.service.storage.store import FORMAT, Store, damaged

_ORIGINAL = "original"
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Upload:
    """`name` is the visitor's text, never a path. `owner` is empty for a file given at start.

    A sheet of annotations belongs to the table `data`. `format` is the store's when it came.
    """

    id: str
    name: str
    size: int
    sha256: str
    owner: str
    created: str
    path: Path
    data: str | None = None
    format: int = 1

    def check_whole(self) -> None:
        """A file cut short, as by a failed restore, would be read as another table."""
        with self.path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise damaged("table")


def too_large(max_bytes: float) -> LimitError:
    return LimitError(
        f"The file is larger than this server's limit of {max_bytes / MEGABYTE:,g} MB. "
        "Compress it, or ask whoever runs the server to raise --max-upload-mb."
    )


class Uploads:
    def __init__(self, store: Store, max_bytes: float) -> None:
        self._store = store
        self._max_bytes = max_bytes

    def check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise too_large(self._max_bytes)

    def add(
        self,
        upload_id: str,
        stream: IO[bytes],
        name: str,
        owner: str,
        validate: Callable[[Path], object],
        data: str | None = None,
    ) -> Upload:
        """Store `stream`, unless `validate`, given the file, raises. It may annotate `data`."""
        with self._store.draft() as draft:
            digest, size = hashlib.sha256(), 0
            with durable_file(draft / _ORIGINAL) as file:
                while block := stream.read(MEGABYTE):
                    self.check_size(size := size + len(block))
                    digest.update(block)
                    file.write(block)
            self._store.check_room(size)
            validate(draft / _ORIGINAL)
            about = {"name": _title(name), "size": size, "sha256": digest.hexdigest()}
            about |= {"owner": owner, "data": data, "format": FORMAT}
            self._store.commit("table", draft, about, upload_id)
        return self.get(upload_id)

    def get(self, upload_id: str) -> Upload:
        return self._upload(upload_id, self._store.about("table", upload_id))

    def everything(self) -> list[Upload]:
        """Newest first."""
        uploads = [self._upload(key, about) for key, about in self._store.everything("table")]
        return sorted(uploads, key=lambda upload: upload.created, reverse=True)

    def owned_by(self, owner: str) -> list[Upload]:
        return [upload for upload in self.everything() if upload.owner == owner]

    def copy_of(
        self, file: io.BufferedReader | io.BytesIO, name: str, owner: str, data: str | None = None
    ) -> Upload | None:
        """The stored copy of a file. It is hashed only if one has its name and size.

        A copy of an earlier format does not count, because it is read as it was then.
        """
        outline = (_title(name), file.seek(0, io.SEEK_END), data, FORMAT)
        alike = [
            each
            for each in self.owned_by(owner)
            if (each.name, each.size, each.data, each.format) == outline
        ]
        if not alike:
            return None
        file.seek(0)
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        return next((each for each in alike if each.sha256 == sha256), None)

    def _upload(self, upload_id: str, about: dict[str, Any]) -> Upload:
        return Upload(upload_id, **about, path=self._store.folder("table", upload_id) / _ORIGINAL)


def _title(name: str) -> str:
    visible = "".join(c for c in name if unicodedata.category(c) not in ("Cc", "Cs"))
    return visible.strip()[:_LONGEST_NAME] or "table"
