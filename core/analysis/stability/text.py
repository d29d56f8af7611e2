"""The sweep and the features for a terminal."""

from math import ceil
from textwrap import fill
from typing import Any

from mapperlab.core.base.wording import aligned

_WIDTH = 100


def sweep_text(report: dict[str, Any], measure: str = "loops") -> str:
    """A line for each value and a column for each count of intervals. A dash is a refusal."""
    columns = report["intervals"]
    head = [report["across"], *(measure if count is None else str(count) for count in columns)]
    body = [
        [f"{value:g}", *(str(row[at].get(measure, "-")) for row in report["cells"])]
        for at, value in enumerate(report["values"])
    ]
    title = [] if columns == [None] else [f"{measure.capitalize()}, by count of intervals"]
    return "\n".join([*title, *aligned([head, *body])])


def features_text(report: dict[str, Any]) -> str:
    """Communities are listed only if they beat noise."""
    shares = ("confidence", "resamples", "settings")
    head = ["feature", "rows", "nodes", "persistence", *shares, "p", "verdict"]
    body = [
        [
            each["name"],
            f"{len(each['rows']):,}",
            f"{len(each['nodes']):,}",
            str(each.get("persistence") or ""),
            *("" if each.get(name) is None else percent(each[name]) for name in shares),
            *result_words(each),
        ]
        for each in report["features"] + [e for e in report["communities"] if e["supported"]]
    ]
    verdict = fill(f"{report['verdict']} {report['note']}", _WIDTH)
    meaning = ["", verdict, "", fill(report["meaning"], _WIDTH)] if report["repeats"] else []
    return "\n".join([*aligned([head, *body]), *meaning])


def result_words(result: dict[str, Any]) -> tuple[str, str]:
    """A feature's p-value, rounded up, and what the test against noise makes of the feature."""
    if result["p"] is None:
        return "", ""
    word = "supported" if result["supported"] else "not supported"
    remark = (
        ", but columns could explain it" if result["supported"] and result["by_columns"] else ""
    )
    return f"{ceil(round(100 * result['p'], 6)) / 100:.2f}", word + remark


def percent(share: float) -> str:
    """Rounded down, so that nothing seems to pass a bar that it missed."""
    return f"{int(round(100 * share, 6))}%"
