"""Overrides for how a file is read."""

from mapperlab.core.model import Options, option


class ReadOptions(Options):
    separator: str | None = option(None, "The character between the cells of a row.")
