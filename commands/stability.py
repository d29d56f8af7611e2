"""The commands that say whether a shape is real."""

from pathlib import Path
from typing import Any

import click

from mapperlab.commands.shared import JSON, open_table, print_report, reporting
from mapperlab.core.base.settings import Settings
from mapperlab.flags import flags_of


@click.command()
@click.argument("file")
@click.option("--count", "counts", type=int, multiple=True, help="An interval count to try.")
@click.option("--value", "values", type=float, multiple=True, help="A radius to try.")
@click.option("--steps", default=20, show_default=True, help="How many radii to try otherwise.")
@click.option(
    "--show", type=click.Choice(["components", "loops", "flares", "rows"]), default="loops"
)
@JSON
@flags_of(Settings)
def sweep(
    file: str,
    counts: tuple[int, ...],
    values: tuple[float, ...],
    steps: int,
    show: str,
    as_json: bool,
    **flags: Any,
) -> None:
    """Print the stability map: the graph's shape at each interval count and radius."""
    from mapperlab.core.analysis.stability.reports import for_own_axes, sweep_report
    from mapperlab.core.analysis.stability.text import sweep_text

    with reporting():
        axes = counts or None, values or None
        # An example brings its own cover.
        flags = for_own_axes(flags, *axes) if Path(file).exists() else flags
        report = sweep_report(open_table(file, flags)[0], *axes, steps)
    print_report(report, as_json, lambda report: sweep_text(report, show))


@click.command()
@click.argument("file")
@click.option("--repeats", default=40, show_default=True, help="Resamples; 0 skips all testing.")
@click.option("--against-noise/--no-against-noise", default=True, help="Give each a p-value.")
@JSON
@flags_of(Settings)
def features(file: str, repeats: int, against_noise: bool, as_json: bool, **flags: Any) -> None:
    """List the graph's components, loops and flares, and whether each beats noise."""
    from mapperlab.core.analysis.noise.report import features_report
    from mapperlab.core.analysis.stability.text import features_text

    with reporting():
        report = features_report(open_table(file, flags)[0], repeats, against_noise)
    print_report(report, as_json, features_text)
