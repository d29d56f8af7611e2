"""How a graph was made, in sentences for a paper's methods."""

from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from mapperlab.core.base.settings import Settings
from mapperlab.core.base.wording import counted, in_words, number_text
from mapperlab.core.data.names import compact_names
from mapperlab.core.data.table import Table
from mapperlab.core.geometry.neighbour_graph import landmarks_note, neighbour_graph
from mapperlab.core.geometry.points.prepare import is_on
from mapperlab.core.geometry.points.series import series_columns
from mapperlab.core.geometry.points.transforms import transform_of
from mapperlab.core.output.export.report.works import LAYOUT, Bibliography
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.topology.clusters import hdbscan
from mapperlab.core.topology.clusters.registry import clusterer_of
from mapperlab.core.topology.covers.registry import cover_of
from mapperlab.core.topology.lenses import along_links
from mapperlab.core.topology.lenses.neighbours import neighbour_count
from mapperlab.core.topology.lenses.registry import LENSES, lens_column, lens_notes
from mapperlab.core.topology.loops.lasting import has_chance_holes
from mapperlab.core.topology.methods.registry import uses_links
from mapperlab.core.topology.methods.rips import vertex_rule

_MOST_NAMED = 30
_SCALES = {
    "none": "The columns were not scaled.",
    "standard": "Numeric columns were scaled to a mean of 0 and a standard deviation of 1.",
    "robust": "Numeric columns were scaled to a median of 0 and an interquartile range of 1.",
}
# What a lens or a clusterer says of a setting that it reads. The others have their own sentences.
_PHRASES: dict[str, Callable[[Any], str]] = {
    "sigma": lambda sigma: f"a width σ of {number_text(sigma)}" if sigma else "",
    "exponent": lambda power: f"an exponent of {number_text(power)}",
    "radius": lambda radius: f"a radius of {number_text(radius)}",
    "min_samples": lambda count: f"a minimum of {counted(count or hdbscan.FEWEST_ROWS, 'row')}",
    "bins": lambda count: f"a cut at the first gap in a {count}-bin histogram of merge heights",
}


def methods_paragraph(pipeline: Pipeline, works: Bibliography) -> str:
    steps = _data, _preparation, _distance, _lenses, _nodes, _edges, _result
    return " ".join(sentence for step in steps for sentence in step(pipeline, works))


def _data(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    table = pipeline.table
    part = "" if table.origins is None else ", selected from a larger table,"
    yield (
        f"A table of {counted(table.row_count, 'row')}{part} was analysed with MapperLab "
        f"{version('mapperlab')}."
    )


def _preparation(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    table, settings, points = pipeline.table, pipeline.settings, pipeline.points
    if pipeline.is_exact or points.metric.reads_distances:
        return
    columns = points.columns
    yield f"Rows were compared in {counted(len(columns), 'column')} ({_named(table, columns)})."
    if not table.profile.missing[[table.position(name) for name in columns]].any():
        yield "These had no missing values."
    elif settings.missing == "median":
        yield "Missing values were filled with the column's median or its commonest category."
    else:
        yield "Rows with a missing value in them were left out."
    if any(table.column(n).levels for n in columns) and not points.metric.compares_categories:
        yield "Categories were coded as columns of 0 and 1."
    if points.transformed:
        which = "" if points.transformed == columns else f" of {_named(table, points.transformed)}"
        transform, source = transform_of(settings.transform), works.cite_entry(settings.transform)
        yield f"The values{which} were replaced by {transform.result}{source}."
        if transform.formula:
            yield transform.formula
    if 0 < (count := settings.variable_columns or 0) < len(columns):
        yield f"Only the {counted(count, 'column')} of the largest variance were kept."
    yield _SCALES[points.scale]
    if is_on(settings, "window"):
        times, subjects = series_columns(table, settings)
        order = f"the order of {in_words(times)}" if times else "the table's order"
        within = f" within each {in_words(subjects)}" if subjects else ""
        yield f"Each run of {settings.window} consecutive rows, in {order}{within}, made one point."


def _distance(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    settings, points = pipeline.settings, pipeline.points
    if pipeline.is_exact:
        return
    if points.metric.reads_distances:
        yield "The table held the distances between its rows."
    elif callable(settings.metric):
        yield f"Distances were given by the function {points.metric.name}."
    elif points.variance_kept is None:
        yield f"Distances were measured with the {points.metric.name} metric."
    else:
        yield (
            f"Distances were measured with the {points.metric.name} metric on the first "
            f"{counted(points.dimension, 'principal component')}, which held "
            f"{points.variance_kept:.0%} of the variance."
        )
    if uses_links(settings):
        yield f"Each row was linked to its {neighbour_graph(points, settings).count} nearest."
        yield from filter(None, [landmarks_note(points)])


def _lenses(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    names, settings, points = pipeline.lens_names, pipeline.settings, pipeline.points
    for name, ordinal in zip(
        names, ["first ", "second "] if len(names) > 1 else [""], strict=False
    ):
        if name in pipeline.arrays:
            yield f"The {ordinal}lens was supplied as a value for each row."
        elif column := lens_column(pipeline.table, name):
            yield f"The {ordinal}lens was the column {column}."
        else:
            lens = LENSES[name]
            phrases = _phrases(settings, lens.settings)
            if name in along_links.LENSES:
                phrases.append(counted(neighbour_graph(points, settings).count, "neighbour"))
            elif "neighbors" in lens.settings:
                phrases.append(counted(neighbour_count(points, settings), "neighbour"))
            title = lens.title + works.cite_entry(name)
            # The help text of a lens may start with its definition, which ends at a colon.
            if lens.about.startswith("The "):
                title += f", t{lens.about[1:].partition(':')[0].rstrip('.')}"
            yield f"The {ordinal}lens was {title}{_with(phrases)}."
            yield from lens_notes(name, points, settings)


def _nodes(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    settings, method = pipeline.settings, pipeline.method
    cited = works.cite_entry(settings.method)
    if method.has_cells:
        yield f"For the {method.title} graph{cited}, {_cover(settings)}."
        yield from _clusters(settings, works)
    elif pipeline.is_exact:
        yield f"The {method.title} graph{cited} of the lens was traced on the table's mesh."
    elif method.nodes_are_balls:
        yield (
            f"The Ball Mapper graph{cited} had a node for the ball of radius {_radius(settings)} "
            f"round each landmark. The landmarks were {_landmarks(settings.landmarks or 'greedy')}."
        )
    else:
        yield (
            f"The {method.title} graph{cited} of the lens was traced on a Vietoris–Rips complex."
            if method.most_lenses
            else f"A Vietoris–Rips complex{cited} was built up to dimension {settings.max_dim}."
        )
        rule = vertex_rule(len(pipeline.points), settings)
        vertices = "all the rows" if rule is None else _landmarks(rule)
        spacing = ", a third of the radius apart" * isinstance(rule, str)
        radius = _radius(settings)
        yield f"Its vertices were {vertices}{spacing}, joined below a radius of {radius}."


def _cover(settings: Settings) -> str:
    cover = cover_of(settings)
    if isinstance(settings.cover, tuple):
        lists = [", ".join(f"[{_numbers(ends, ', ')}]" for ends in one) for one in settings.cover]
        return f"the lens was covered by the intervals {' and by '.join(lists)}"
    counts = _numbers(settings.intervals or ())
    overlap = in_words([f"{100 * share:.10g}%" for share in dict.fromkeys(settings.overlap or ())])
    if not cover.slices_lens:
        return f"the links were cut into at most {counts} patches with {overlap} overlap"
    limits = "".join(
        f" {word} {_numbers(ends)}"
        for word, ends in (("from", settings.lens_min), ("up to", settings.lens_max))
        if ends
    )
    lenses = "the two lenses were" if len(settings.lens or ()) > 1 else "the lens was"
    kind = f"{cover.title[0].lower()}{cover.title[1:]}"
    spacing = "of equal width" if cover.equal_widths else "spaced by the rows' ranks"
    return (
        f"{lenses} covered{limits} by {counts} {kind} intervals, {spacing} and with "
        f"{overlap} overlap"
    )


def _clusters(settings: Settings, works: Bibliography) -> Iterator[str]:
    clusterer, chosen = clusterer_of(settings), settings.clusterer
    is_entry = isinstance(chosen, str)
    title = clusterer.title if is_entry else " ".join(repr(chosen).split())
    if is_entry and title[1:].islower():
        title = title.lower()
    how = title + works.cite_entry(chosen) + _with(_phrases(settings, clusterer.settings))
    yield f"The rows of each cell of this cover were clustered into nodes by {how}."
    if "keep_noise" in clusterer.settings and (settings.keep_noise or settings.min_samples != 1):
        fate = "joined the nodes of the nearest clustered row" if settings.keep_noise else ""
        yield f"Any row in no cluster {fate or 'was left out'}."


def _edges(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    settings = pipeline.settings
    if settings.min_size > 1:
        yield f"Nodes of fewer than {settings.min_size:,} rows were left out."
    if not pipeline.method.is_nerve:
        return
    if settings.merge:
        yield "Nodes with the same rows were merged."
    yield f"Two nodes were joined if they shared at least {counted(settings.min_weight, 'row')}."


def _result(pipeline: Pipeline, works: Bibliography) -> Iterator[str]:
    settings = pipeline.settings
    yield f"The seed of all random choices was {settings.seed}."
    *counts, rows = pipeline.summary.split(" · ")
    yield f"The graph had {in_words(counts)}, and held {rows}."
    if has_chance_holes(settings):
        yield "Loops that closed when the nodes were widened were not counted."
    along = ", with each node at its mean lens value" * (settings.layout == "lens")
    yield f"It was laid out by stress majorisation{works.cite(LAYOUT)}{along}."


def _phrases(settings: Settings, names: Sequence[str]) -> list[str]:
    said = (_PHRASES[name](getattr(settings, name)) for name in names if name in _PHRASES)
    return list(filter(None, said))


def _with(phrases: Sequence[str]) -> str:
    return f", with {in_words(phrases)}" if phrases else ""


def _landmarks(rule: object) -> str:
    if isinstance(rule, tuple):
        return counted(len(rule), "given row")
    if isinstance(rule, int):
        return counted(rule, "random row")
    return "chosen greedily in row order" if rule == "greedy" else f"chosen {rule} first"


def _radius(settings: Settings) -> str:
    return number_text(settings.ball_radius or 0)


def _numbers(values: Sequence[float], between: str = " and ") -> str:
    return between.join(map(number_text, values))


def _named(table: Table, columns: Sequence[str]) -> str:
    specs = compact_names(table, columns) if len(columns) > _MOST_NAMED else columns
    names = [spec if spec in table.positions else spec.replace("..", " to ", 1) for spec in specs]
    more = ["the others listed among the settings"] * (len(names) > _MOST_NAMED)
    return in_words([*names[:_MOST_NAMED], *more])
