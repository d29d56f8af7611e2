"""The saved groups and the supported features, which only the browser knows."""

import numpy as np

from mapperlab.callbacks.channel import GroupsNeededError, Message
from mapperlab.core.analysis.explain.named import MAX_GROUPS, group_masks
from mapperlab.core.base.arrays import Mask
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.storage.cache import digest


def with_saved(pipeline: Pipeline, request: Message) -> Pipeline:
    """With the browser's `groups`, and with its `features` if they are those of this graph.

    The groups of a large table weigh a megabyte, so the browser names them by a random
    `groupsKey`, and sends them only to a process that does not have them in its memory.
    """

    def decode() -> dict[str, Mask]:
        if "groups" not in request:
            raise GroupsNeededError("The request names groups that it does not hold.")
        return group_masks(request["groups"][:MAX_GROUPS], pipeline.table)

    if key := request.get("groupsKey"):
        pipeline = pipeline.with_groups(pipeline.stages.hold("groups", {"key": key}, decode))
    if (features := request.get("features")) and features["graph"] == graph_digest(pipeline):
        nodes = {each["name"]: np.array(each["nodes"], np.int32) for each in features["found"]}
        pipeline = pipeline.with_features(nodes)
    return pipeline


def graph_digest(pipeline: Pipeline) -> str:
    return digest(pipeline.stages.table_key, pipeline.graph_key)
