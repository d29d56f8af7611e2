"""The element ids of the page's frame. A panel keeps its own ids in its own file."""

from enum import StrEnum
from typing import Any, TypeAlias

# For each element id, the properties to give it.
Props: TypeAlias = dict[str, dict[str, Any]]


class Id(StrEnum):
    EXAMPLE = "example"
    TITLE = "data-title"
    ABOUT = "data-about"
    UPLOAD = "upload"
    RECENT = "recent"
    THEME = "theme"
    MESSAGE = "message"
    PROGRESS = "progress"
    CLOUD = "cloud"
    CLOUD_CAPTION = "cloud-caption"
    CLOUD_PROJECTED = "cloud-projected"
    CLOUD_EMBEDDED = "cloud-embedded"
    CLOUD_MARKS = "cloud-marks"
    GRAPH = "graph"
    GRAPH_CAPTION = "graph-caption"
    GRAPH_EMPTY = "graph-empty"
    LEGEND = "legend"
    SUMMARY = "summary"
    DROPPED = "dropped"
    SUGGESTION = "suggestion"
    COLUMNS_USED = "columns-used"
    RESET = "reset-note"
    SELECTION = "selection"
    NOTES = "notes"
    TOOLTIP = "tooltip"
    DRAWER = "drawer"
    CONTROLS = "controls"
    COMMAND = "command"


class Tab(StrEnum):
    SELECTION = "Selection"
    ROWS = "Rows"
    VIEWS = "Other views"
    FEATURES = "Features"
    STABILITY = "Stability"
    COVER = "Lens and cover"
    COLUMNS = "Columns"

    @property
    def slug(self) -> str:
        return self.name.lower()


class Channel(StrEnum):
    VIEW = "view"
    SELECT = "select"
    PREVIEW = "preview"
    CONTENTS = "contents"
    LABELS = "labels"
