"""The state of each job as a folder of small files, so that every server process can see it.

A subscriber is whoever waits for a job. Each has a heartbeat file, and may cancel for itself.
"""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mapperlab.core.base.errors import SettingError
from mapperlab.core.service.storage.files import (
    age,
    move_durably,
    overwrite,
    read_bytes,
    remove,
    remove_older,
)

_JOB_ID = re.compile("[A-Za-z0-9_-]{1,80}")
_KEPT_SECONDS = 6 * 3600
_CLEANUP_SECONDS = 60


class JobFiles:
    """Writes may fail, as on a full disk: the work then goes on without a progress bar."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._next_cleanup = 0.0

    def folder(self, job_id: str) -> Path:
        if not (isinstance(job_id, str) and _JOB_ID.fullmatch(job_id)):
            raise SettingError("A job's id must be 1 to 80 letters, digits, dashes or underscores.")
        return self._directory / job_id

    def create(self, job_id: str) -> None:
        """Only this makes a job's folder, so that a late write cannot bring a removed one back."""
        folder = self.folder(job_id)
        if time.monotonic() > self._next_cleanup:
            self._next_cleanup = time.monotonic() + _CLEANUP_SECONDS
            remove_older(self._directory, _KEPT_SECONDS)
        with suppress(OSError):
            self._directory.mkdir(mode=0o700, exist_ok=True)
            folder.mkdir(exist_ok=True)

    def write(self, job_id: str, name: str, content: bytes) -> bool:
        """Whether it was written."""
        with suppress(OSError):
            overwrite(self.folder(job_id) / name, content)
            return True
        return False

    def read(self, job_id: str, name: str) -> bytes | None:
        try:
            return read_bytes(self.folder(job_id) / name)
        except OSError:
            return None

    def write_status(self, job_id: str, **status: object) -> bool:
        return self.write(job_id, "status", json.dumps(status).encode())

    def status(self, job_id: str) -> dict[str, Any]:
        return {"label": "", "share": 0.0, **json.loads(self.read(job_id, "status") or "{}")}

    def heartbeat(self, job_id: str, subscriber: str) -> None:
        with suppress(OSError):
            (self.folder(job_id) / f"heartbeat-{subscriber}").touch()

    def subscribe(self, job_id: str, subscriber: str) -> None:
        self.create(job_id)
        self.heartbeat(job_id, subscriber)
        remove(self.folder(job_id) / f"cancelled-{subscriber}")

    def cancel(self, job_id: str, subscriber: str) -> None:
        with suppress(OSError):
            (self.folder(job_id) / f"cancelled-{subscriber}").touch()

    def has_cancelled(self, job_id: str, subscriber: str) -> bool:
        return (self.folder(job_id) / f"cancelled-{subscriber}").exists()

    def heartbeat_age(self, job_id: str) -> float:
        """Seconds since the last heartbeat of any subscriber who has not cancelled."""
        beats = self.folder(job_id).glob("heartbeat-*")
        live = (b for b in beats if not self.has_cancelled(job_id, b.name.partition("-")[2]))
        return min(map(age, live), default=float("inf"))

    def remove_all(self, prefix: str) -> None:
        for folder in self._directory.glob(f"{prefix}*/"):
            # Renamed first, so that a running job cannot add files while it is emptied.
            with suppress(OSError):
                move_durably(folder, hidden := folder.with_name(f".{folder.name}"))
                folder = hidden
            remove(folder)
