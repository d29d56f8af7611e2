"""What two groups hold, beside their ranked columns: mean images, names and distinctive words."""

from collections.abc import Sequence
from typing import Any

from dash import html

from mapperlab.components.parts import attributes
from mapperlab.core.analysis.explain.columns import q_text, share_text
from mapperlab.core.analysis.explain.words import Word, Wording

# Of the words that are more common in the first group, and of those in the second.
_WORDS_SHOWN = (12, 5)


def mean_images(addresses: Sequence[str], names: Sequence[str]) -> html.Div:
    figures = [
        html.Figure(
            [html.Img(src=address, alt="", className="pixels"), html.Figcaption(f"Mean of {name}")]
        )
        for address, name in zip(addresses, names, strict=True)
    ]
    return html.Div(figures, className="mean-images")


def some_names(group: str, names: Sequence[str]) -> html.P:
    return html.P([html.B(f"In {group}: "), "; ".join(names)], className="some-names")


def wording_view(wording: Wording, names: Sequence[str], search: str) -> html.Section:
    """`search` narrows the words, as it does the columns."""
    wanted = search.strip().casefold()
    matching = [w for w in wording.words if wanted in f"{wording.column} {w.word}".casefold()]
    lists = []
    for side, name in enumerate(names):
        words = [word for word in matching if (word.share_a < word.share_b) == side]
        label = attributes(aria_label=f"More common in {name}")
        items = [_word(word, names) for word in words[: _WORDS_SHOWN[side]]]
        lists.append(html.Ul(items, className=f"side-{side}", **label) if items else None)
    about = f"{len(wording.words):,} of {wording.tested:,} found in unequal shares of rows"
    about += ", in a sample" * wording.sampled + "; circular, so not evidence" * wording.circular
    heading = html.H3([html.B(f"Words in {wording.column}"), f" {about}."])
    kind = "circular" if wording.circular else "independent"
    return html.Section([heading, *lists], className=f"wording {kind}")


def _word(word: Word, names: Sequence[str]) -> Any:
    counts = (
        f"{word.rows_a:,} of {word.count_a:,} in {names[0]},"
        f" {word.rows_b:,} of {word.count_b:,} in {names[1]}; q-value {q_text(word.q)}"
    )
    shares = html.Small(f" {share_text(word.share_a)} vs {share_text(word.share_b)}")
    return html.Li([html.B(html.Bdi(word.word)), shares], title=counts)
