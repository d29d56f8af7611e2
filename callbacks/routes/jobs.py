"""Following and cancelling a job, from whichever process the request reaches."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from mapperlab.callbacks.routes.context import current_workspace

routes = Blueprint("jobs", __name__)


@routes.get("/jobs/<job_id>")
def poll(job_id: str) -> ResponseReturnValue:
    return current_workspace().jobs.poll(job_id)


@routes.post("/jobs/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    current_workspace().jobs.cancel(job_id)
    return {"cancelled": job_id}
