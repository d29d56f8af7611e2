import io
from contextlib import contextmanager

from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.jobs.visitor import Visitor, current_visitor
from mapperlab.core.service.storage.cache import StageCache
from mapperlab.core.service.workspace import Workspace
from support.waiting import PATIENCE_SECONDS

LINE = b"x,y\n" + b"".join(b"%d.5,%d.25\n" % (x, x * x % 7) for x in range(10))


def workspace_in(folder, **options):
    # On a slow machine, a test may not ask after its job for a long while.
    usual = {"background_niceness": 1, "abandon_seconds": PATIENCE_SECONDS}
    return Workspace(ServerOptions(data_dir=folder, **usual | options))


def cache_in(folder, disk_bytes=2**30, memory_bytes=2**30):
    return StageCache(folder, disk_bytes, memory_bytes)


def add_table(workspace, content=LINE, name="line.csv", owner="me"):
    return workspace.add_upload(io.BytesIO(content), name, owner)


@contextmanager
def acting_as(name, gone=None):
    token = current_visitor.set(Visitor(name, gone))
    try:
        yield
    finally:
        current_visitor.reset(token)


def post_table(client, content=LINE, name="line.csv", path="/upload", **request):
    """Through Flask's test client."""
    return client.post(path, data={"file": (io.BytesIO(content), name)}, **request)
