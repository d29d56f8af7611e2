"""The features and communities as CSV, each with its confidence and its p-value against noise."""

import polars as pl

from mapperlab.core.analysis.noise.report import features_report
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.sheets import csv_bytes
from mapperlab.core.output.pipeline import Pipeline

_RESULTS = ("confidence", "p", "supported", "by_columns")


def features_csv(pipeline: Pipeline, _: Extras) -> bytes:
    report = features_report(pipeline)
    lines = [
        [
            *(each["name"], each["kind"], len(each["rows"])),
            *map(each.get, _RESULTS),
            " ".join(map(str, each["nodes"])),
        ]
        for each in report["features"] + report["communities"]
    ]
    header = ["name", "kind", "rows", *_RESULTS, "nodes"]
    return csv_bytes(pl.DataFrame(lines, header, orient="row", infer_schema_length=None))
