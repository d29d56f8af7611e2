"""Imported once by a fork server, so that each server forked from it starts at once."""

from importlib import import_module

from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Threads
from mapperlab.core.service.warm import warm_first_graph

# Threads do not survive a fork, so none is started here: polars is imported and not used.
for name in ("app", "server", "core.data.read"):
    import_module(f"mapperlab.{name}")
with running(Job(Threads(1))):
    warm_first_graph()
