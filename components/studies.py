"""The case studies in the Examples menu."""

from typing import Any

from dash import html

from mapperlab.components.parts import action
from mapperlab.core.data.examples.studies import STUDIES, Study

CHANNEL = "study"


def study_entries() -> list[Any]:
    return [
        action([html.B(f"Case study: {study.title}"), _words(study)], {"study": name}, "entry")
        for name, study in STUDIES.items()
        if study.on_menu
    ]


def _words(study: Study) -> html.Span:
    size = f"{study.size / 1e6:.1f} MB" if study.size > 1e5 else f"{study.size / 1e3:.0f} kB"
    return html.Span(f"{study.teaser} Downloads {size} from GitHub, once.")
