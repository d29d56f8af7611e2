"""Graphs that are built as one step of a longer job."""

from contextlib import AbstractContextManager

from mapperlab.core.jobs.job import Job, current_job, running
from mapperlab.core.jobs.threads import Threads


def inner_job() -> AbstractContextManager[None]:
    """Work inside can still be stopped, but stays on this thread and reports no progress."""
    return running(Job(Threads(1), current_job().check))
