import io
import signal
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from threading import Timer

import pytest

from mapperlab.core.base.errors import LimitError, MapperLabError, NotFoundError, TableError
from mapperlab.core.base.parallel.processes import run_in_process
from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.service.storage.password import effective_password
from mapperlab.core.service.storage.store import StoreFullError, new_id
from mapperlab.core.service.workspace import NotOwnerError
from support.servers import started
from support.systems import posix_only
from support.waiting import until
from support.workspaces import LINE, add_table, workspace_in

LONG = b"x,y\n" + b"".join(b"%d.5,1.5\n" % x for x in range(40_000))


def test_the_original_is_kept_under_an_id_of_its_own(tmp_path):
    workspace = workspace_in(tmp_path / "data")
    first, second = add_table(workspace, name="../../a\r\nb.csv"), add_table(workspace)
    assert first.id != second.id
    assert first.path.read_bytes() == LINE
    assert first.path == tmp_path / "data/tables" / first.id / "original"
    source = workspace_in(tmp_path / "data").open(first.id)
    assert (source.title, source.table.row_count) == ("../../ab.csv", 10)
    assert source.key != workspace.open(second.id).key
    assert source.key != workspace.open(first.id, ReadOptions(skip_rows=1)).key


@posix_only("permission bits")
def test_stored_files_are_private(tmp_path):
    workspace = workspace_in(tmp_path / "data", allowed_hosts="lab")
    effective_password(workspace.options, workspace.store)
    paths = (tmp_path / "data", add_table(workspace).path, tmp_path / "data/password")
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_a_visitor_sees_and_deletes_only_their_own(tmp_path):
    workspace = workspace_in(tmp_path)
    old, theirs, new = (add_table(workspace, owner=owner) for owner in ("me", "you", "me"))
    assert workspace.uploads.owned_by("me") == [new, old]
    with pytest.raises(NotOwnerError):
        workspace.delete(theirs.id, "me")
    workspace.delete(old.id, "me")
    assert workspace.uploads.owned_by("me") == [new]
    assert workspace.open(theirs.id).table.row_count == 10


def test_deleting_or_failing_to_add_an_equal_file_disturbs_nobody_else(tmp_path):
    workspace = workspace_in(tmp_path)
    mine, theirs = add_table(workspace), add_table(workspace, owner="you")
    key = workspace.open(theirs.id).key
    sweep = workspace.background.start(key, "sweep", None, map, dict, [{"cells": 1}])
    until(lambda: workspace.background.read(sweep).state == "done")
    workspace.cache.stage(key, "graph", None, lambda: {"nodes": 1}, dict, dict)
    workspace.delete(mine.id, "me")
    with pytest.raises(StoreFullError):
        add_table(workspace_in(tmp_path, quota_mb=0.0001))
    assert workspace.background.read(sweep).record == {"cells": 1}
    assert workspace_in(tmp_path).cache.stage(key, "graph", None, dict, dict, dict) == {"nodes": 1}


def test_deleting_leaves_no_cell_on_the_disk_and_every_worker_knows(tmp_path):
    workspace, other = workspace_in(tmp_path), workspace_in(tmp_path)
    upload = add_table(workspace, b"name,x,y\nZebedee,1,2\nAnn,2,3\nBob,3,5\n", "Zebedee.csv")
    other.open(upload.id)

    def traces():
        return [p for p in tmp_path.rglob("*") if p.is_file() and b"Zebedee" in p.read_bytes()]

    assert any("cache" in path.parts for path in traces())
    workspace.delete(upload.id, "me")
    assert not traces()
    with pytest.raises(NotFoundError, match=r"deleted it, and its views, on \d{4}-"):
        other.open(upload.id)


def test_a_result_that_ends_after_its_table_was_deleted_is_not_kept(tmp_path):
    workspace = workspace_in(tmp_path)
    upload = add_table(workspace)

    def compute():
        workspace_in(tmp_path).delete(upload.id, "me")
        return {"cell": "Zebedee"}

    workspace.cache.stage(workspace.open(upload.id).key, "slow", None, compute, dict, dict)
    assert not list(tmp_path.rglob("*.val"))


# Stops for good at the given call, and says so.
STALLED_UPLOAD = """
import io, sys, time
from mapperlab.core.base import server_options as options
from mapperlab.core.service.storage import store
from mapperlab.core.service import workspace

def stall(*_):
    print("stalled", flush=True)
    time.sleep(600)

setattr(store.Store, sys.argv[1], stall)
table = io.BytesIO(b"name,x,y\\nZebedee,1,2\\nAnn,2,3\\nBob,3,5\\n")
workspace.Workspace(options.ServerOptions.from_environment()).add_upload(table, "a.csv", "me")
"""


@pytest.mark.parametrize("restart", [True, False])
@pytest.mark.parametrize("moment", ["check_room", "commit"])
def test_a_killed_upload_leaves_nothing_and_a_running_one_is_left_alone(tmp_path, moment, restart):
    def traces():
        files = [path for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size]
        return [path for path in files if b"Zebedee" in path.read_bytes()]

    with started([sys.executable, "-c", STALLED_UPLOAD, moment], data_dir=tmp_path) as python:
        python.prints("(stalled)")
        workspace = workspace_in(tmp_path)
        upload = add_table(workspace)
        assert traces()
    if restart:
        workspace_in(tmp_path)
    else:
        workspace.delete(upload.id, "me")
    assert not traces()
    assert not list(tmp_path.glob("incoming/*"))


def test_a_table_can_be_deleted_while_it_is_being_read(tmp_path):
    workspace = workspace_in(tmp_path)
    upload = add_table(workspace)
    Timer(0.2, upload.path.open("rb").close).start()
    workspace.delete(upload.id, "me")
    assert not upload.path.exists()


@pytest.mark.parametrize("data", ["/etc/hostname", "../format", "format", "0" * 31, "0" * 32, ""])
def test_no_name_is_a_path(tmp_path, data):
    with pytest.raises(NotFoundError, match=r"names no table|no such table"):
        workspace_in(tmp_path).open(data)


def test_an_unreadable_file_leaves_nothing(tmp_path):
    workspace = workspace_in(tmp_path)
    with pytest.raises(TableError):
        add_table(workspace, b"")
    assert not [*tmp_path.glob("tables/*"), *tmp_path.glob("incoming/*")]


@contextmanager
def no_file_past(size):
    """The system itself refuses the write, as it does on a full disk."""
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    ("options", "file_limit", "message"),
    [
        ({"quota_mb": 0.25}, None, r"quota of 0\.25 MB"),
        ({"max_upload_mb": 0.25}, None, r"limit of 0\.25 MB"),
        ({}, 2**18, "disk is full"),
    ],
)
def test_without_room_the_new_table_is_refused_and_the_old_one_stays(
    tmp_path, options, file_limit, message
):
    workspace = workspace_in(tmp_path, **options)
    old = add_table(workspace)
    disk = no_file_past(file_limit) if file_limit else nullcontext()
    with disk, pytest.raises(LimitError, match=message):
        add_table(workspace, LONG)
    assert workspace.uploads.owned_by("me") == [old]
    assert old.path.read_bytes() == LINE
    assert not list(tmp_path.glob("incoming/*"))


def test_a_result_that_does_not_fit_the_disk_leaves_no_part_behind(tmp_path):
    cache, result = workspace_in(tmp_path).cache, {"cells": "x" * 2**19}
    with no_file_past(2**18):
        assert cache.stage("table", "graph", None, lambda: result, dict, dict) == result
    assert not [*tmp_path.rglob("*.val"), *tmp_path.rglob("*.draft")]


def test_a_sweep_whose_result_does_not_fit_the_disk_is_not_called_done(tmp_path):
    background, records = workspace_in(tmp_path).background, [{"cells": "x" * 2**19}]
    # A process that started under the limit would keep it, and be used again by other tests.
    run_in_process(int, (), niceness=1)
    with no_file_past(2**18):
        sweep = background.start("table", "sweep", None, map, dict, records)
        until(lambda: background.read(sweep).state != "running")
    assert "no room" in background.read(sweep).message


def test_an_original_cut_short_is_not_read_as_a_shorter_table(tmp_path):
    upload = add_table(workspace_in(tmp_path, cache_mb=0))
    upload.path.write_bytes(LINE[:40])
    with pytest.raises(NotFoundError, match="damaged"):
        workspace_in(tmp_path).open(upload.id)


def test_uploads_that_race_cannot_pass_the_quota_and_deleting_makes_room(tmp_path):
    workspace = workspace_in(tmp_path, quota_mb=1)

    def add():
        return workspace.uploads.add(
            new_id(), io.BytesIO(bytes(300_000)), "a", "me", lambda *_: None
        )

    with ThreadPoolExecutor(8) as pool:
        attempts = [pool.submit(add) for _ in range(8)]
    assert sum(isinstance(attempt.exception(), StoreFullError) for attempt in attempts) == 5
    workspace.delete(workspace.uploads.owned_by("me")[0].id, "me")
    assert add().size == 300_000


def test_a_file_named_twice_is_stored_once_and_listed_to_nobody(tmp_path):
    (file := tmp_path / "line.csv").write_bytes(LINE)
    workspace = workspace_in(tmp_path / "data", allowed_hosts="lab")
    for _ in range(2):
        workspace.add_file(file, table_id := workspace.file_id(file))
    assert [folder.name for folder in tmp_path.glob("data/tables/*")] == [table_id]
    with pytest.raises(NotOwnerError):
        workspace.delete(table_id, "a visitor to the lab's server")
    file.write_bytes(LINE.replace(b"9.5", b"9.6"))
    assert workspace.file_id(file) != table_id


def test_a_later_format_is_refused_untouched(tmp_path):
    (tmp_path / "format").write_text("3\n")
    with pytest.raises(MapperLabError, match=r"format 3.*Upgrade"):
        workspace_in(tmp_path)
    assert not (tmp_path / "tables").exists()


def test_one_damaged_table_hides_no_other(tmp_path):
    workspace = workspace_in(tmp_path)
    broken, whole = add_table(workspace), add_table(workspace)
    broken.path.with_name("about.json").write_bytes(b"\0\0")
    assert workspace.uploads.owned_by("me") == [whole]
    with pytest.raises(NotFoundError, match="damaged"):
        workspace.open(broken.id)


@pytest.mark.parametrize(
    ("options", "generated"),
    [
        ({}, False),
        ({"host": "::1"}, False),
        ({"host": "0.0.0.0"}, True),
        ({"host": "lab.example.org"}, True),
        ({"public_url": "https://lab.example.org"}, True),
        ({"allowed_hosts": "lab"}, True),
        ({"host": "0.0.0.0", "public": True}, False),
    ],
)
def test_a_server_that_others_can_reach_has_a_lasting_password(tmp_path, options, generated):
    def password(**more):
        workspace = workspace_in(tmp_path, **options, **more)
        return effective_password(workspace.options, workspace.store)

    assert password() == password()
    assert len(password() or "") == (20 if generated else 0)
    assert password(password="chosen") == "chosen"
    if generated:
        (tmp_path / "password").write_text("")
        assert len(password()) == 20
