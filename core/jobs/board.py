"""What the processes of a server tell each other about jobs: a folder of small files for each."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mapperlab.core.errors import SettingError
from mapperlab.core.storage.files import age, overwrite, remove, remove_older

_JOB_ID = re.compile("[A-Za-z0-9_-]{1,80}")
_KEPT_SECONDS = 6 * 3600
_TIDY_SECONDS = 60


class Board:
    """Writes may fail, as on a full disk: the work then goes on without a progress bar."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._next_tidy = 0.0

    def folder(self, job_id: str) -> Path:
        if not (isinstance(job_id, str) and _JOB_ID.fullmatch(job_id)):
            raise SettingError("A job's id must be 1 to 80 letters, digits or dashes.")
        return self._directory / job_id

    def open(self, job_id: str) -> None:
        """Only this makes a job's folder, so that a late write cannot bring a removed one back."""
        folder = self.folder(job_id)
        if time.monotonic() > self._next_tidy:
            self._next_tidy = time.monotonic() + _TIDY_SECONDS
            remove_older(self._directory, _KEPT_SECONDS)
        with suppress(OSError):
            self._directory.mkdir(mode=0o700, exist_ok=True)
            folder.mkdir(exist_ok=True)

    def write(self, job_id: str, name: str, content: bytes = b"") -> bool:
        """Whether it was written."""
        with suppress(OSError):
            overwrite(self.folder(job_id) / name, content)
            return True
        return False

    def read(self, job_id: str, name: str) -> bytes | None:
        try:
            return (self.folder(job_id) / name).read_bytes()
        except OSError:
            return None

    def post_status(self, job_id: str, **status: object) -> None:
        self.write(job_id, "status", json.dumps(status).encode())

    def status(self, job_id: str) -> dict[str, Any]:
        return {"label": "", "share": 0.0, **json.loads(self.read(job_id, "status") or "{}")}

    def status_age(self, job_id: str) -> float:
        return age(self.folder(job_id) / "status")

    def watch(self, job_id: str, visitor: str) -> None:
        self.write(job_id, f"watched-{visitor}")

    def leave(self, job_id: str, visitor: str) -> None:
        """Cancels the job, unless someone else waits for it too."""
        remove(self.folder(job_id) / f"watched-{visitor}")
        self.write(job_id, f"left-{visitor}")

    def rejoin(self, job_id: str, visitor: str) -> None:
        self.open(job_id)
        self.watch(job_id, visitor)
        remove(self.folder(job_id) / f"left-{visitor}")

    def has_left(self, job_id: str, visitor: str) -> bool:
        return (self.folder(job_id) / f"left-{visitor}").exists()

    def unwatched_seconds(self, job_id: str) -> float:
        """Since anyone who has not left last asked about the job."""
        marks = self.folder(job_id).glob("watched-*")
        present = (m for m in marks if not self.has_left(job_id, m.name.partition("-")[2]))
        return min(map(age, present), default=float("inf"))

    def remove(self, job_id: str) -> None:
        remove(self.folder(job_id))

    def remove_all(self, prefix: str) -> None:
        for folder in self._directory.glob(f"{prefix}*"):
            # Moved away first, or a job that still writes there could keep it from being emptied.
            with suppress(OSError):
                folder = folder.rename(self._directory / f".{folder.name}")
            remove(folder)
