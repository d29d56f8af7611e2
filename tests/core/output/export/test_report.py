"""The report says all that was done, cites only that, and keeps the user's text as text."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.cluster import KMeans

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.stability.reports import features_of
from mapperlab.core.analysis.stability.text import percent
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.transforms import TRANSFORMS
from mapperlab.core.output.export.extras import Extras
from mapperlab.core.output.export.formats import export
from mapperlab.core.output.export.report.methods import methods_paragraph
from mapperlab.core.output.export.report.works import OF_ENTRIES, Bibliography
from mapperlab.core.topology.clusters.registry import CLUSTERERS
from mapperlab.core.topology.lenses.registry import LENSES
from mapperlab.core.topology.methods.registry import METHODS

ROWS = 60
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(RANDOM.uniform(1, 9, (ROWS, 3)), columns=["a", "b", "c"]).assign(
    step=np.arange(ROWS), site=np.repeat(["north", "south"], ROWS // 2)
)
TABLE.loc[7, "c"] = np.nan
PLAIN = {"lens": "a", "columns": ["a", "b", "c"], "intervals": 3, "overlap": 0.3, "radius": 9}
BALL, RIPS = ({"method": name, "ball_radius": 1.25} for name in ("ball", "rips"))
# For each setting: a value, the words that it must put in the paragraph, and what makes it count.
MENTIONS = {
    "columns": (["a", "c"], "2 columns (a and c)", {}),
    "transform": ("clr", "centred log-ratios (Aitchison 1982)", {}),
    "transform_columns": (["b"], "values of b were replaced", {"transform": "log"}),
    "variable_columns": (2, "2 columns of the largest variance", {}),
    "window": (4, "run of 4 consecutive rows", {"missing": "median"}),
    "order_by": ("b", "in the order of b", {"window": 2, "missing": "median"}),
    "series_by": ("site", "within each site", {"window": 2, "series_by": "none"}),
    "scale": ("robust", "interquartile range", {}),
    "missing": ("median", "filled with the column's median", {}),
    "metric": ("manhattan", "manhattan metric", {}),
    "reduce": (2, "first 2 principal components", {}),
    "method": ("reeb", "Reeb graph (Reeb 1946)", {"ball_radius": 1.25}),
    "lens": (["b", "centrality"], "second lens was Centrality (Lum et al. 2013), the distance", {}),
    "sigma": (1.75, "σ of 1.75", {"lens": "density"}),
    "exponent": (3, "exponent of 3", {"lens": "eccentricity"}),
    "neighbors": (7, "7 neighbours", {"lens": "knn"}),
    "lens_min": (2.5, "from 2.5", {}),
    "lens_max": (7.5, "up to 7.5", {}),
    "intervals": (5, "5 uniform intervals", {}),
    "overlap": (0.45, "45% overlap", {}),
    "cover": ("patches", "at most 3 patches", {}),
    "clusterer": ("hdbscan", "HDBSCAN (Campello et al. 2013)", {}),
    "radius": (2.25, "radius of 2.25", {}),
    "min_samples": (4, "minimum of 4 rows", {}),
    "keep_noise": (True, "nearest clustered row", {}),
    "bins": (6, "6-bin histogram", {"clusterer": "single"}),
    "ball_radius": (1.75, "ball of radius 1.75", BALL),
    "landmarks": (9, "9 random rows", RIPS),
    "max_dim": (3, "dimension 3", RIPS),
    "min_size": (3, "fewer than 3 rows", {}),
    "min_weight": (2, "at least 2 rows", {}),
    "merge": (True, "were merged", {}),
    "seed": (41, "choices was 41", {}),
}


def paragraph(**settings):
    return methods_paragraph(ml.pipeline(TABLE, **PLAIN | settings), Bibliography())


class Page(HTMLParser):
    def __init__(self, contents):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(contents.decode())

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data + " "


@pytest.mark.parametrize("name", GraphSettings.model_fields)
def test_the_methods_mention_every_setting_of_a_graph(name):
    assert name in MENTIONS, f"Give {name} a sentence in report/methods.py, and a line here."
    value, words, context = MENTIONS[name]
    assert words in paragraph(**context | {name: value})
    assert words not in paragraph(**context)


def test_the_methods_say_what_a_logarithm_does_with_zeros():
    assert "of 1 + x in a column that held a zero" in paragraph(transform="log")


def test_the_methods_describe_what_was_passed_as_objects():
    text = paragraph(
        lens=TABLE.b, clusterer=KMeans(2), cover=[(0, 5), (4, 9.5)], intervals=None, overlap=None
    )
    assert "supplied as a value for each row" in text
    assert "the intervals [0, 5], [4, 9.5]" in text
    assert "KMeans(n_clusters=2" in text


def test_every_cited_entry_exists_and_every_method_is_cited():
    entries = {*METHODS, *TRANSFORMS, *CLUSTERERS, *(name.rstrip("123") for name in LENSES)}
    assert set(METHODS) <= OF_ENTRIES.keys() <= entries


def test_a_report_holds_every_part_and_cites_only_what_was_used():
    graph = ml.mapper(TABLE, **PLAIN)
    text = Page(ml.report(graph, {"small a": TABLE.a < 4})).text
    for words in (
        f"MapperLab {ml.__version__}",
        "The graph leaves out 1 of 60 rows",
        "missing value 1 7 ",
        ml.features(graph)["verdict"],
        f"Component 1 59 3 {percent(ml.features(graph)['features'][0]['confidence'])}",
        "Between small a (",
        "Singh G, Mémoli F",
        "Benjamini Y",
    ):
        assert words in text
    assert not [
        name for name in ("Kaplan", "Cox", "Dłotko", "Campello", "Survival") if name in text
    ]


def test_a_verdict_that_the_page_already_has_is_not_worked_out_again():
    pipeline = ml.pipeline(TABLE, **PLAIN)
    result = {"p": 0.04, "supported": True, "by_columns": False}
    verdict = {"verdict": "1 group beats noise.", "note": "", "communities": []}
    verdict["results"] = [result] * len(features_of(pipeline))
    verdict["confidences"] = [0.625] * len(verdict["results"])
    text = Page(export(pipeline, "report", Extras(verdict=verdict))).text
    assert "Component 1 59 3 62% 0.04 supported" in text


def test_a_report_has_the_curves_and_keeps_the_users_text_as_text():
    evil = "</svg><script>alert($1)</script><img src=x>"
    frame = TABLE[:25].rename(columns={"a": evil}).assign(months=TABLE.b, died=TABLE.step % 2)
    graph = ml.mapper(frame, evil, columns=[evil, "b"], intervals=3, radius=9)
    groups = {f"{evil} 1": frame[evil] < 5, "<b>large</b>": frame[evil] >= 5}
    page = Page(ml.report(graph, groups, picked_by="died"))
    assert not page.tags & {"script", "img", "b", "link", "a"}
    assert ml.survival(graph, groups).summary in page.text
    for words in ("Number at risk", "Circular: died picked the rows", "Kaplan EL", "Efron B"):
        assert words in page.text


def test_an_ambiguous_event_is_not_guessed_in_a_report(tmp_path):
    path, written = tmp_path / "cohort.csv", tmp_path / "out.html"
    TABLE[["a", "b"]][:25].assign(time=TABLE.c, status=1 + TABLE.step % 2).to_csv(path, index=False)
    words = ["report", str(path), "-o", str(written), "--lens", "a", "--group", "first=0"]
    CliRunner().invoke(main, words, catch_exceptions=False)
    assert "Survival was not compared. Which value of 'status'" in Page(written.read_bytes()).text
    CliRunner().invoke(main, [*words, "--event-value", "2"], catch_exceptions=False)
    assert "hazard ratio of first against the rest" in Page(written.read_bytes()).text


@pytest.mark.parametrize("settings", [BALL, RIPS, {"method": "reeb"}, {}])
def test_every_method_can_be_reported_with_no_groups_given(settings):
    graph = ml.mapper(TABLE[["a", "b"]][:25], **settings)
    text = Page(ml.export(graph, "report")).text
    assert OF_ENTRIES[graph.settings.method].full in text
    assert ("The groups were the graph's largest" in text) == (len(ml.communities(graph)) > 1)
