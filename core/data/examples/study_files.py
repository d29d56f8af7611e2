"""Where the case studies' files are kept, and how they get there."""

import gzip
import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mapperlab.core.base.errors import MapperLabError, NotFoundError
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.data.examples.builtin import Example
from mapperlab.core.data.examples.studies import STUDIES, Study
from mapperlab.core.data.table import Table

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class StudyFiles:
    """Files are fetched into `downloads`. In the user's `folder`, they are known by checksum."""

    downloads: Path
    folder: Path | None = None
    studies: Mapping[str, Study] = field(default_factory=lambda: STUDIES)

    @classmethod
    def of(cls, options: ServerOptions) -> "StudyFiles":
        return cls(options.data_dir / "studies", options.studies_dir)

    @property
    def examples(self) -> dict[str, Example]:
        """Opening one never uses the network."""
        return {
            name: Example(study.title, partial(self.load, name), study.defaults, study.about)
            for name, study in self.studies.items()
        }

    def load(self, name: str) -> Table:
        study = self._study(name)
        if path := self._find(study):
            return study.read(path)
        raise NotFoundError(
            f"This case study needs the file {study.file_name}, which is not here yet. "
            f"Choose “{study.title}” under Examples to download it."
        )

    def fetch(self, name: str) -> None:
        """Download the file unless it is here. Only what matches the checksum is kept."""
        study = self._study(name)
        if self._find(study):
            return
        import pooch

        downloader = pooch.HTTPDownloader(_Progress(study), 1 << 16, timeout=_TIMEOUT_SECONDS)
        try:
            pooch.retrieve(
                study.url, study.sha256, study.file_name, self.downloads, None, downloader
            )
        except MapperLabError:
            raise
        except (OSError, ValueError) as error:
            cause = "failed" if isinstance(error, OSError) else "did not match its checksum"
            raise NotFoundError(
                f"This case study needs the file {study.file_name}, and the download {cause}. "
                f"Save {study.url} in a folder, and name that folder with --studies-dir "
                "or MAPPERLAB_STUDIES_DIR."
            ) from error

    def _study(self, name: str) -> Study:
        if name not in self.studies:
            raise NotFoundError(f"The case studies are {', '.join(self.studies)}; got {name!r}.")
        return self.studies[name]

    def _find(self, study: Study) -> Path | None:
        paths = [self.downloads / study.file_name]
        if self.folder:
            folder = self.folder.expanduser()
            paths += sorted([*folder.glob("*.csv"), *folder.glob("*.csv.gz")])
        return next((path for path in paths if _holds(path, study)), None)


def _holds(path: Path, study: Study) -> bool:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return hashlib.sha256(file.read(study.size + 1)).hexdigest() == study.sha256
    except (OSError, EOFError, zlib.error):
        return False


class _Progress:
    """The progress bar that pooch expects, reporting to the current job, which may cancel."""

    def __init__(self, study: Study) -> None:
        self._study, self._done = study, 0

    def update(self, count: int) -> None:
        self._done += count
        checkpoint(f"Downloading {self._study.file_name}", min(self._done / self._study.size, 1))

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """There is nothing to release."""
