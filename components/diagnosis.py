"""What is wrong with a graph, and the remedy."""

from enum import StrEnum
from typing import Any

from dash import html

from mapperlab.components.ids import Props
from mapperlab.components.parts import action
from mapperlab.core.query import as_texts
from mapperlab.core.stability.diagnosis import Diagnosis


class DiagnosisId(StrEnum):
    LINE = "diagnosis"


def diagnosis_line() -> html.Div:
    return html.Div(html.Div(id=DiagnosisId.LINE, role="status"), className="diagnosis")


def diagnosis_props(diagnosis: Diagnosis | None) -> Props:
    children: list[Any] = []
    if diagnosis:
        children.append(html.P(diagnosis.text))
    if diagnosis and diagnosis.changes:
        changes = {name: as_texts(value) for name, value in diagnosis.changes.items()}
        children.append(action(diagnosis.remedy, {"change": changes}, "small primary"))
    return {DiagnosisId.LINE: {"children": children}}
