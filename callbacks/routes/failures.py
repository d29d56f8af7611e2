"""A refusal as an answer: `{"error"}` for a script, and a small page for a person."""

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from mapperlab.components.notice import notice_page
from mapperlab.core.base.errors import LimitError, MapperLabError, NotFoundError, StoppedError
from mapperlab.core.service.jobs.semaphore import BusyError
from mapperlab.core.service.storage.store import StoreFullError
from mapperlab.core.service.workspace import NotOwnerError

_STATUS: dict[type, int] = {
    NotOwnerError: 403,
    NotFoundError: 404,
    LimitError: 413,
    BusyError: 429,
    StoppedError: 503,
    StoreFullError: 507,
    MapperLabError: 400,
}


def install_failures(app: Flask, prefix: str) -> None:
    def answer(message: str, status: int) -> Response:
        if request.accept_mimetypes.best == "text/html":
            response = Response(notice_page("This cannot be opened", message, home=prefix))
        else:
            response = jsonify(error=message)
        response.status_code = status
        return response

    @app.errorhandler(MapperLabError)
    def refuse(error: MapperLabError) -> Response:
        return answer(str(error), next(_STATUS[k] for k in type(error).mro() if k in _STATUS))

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> Response:
        response = answer(error.description or error.name, error.code or 500)
        response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
        return response
