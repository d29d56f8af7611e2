"""What is wrong with a graph, and the remedy."""

from enum import StrEnum
from typing import Any

from dash import html

from mapperlab.components.ids import Props
from mapperlab.components.parts import action
from mapperlab.core.analysis.stability.diagnosis import Diagnosis
from mapperlab.core.base.query import as_texts


class DiagnosisId(StrEnum):
    LINE = "diagnosis"


def diagnosis_line() -> html.Div:
    return html.Div(id=DiagnosisId.LINE, role="status")


def diagnosis_props(diagnosis: Diagnosis | None) -> Props:
    children: list[Any] = []
    if diagnosis:
        children.append(html.P(diagnosis.text))
    if diagnosis and diagnosis.changes:
        children.append(remedy_button(diagnosis.remedy, diagnosis.changes, "small primary"))
    return {DiagnosisId.LINE: {"children": children}}


def remedy_button(label: str, changes: dict[str, Any], style: str) -> html.Button:
    texts = {name: as_texts(value) for name, value in changes.items()}
    return action(label, {"change": texts}, style)
