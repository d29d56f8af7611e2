"""The test against noise as a background job, and the graphs of noise copies."""

from dash import Dash

from mapperlab.callbacks.channel import Message, answer_channel, view_at
from mapperlab.callbacks.panels.watching import unwatch, watch
from mapperlab.callbacks.routes.context import current_workspace
from mapperlab.components.graph import graph_drawing
from mapperlab.components.noise import NoiseId
from mapperlab.core.analysis.noise.report import Inquiry, inquire, untested
from mapperlab.core.analysis.noise.verdict import plan_trial, why_untested
from mapperlab.core.analysis.stability.reports import features_of, known_scores, plan_study
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.records import Record
from mapperlab.core.output.colours import colour_by_size
from mapperlab.core.output.noise_graphs import noise_graph


def register(app: Dash) -> None:
    answer_channel(app, NoiseId.CHANNEL, verdict)
    answer_channel(app, NoiseId.GRAPHS_CHANNEL, graph_of_copy)


def verdict(request: Message) -> Message:
    if not current_workspace().options.noise_test:
        return {"watched": None, "record": untested("this server has the test switched off")}
    view = view_at(request["address"])
    pipeline = view.pipeline
    if reason := why_untested(pipeline):
        return unwatch(request) | {"record": untested(reason)}
    # Noise depends on no slider, so the next graph of these points need not draw it again.
    key = pipeline.points_key | {"seed": pipeline.settings.seed}
    known: Record = pipeline.stages.hold("noise", key, dict)
    features = features_of(pipeline)
    scored = known_scores(pipeline, features)

    def plan() -> Inquiry:
        study = plan_study(pipeline, features)
        return Inquiry(plan_trial(pipeline), study, known.get("noise"), scored.copy())

    answer = watch(request, view, "noise", pipeline.graph_key, inquire, plan)
    if record := answer.get("record"):
        if len(noise := record.pop("noise")):
            known["noise"] = noise
        if (found := record.pop("scored"))["repeats"]:
            scored.update(found)
    return answer


def graph_of_copy(request: Message) -> Message:
    """Copy 0 is the table itself. All are coloured by size, since noise has no other columns."""
    pipeline, number = view_at(request["address"]).pipeline, request["copy"]
    if type(number) is not int or number < 0:
        raise SettingError("The number of a noise copy must be a whole number from 0.")
    if reason := why_untested(pipeline):
        raise SettingError(f"There are no noise copies: {reason}.")
    if number:
        graph, layout, loops = noise_graph(pipeline, number - 1)
    else:
        graph, layout, loops = pipeline.graph, pipeline.layout, pipeline.loops
    drawing = graph_drawing(graph, layout, colour_by_size(graph))
    return {"drawing": drawing, "summary": graph.describe(loops)}
