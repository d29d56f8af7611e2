"""Errors that are shown to the user as they are."""


class MapperLabError(ValueError):
    """Bad input. The message names the cause and what to do."""


class TableError(MapperLabError):
    """A file or frame cannot be read as a table."""


class UnreadTextError(TableError):
    """The file is `what`, a format of text that is not read. `separator` would split its lines."""

    def __init__(self, message: str, what: str = "", separator: str = "") -> None:
        super().__init__(message)
        self.what, self.separator = what, separator


class SettingError(MapperLabError):
    """A setting is invalid, or does not suit the table."""


class LimitError(MapperLabError):
    """The input or the result is past a stated limit."""


class NotFoundError(MapperLabError):
    """A link names a table or view that is not there."""


class ChoiceNeededError(MapperLabError):
    """The input is ambiguous. `choices` maps a label to the settings that settle the question."""

    def __init__(self, message: str, choices: dict[str, dict[str, object]] | None = None) -> None:
        super().__init__(message)
        self.choices = choices or {}


class JoinQuestionError(ChoiceNeededError):
    """The question is about the joined annotations, and the table could be read without them."""


class StoppedError(MapperLabError):
    """A job was cancelled or ran out of time."""
