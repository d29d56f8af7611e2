"""The report on how a table was read, as text for a terminal."""

from typing import Any

from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import listed

_COLUMNS_PRINTED = 200
_WIDEST_NAME = 60


def report_text(report: dict[str, Any]) -> str:
    """`inspect_table`'s report for a terminal."""
    columns = report["columns"]
    cells = [("column", "kind", "missing", "mean", "in the distance")] + [
        (
            column["name"][:_WIDEST_NAME],
            column["kind"],
            f"{column['missing']:,}",
            "" if column["mean"] is None else f"{column['mean']:.6g}",
            "yes" if column["used"] else f"no: {column['left_out'] or column['kind']}",
        )
        for column in columns[:_COLUMNS_PRINTED]
    ]
    widths = [max(map(len, texts)) for texts in zip(*cells, strict=True)]
    pattern = "{{:<{}}}  {{:<{}}}  {{:>{}}}  {{:>{}}}  {{}}".format(*widths)
    lines = [f"{counted(report['rows'], 'row')}, {counted(len(columns), 'column')}"]
    for title, facts in (("Read as", report["reading"]), ("By default", report["defaults"])):
        shown = [f"{name} {_fact(value)}" for name, value in facts.items()]
        lines += [f"{title}: {'; '.join(shown)}"] * bool(shown)
    lines += ["", *(pattern.format(*row).rstrip() for row in cells)]
    if len(columns) > _COLUMNS_PRINTED:
        lines.append(f"… and {len(columns) - _COLUMNS_PRINTED:,} more; --json lists them all.")
    if report["notes"]:
        lines += ["", *(f"- {note}" for note in report["notes"])]
    # A name may hold escape codes, which a terminal would obey.
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _fact(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return listed(value) if isinstance(value, list) else str(value)
