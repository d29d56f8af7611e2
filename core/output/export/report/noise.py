"""A report's test against noise."""

import numpy as np

from mapperlab.core.analysis.noise.report import Inquiry, features_report, inquire, untested
from mapperlab.core.analysis.noise.surrogates import SHORTEST_SPECTRUM
from mapperlab.core.analysis.noise.verdict import NOISE_MEANING, plan_trial, why_untested
from mapperlab.core.analysis.rowsets import rows_of_nodes
from mapperlab.core.analysis.stability.confidence import MEANING
from mapperlab.core.analysis.stability.reports import features_of, plan_study
from mapperlab.core.analysis.stability.text import percent, result_words
from mapperlab.core.base.records import Record
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.report.markup import Part, element, section, table
from mapperlab.core.output.export.report.works import BACKGROUND, LOUVAIN, SURROGATES, Bibliography
from mapperlab.core.output.pipeline import Pipeline

_TITLE = "The test against noise"
_MOST_LISTED = 25


def against_noise(pipeline: Pipeline, extras: Extras, works: Bibliography) -> Part:
    if reason := why_untested(pipeline):
        return Part(section(_TITLE, element("p", untested(reason)["verdict"])))
    tested = _tested(pipeline, extras)
    results = [
        result | {"name": feature.name, "nodes": feature.nodes, "confidence": confidence}
        for feature, result, confidence in zip(
            features_of(pipeline), tested["results"], _confidences(pipeline, tested), strict=True
        )
    ]
    results += [each for each in tested["communities"] if each["supported"]]
    results.sort(key=lambda each: not each["supported"])
    lines = []
    for each in results[:_MOST_LISTED]:
        rows = np.count_nonzero(rows_of_nodes(pipeline.graph, list(each["nodes"])))
        confidence = "" if each.get("confidence") is None else percent(each["confidence"])
        sizes = f"{rows:,}", f"{len(each['nodes']):,}"
        lines.append([each["name"], *sizes, confidence, *result_words(each)])
    more = len(results) - len(lines)
    html = section(
        _TITLE,
        element("p", f"{tested['verdict']} {tested['note']}".strip(), "verdict"),
        table(["Feature", "Rows", "Nodes", "Confidence", "p", "Verdict"], lines),
        element("p", f"The export of features lists {more:,} more." if more else ""),
        element("p", f"{NOISE_MEANING} {MEANING}", "small"),
    )
    kinds = "components, loops and flares"
    if tested["communities"]:
        kinds = f"components, loops, flares and Louvain communities{works.cite(LOUVAIN)}"
    methods = (
        f"The graph's {kinds} were tested against {_noise(pipeline, works)}. To be supported, a "
        "component, loop or flare also had to recur when the rows were resampled and the settings "
        "moved."
    )
    return Part(html, methods)


def _noise(pipeline: Pipeline, works: Bibliography) -> str:
    if not is_on(pipeline.given, "window"):
        return "Gaussian noise with the table's size, mean and covariance"
    return (
        "windows of a Gaussian series with the table's dependence over time. A series of "
        f"{SHORTEST_SPECTRUM} or more unbroken rows was given random phases"
        f"{works.cite(SURROGATES)}, after the lines in its spectrum had been cut down towards a "
        f"running median{works.cite(BACKGROUND)}. A shorter one was drawn with the mean and "
        "covariance of all the series"
    )


def _confidences(pipeline: Pipeline, tested: Record) -> list[float | None]:
    """The test resamples the features only if one of them beats noise."""
    known: list[float | None] = tested.get("confidences", [])
    if len(known) == len(tested["results"]) and any(each is not None for each in known):
        return known
    return [
        each["confidence"] for each in features_report(pipeline, against_noise=False)["features"]
    ]


def _tested(pipeline: Pipeline, extras: Extras) -> Record:
    features = features_of(pipeline)
    if extras.verdict and len(extras.verdict["results"]) == len(features):
        return extras.verdict
    *_, record = inquire(Inquiry(plan_trial(pipeline), plan_study(pipeline, features)))
    return record
