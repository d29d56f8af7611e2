"""A graph's features with their confidence and their p-values, as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapperlab.core.analysis.explain.communities import find_communities
from mapperlab.core.analysis.graph_pipeline import GraphPipeline
from mapperlab.core.analysis.noise.verdict import (
    LEVEL,
    NOISE_MEANING,
    Trial,
    explained_by_columns,
    findings,
    is_supported,
    plan_trial,
    verdict_text,
    weigh,
    why_untested,
)
from mapperlab.core.analysis.stability.confidence import MEANING, REPEATS, Study
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.reports import (
    features_of,
    finished,
    growing_scores,
    no_scores,
    plan_study,
)
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.records import Record
from mapperlab.core.topology.components import rows_of
from mapperlab.core.topology.graph import Graph

MAX_REPEATS = 10_000
# Louvain's method takes seconds on more.
_MOST_EDGES = 50_000
_UNSCORED = dict.fromkeys(("confidence", "resamples", "settings"))
_UNTESTED = dict.fromkeys(("p", "supported", "by_columns"))


def features_report(
    pipeline: GraphPipeline, repeats: int = REPEATS, against_noise: bool = True
) -> dict[str, Any]:
    """Each feature with its nodes, rows, confidence and p-value. No `repeats` skips both."""
    if not 0 <= repeats <= MAX_REPEATS:
        raise SettingError(f"repeats must be from 0 to {MAX_REPEATS:,}; got {repeats}.")
    features = features_of(pipeline)
    record = no_scores(features)
    if repeats and features and not pipeline.is_exact:
        record = finished(growing_scores(plan_study(pipeline, features), repeats))
    reason = why_untested(pipeline) if repeats and against_noise else "it was switched off"
    if reason:
        tested = untested(reason) | {"results": [_UNTESTED] * len(features), "note": record["note"]}
    else:
        tested = judge(plan_trial(pipeline), pipeline.graph, features, record)
    listed = [
        {"kind": each.kind, "name": each.name, "persistence": each.persistence}
        | (scores or _UNSCORED)
        | result
        | {"nodes": each.nodes.tolist(), "rows": each.rows.tolist()}
        for each, scores, result in zip(features, record["scores"], tested["results"], strict=True)
    ]
    communities = [
        each | {"rows": rows_of(pipeline.graph, np.array(each["nodes"])).tolist()}
        for each in tested["communities"]
    ]
    return {
        "features": listed,
        "communities": communities,
        **{name: tested[name] for name in ("verdict", "copies", "note")},
        "repeats": record["repeats"],
        "meaning": f"{NOISE_MEANING} {MEANING}",
    }


def untested(reason: str) -> Record:
    nothing: Record = {"results": None, "communities": [], "outlines": [], "copies": 0, "note": ""}
    return {"verdict": f"Not tested against noise: {reason}.", **nothing}


@dataclass(frozen=True)
class Inquiry:
    """A test for the page. `noise` is that of an earlier graph of the same points, and `scored`
    is the study's result if that is known."""

    trial: Trial
    study: Study
    noise: Floats | None = None
    scored: Record | None = None


def inquire(inquiry: Inquiry) -> Iterator[Record]:
    """Only what beats noise needs to be resampled, and on most noise that is nothing."""
    study = inquiry.study
    yield judge(inquiry.trial, study.graph, study.features, inquiry.scored or study, inquiry.noise)


def judge(
    trial: Trial,
    graph: Graph,
    features: Sequence[Feature],
    scored: Record | Study,
    noise: Floats | None = None,
) -> Record:
    """The `results` for the features, the `communities` with theirs, and the `verdict`.

    `scored` holds the features' confidences, or is the study that gives them if they are needed.
    """
    count, everything = len(features), [*features, *community_features(graph, features)]
    evidence = weigh(trial, everything, noise)
    if isinstance(scored, Study):
        is_needed = (evidence.p[:count] <= LEVEL).any()
        scored = finished(growing_scores(scored)) if is_needed else no_scores(features)
    confidences = [each["confidence"] if each else None for each in scored["scores"]]
    confidences += [None] * (len(everything) - count)
    explained = explained_by_columns(trial, everything, evidence)
    results = [
        {"p": p, "supported": is_supported(each, p, confidence), "by_columns": by_columns}
        if each.kind != "specks"
        else _UNTESTED
        for each, p, confidence, by_columns in zip(
            everything, evidence.p.tolist(), confidences, explained, strict=True
        )
    ]
    return {
        "verdict": verdict_text(everything, results),
        "results": results[:count],
        "confidences": confidences[:count],
        "communities": [
            {"kind": each.kind, "name": each.name} | result | {"nodes": each.nodes.tolist()}
            for each, result in zip(everything[count:], results[count:], strict=True)
        ],
        "outlines": [
            {"kind": each.kind, "name": each.name, "nodes": each.nodes.tolist()}
            for each in findings(everything, results)
        ],
        "copies": len(evidence.noise),
        "note": f"{trial.note} {scored['note']}".strip(),
        "noise": evidence.noise,
        "scored": scored,
    }


def community_features(graph: Graph, features: Sequence[Feature]) -> list[Feature]:
    """The communities of the listed components, numbered as `find_communities` does, from 1.

    A community that is a whole component is kept out of the report, since that is listed already.
    """
    listed = [each.nodes for each in features if each.kind == "component"]
    if not listed or len(graph.edges) > _MOST_EDGES:
        return []
    community_of, found = find_communities(graph), list[int]()
    for nodes in listed:
        numbers = np.unique(community_of[nodes]).tolist()
        found += numbers if len(numbers) > 1 else []
    parts = ((n, np.flatnonzero(community_of == n).astype(np.int32)) for n in sorted(found))
    return [Feature("community", f"Community {n + 1}", at, rows_of(graph, at)) for n, at in parts]
