"""Placing a second table on the graph of an address. The file lasts only as long as the request."""

import io
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, request, send_file
from flask.typing import ResponseReturnValue

from mapperlab.callbacks.channel import describe_error
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.callbacks.routes.export import file_stem
from mapperlab.callbacks.routes.tables import received_files
from mapperlab.core.analysis.placing.place import place
from mapperlab.core.base.errors import ChoiceNeededError, TableError
from mapperlab.core.base.query import parse_query, settings_from_query
from mapperlab.core.base.read_options import JOIN_OPTIONS, ReadOptions
from mapperlab.core.data.table import Table
from mapperlab.core.service.view import open_view

routes = Blueprint("place", __name__)
_ROWS_NAMED = 5


@routes.post("/place.<any(json, csv):suffix>")
def place_rows(suffix: str) -> ResponseReturnValue:
    """The multipart field `file`. The field `reading` is a query of options for reading it."""
    from mapperlab.core.data.read import read_table  # polars is slow to import.
    from mapperlab.core.output.export.placed import DOT, dot_radii
    from mapperlab.core.output.export.sheets import placed_csv

    file, *others = received_files()
    if others:
        raise TableError("Place one file at a time.")
    workspace, answers = current_workspace(), _reading()

    def read(options: Mapping[str, Any]) -> Table:
        file.stream.seek(0)
        return read_table(file.stream, ReadOptions.parse({**options, **answers}))

    with workspace.jobs.run(request.form.get("job")):
        pipeline = open_view(workspace, request.query_string.decode(errors="replace")).pipeline
        try:
            placement = place(pipeline, read)
        except ChoiceNeededError as question:
            return {"question": describe_error(question)}
        if suffix == "csv":
            contents = io.BytesIO(placed_csv(placement))
            return send_file(contents, "text/csv", True, f"{file_stem(file.name)}-placed.csv")
        counts, unplaced = placement.counts, placement.unplaced
        return {
            "counts": counts,
            "radii": dot_radii(counts, pipeline.layout.diameters / 2).round(2),
            "colour": DOT,
            "summary": placement.summary,
            "unplaced": placement.table.row_labels(unplaced[:_ROWS_NAMED])
            + ["…"] * (len(unplaced) > _ROWS_NAMED),
            "notes": placement.notes,
        }


def _reading() -> dict[str, Any]:
    query = parse_query(request.form.get("reading", ""))
    names = query.keys() & (ReadOptions.model_fields.keys() - set(JOIN_OPTIONS))
    return settings_from_query({name: query[name] for name in names}, {}).model_dump(include=names)
