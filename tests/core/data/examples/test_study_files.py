import gzip
import hashlib
from dataclasses import replace

import pytest

from mapperlab.core.base.errors import NotFoundError, StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.data.examples.studies import STUDIES
from mapperlab.core.data.examples.study_files import StudyFiles
from support.downloads import file_server
from support.workspaces import LINE, workspace_in


@pytest.fixture
def host(tmp_path):
    """A study whose file is on a local server, and the paths that this was asked for."""
    (tmp_path / "host").mkdir()
    (tmp_path / "host" / "Line.csv").write_bytes(LINE)
    with file_server(tmp_path / "host") as (url, asked):
        checksum = hashlib.sha256(LINE).hexdigest()
        study = replace(STUDIES["diabetes"], url=f"{url}/Line.csv", size=len(LINE), sha256=checksum)
        yield StudyFiles(tmp_path / "downloads", studies={"line": study}), asked


def test_a_file_is_downloaded_once_and_only_when_asked_for(host):
    files, asked = host
    with pytest.raises(NotFoundError, match=r"needs the file Line\.csv"):
        files.examples["line"].load()
    assert asked == []
    files.fetch("line")
    files.fetch("line")
    assert asked == ["/Line.csv"]
    assert files.examples["line"].load().row_count == 10


def test_a_damaged_copy_is_fetched_again(host):
    files, asked = host
    files.fetch("line")
    (files.downloads / "Line.csv").write_bytes(LINE + b"1,1\n")
    files.fetch("line")
    assert (len(asked), files.load("line").row_count) == (2, 10)


def test_a_file_that_changed_at_its_source_is_not_kept(host, tmp_path):
    files, _ = host
    (tmp_path / "host" / "Line.csv").write_bytes(LINE.replace(b"9", b"8"))
    with pytest.raises(NotFoundError, match="did not match its checksum"):
        files.fetch("line")
    assert list(files.downloads.iterdir()) == []


def test_without_its_source_the_message_names_the_file_and_the_way_out(host, tmp_path):
    (tmp_path / "host" / "Line.csv").unlink()
    with pytest.raises(NotFoundError, match=r"Line\.csv, and the download failed.*--studies-dir"):
        host[0].fetch("line")


def test_a_download_can_be_cancelled(host):
    def check():
        raise StoppedError("Cancelled.")

    with running(Job(check=check)), pytest.raises(StoppedError):
        host[0].fetch("line")
    assert list(host[0].downloads.iterdir()) == []


@pytest.mark.parametrize(("name", "content"), [("a.csv", LINE), ("b.csv.gz", gzip.compress(LINE))])
def test_a_named_folder_needs_no_network(host, tmp_path, name, content):
    files, asked = replace(host[0], folder=tmp_path), host[1]
    (tmp_path / name).write_bytes(content)
    (tmp_path / "0 other.csv").write_bytes(b"x\n1\n")
    (tmp_path / "0 broken.csv.gz").write_bytes(gzip.compress(LINE)[:30])
    files.fetch("line")
    assert (asked, files.load("line").row_count) == ([], 10)


def test_a_link_to_a_study_that_is_not_here_says_how_to_get_it(tmp_path):
    with pytest.raises(NotFoundError, match=r"NKI_cleaned\.csv.*under Examples"):
        workspace_in(tmp_path).open("nki")


def test_an_unknown_study_lists_the_known(tmp_path):
    with pytest.raises(NotFoundError, match="diabetes, nki, basketball"):
        StudyFiles(tmp_path).fetch("../x")
