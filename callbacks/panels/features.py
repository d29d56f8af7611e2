"""The features at once, and their confidence as the resamples come in."""

from collections import Counter

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.panels.watching import unwatch, watch
from mapperlab.components.panels.features import FeaturesId, feature_props, study_note
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.reports import features_of, growing_scores, plan_study

_LISTED_OF_A_KIND = 25
_EXACT = "This Reeb graph is exact for its surface, so nothing is resampled."


def register(app: Dash) -> None:
    answer_channel(app, FeaturesId.CHANNEL, list_features)


def list_features(request: Message) -> Message:
    view = view_at(request["address"])
    pipeline, everything = view.pipeline, features_of(view.pipeline)
    listed = _first_of_each_kind(everything)
    if pipeline.is_exact or not listed:
        note = _EXACT if listed else ""
        return unwatch(request) | {"props": feature_props(listed, None, request["address"], note)}
    answer = watch(
        request, view, "confidence", pipeline.graph_key, growing_scores,
        lambda: plan_study(pipeline, listed),
    )  # fmt: skip
    record = answer.pop("record", None) or {"repeats": 0, "radius_step": 0, "scores": None}
    note = study_note(record["repeats"], record["radius_step"], len(everything) - len(listed))
    return answer | {"props": feature_props(listed, record["scores"], request["address"], note)}


def _first_of_each_kind(features: list[Feature]) -> list[Feature]:
    seen: Counter[str] = Counter()
    listed = []
    for feature in features:
        seen[feature.kind] += 1
        if seen[feature.kind] <= _LISTED_OF_A_KIND:
            listed.append(feature)
    return listed
