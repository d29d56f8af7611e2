"""The case studies in the Examples menu."""

from typing import Any


def study_entries() -> list[Any]:
    return []
