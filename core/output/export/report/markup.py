"""The report's pieces of HTML. Each escapes the text that it is given."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from mapperlab.core.output.labels.text import printable


class Part(NamedTuple):
    """A section of the report, and its sentences for the methods."""

    html: str = ""
    methods: str = ""


def element(tag: str, text: str, kind: str = "") -> str:
    """Empty if there is no text."""
    attribute = f' class="{kind}"' if kind else ""
    return text and f"<{tag}{attribute}>{escape(printable(text))}</{tag}>"


def table(headings: Sequence[str], lines: Iterable[Sequence[str]], caption: str = "") -> str:
    """Empty if there are no lines."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(element(tag, cell or '–') for cell in cells)}</tr>"

    body = "\n".join(row("td", line) for line in lines)
    head = f"{element('caption', caption)}<thead>{row('th', headings)}</thead>"
    return body and f"<table>{head}<tbody>{body}</tbody></table>"


def bullets(items: Iterable[str]) -> str:
    body = "\n".join(element("li", item) for item in items)
    return body and f"<ul>{body}</ul>"


def figure(svg: str, caption: str) -> str:
    """`svg` is markup of our own, in which the user's text is already escaped."""
    return f"<figure>{svg[svg.index('<svg') :]}{element('figcaption', caption)}</figure>"


def section(title: str, *parts: str) -> str:
    """`parts` are HTML. Empty if they all are."""
    body = "\n".join(filter(None, parts))
    return body and f"<section>{element('h2', title)}\n{body}</section>"
