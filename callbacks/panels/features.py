"""The features at once, and their confidence as the resamples come in."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.panels.watching import unwatch, watch
from mapperlab.components.panels.features import FeaturesId, feature_props, study_note
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.reports import (
    features_of,
    growing_scores,
    known_scores,
    no_scores,
    plan_study,
)
from mapperlab.core.topology.components import rows_of
from mapperlab.core.topology.graph import Graph

_LISTED_OF_A_KIND = 25
_EXACT = "This Reeb graph is exact for its surface, so nothing is resampled."


def register(app: Dash) -> None:
    answer_channel(app, FeaturesId.CHANNEL, list_features)


def list_features(request: Message) -> Message:
    view = view_at(request["address"])
    pipeline, everything = view.pipeline, features_of(view.pipeline)
    listed = _first_of_each_kind(everything)
    # The browser holds the verdict on this graph once the test against noise has ended.
    verdict = request.get("verdict") or {}
    results = dict(
        zip((each.name for each in everything), verdict.get("results") or (), strict=False)
    )
    for each in verdict.get("communities", ()):
        results[each["name"]] = each
    if pipeline.is_exact or not listed:
        note = _EXACT if listed else ""
        return unwatch(request) | {
            "props": feature_props(listed, None, {}, request["address"], note)
        }
    if known := known_scores(pipeline, listed):
        answer, record = unwatch(request) | {"state": "done"}, known
    else:
        answer = watch(
            request, view, "confidence", pipeline.graph_key, growing_scores,
            lambda: plan_study(pipeline, listed),
        )  # fmt: skip
        record = answer.pop("record", None) or no_scores(listed)
        if answer.get("state") == "done":
            known.update(record)
    note = study_note(record["repeats"], record["radius_step"], len(everything) - len(listed))
    groups = _supported_communities(pipeline.graph, verdict.get("communities", ()))
    scores = [*record["scores"], *[None] * len(groups)]
    # The verdict repeats the resamples' note, if it needed them.
    of_test = verdict.get("note", "").removesuffix(record["note"]).strip()
    note = " ".join(filter(None, [of_test, record["note"], note]))
    props = feature_props([*listed, *groups], scores, results, request["address"], note)
    return answer | {"props": props}


def _supported_communities(graph: Graph, communities: Sequence[Message]) -> list[Feature]:
    named = {
        each["name"]: np.array(each["nodes"], np.int32) for each in communities if each["supported"]
    }
    return [
        Feature("community", name, nodes, rows_of(graph, nodes))
        for name, nodes in named.items()
        if 0 <= nodes.min() <= nodes.max() < graph.node_count
    ]


def _first_of_each_kind(features: list[Feature]) -> list[Feature]:
    seen: Counter[str] = Counter()
    listed = []
    for feature in features:
        seen[feature.kind] += 1
        if seen[feature.kind] <= _LISTED_OF_A_KIND:
            listed.append(feature)
    return listed
