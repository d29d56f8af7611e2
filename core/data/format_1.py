"""Reading a file that was stored in format 1, whose links count on the rows and cells it had."""

from mapperlab.core.base.read_options import ReadOptions


class Format1Options(ReadOptions):
    """Under these, the reader does without each later rule that asks `is_format_1`."""


def is_format_1(options: ReadOptions) -> bool:
    return isinstance(options, Format1Options)
