import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, SettingError
from mapperlab.core.output.colours import MISSING, PALETTE
from mapperlab.core.output.export import formats
from mapperlab.core.output.export.extras import Extras
from support.line import X, line_pipeline

HOSTILE = "<script>$\\frac{$ & \x07</script>"


class Figure:
    def __init__(self, pipeline, **extras):
        self.svg = ElementTree.fromstring(formats.export(pipeline, "svg", Extras(**extras)))
        self.png = Image.open(io.BytesIO(formats.export(pipeline, "png", Extras(**extras))))
        self.zoom = self.png.width / float(self.svg.get("viewBox").split()[2])
        self.circles = self.part("nodes").findall(".//{*}circle")
        self.centres = np.array([[float(c.get("cx")), float(c.get("cy"))] for c in self.circles])

    def part(self, name):
        return self.svg.find(f".//*[@id='{name}']")

    def words(self, name="legend"):
        return [text.text for text in self.part(name).findall("{*}text")]

    def pixel(self, place):
        return self.png.getpixel(tuple(int(at * self.zoom) for at in place))[:3]


def test_it_is_white_with_the_layout_the_colours_and_a_legend():
    pipeline = line_pipeline({"dose": 100 * X + 1}, color="dose")
    figure, colours = Figure(pipeline), pipeline.colouring.node_colours
    assert figure.part("background").get("fill") == "#ffffff"
    assert figure.pixel((1, 1)) == (255, 255, 255)
    assert np.ptp(figure.centres - pipeline.layout.positions, axis=0).max() < 0.02
    assert len(figure.part("edges")) == 1
    assert [circle.get("fill") for circle in figure.circles] == colours
    assert list(map(figure.pixel, figure.centres)) == list(map(ImageColor.getrgb, colours))
    assert figure.words() == ["dose", "mean", "1", "451", "901", "Rows in a node", "7"]
    assert figure.png.info["dpi"][0] == pytest.approx(600, abs=1)


def test_dragged_nodes_stay_where_they_were_put():
    figure = Figure(line_pipeline(), positions=np.array([[0, 0], [-30, 200]]))
    np.testing.assert_allclose(figure.centres[1] - figure.centres[0], [-30, 200], atol=0.02)
    far = Figure(line_pipeline(), positions=np.array([[0, 0], [0, 1e7]]))
    assert max(far.png.size) < 5_000


@pytest.mark.parametrize("positions", [[[0, 0]], [[0, 0], [np.nan, 1]]])
def test_positions_of_another_graph_are_refused(positions):
    with pytest.raises(SettingError, match="graph's 2 nodes"):
        formats.export(line_pipeline(), "svg", Extras(positions=positions))


def test_categories_are_pies_clockwise_from_the_top():
    figure = Figure(
        line_pipeline({"kind": pd.Categorical(np.where(X < 5, "a", "b"))}, color="kind")
    )
    assert [path.get("fill") for path in figure.part("node-0").findall("{*}path")] == [*PALETTE[:2]]
    turns = (np.arange(70) + 0.5) / 70
    offsets = 12 * np.c_[np.sin(2 * np.pi * turns), -np.cos(2 * np.pi * turns)]
    seen = [figure.pixel(figure.centres[0] + offset) for offset in offsets]
    assert seen == [ImageColor.getrgb(PALETTE[int(turn > 5 / 7)]) for turn in turns]
    assert {"a", "b"} < set(figure.words())


def test_a_node_without_values_is_visibly_missing():
    figure = Figure(line_pipeline({"y": np.where(X < 7, np.nan, X)}, color="y"))
    assert figure.circles[0].get("fill") == MISSING
    assert [bool(circle.get("stroke-dasharray")) for circle in figure.circles] == [True, False]
    assert "missing" in figure.words()


def test_a_selection_fades_the_rest_and_is_explained():
    plain, figure = Figure(line_pipeline()), Figure(line_pipeline(), selection=X < 7)
    first, second = (figure.pixel(centre) for centre in figure.centres)
    assert first == plain.pixel(plain.centres[0])
    assert sum(second) > sum(plain.pixel(plain.centres[1]))
    assert figure.words()[-3:] == ["Rows selected", "all", "some"]


def test_along_the_lens_the_axis_reads_true():
    figure = Figure(line_pipeline(layout="lens"))
    ticks = {text.text: float(text.get("x")) for text in figure.part("axis").findall("{*}text")}
    np.testing.assert_allclose([ticks["3"], ticks["6"]], figure.centres[:, 0], atol=0.02)
    assert "x" in ticks


@pytest.mark.parametrize(
    ("column", "label"),
    [
        (pd.date_range("2020-01-01", periods=10, freq="30D"), "2020-0"),
        (pd.Categorical(["high"] * 5 + ["low"] * 5), "low"),
    ],
)
def test_an_axis_speaks_in_its_columns_terms(column, label):
    figure = Figure(line_pipeline({"at": column}, lens="at", layout="lens"))
    assert any(word.startswith(label) for word in figure.words("axis"))


def test_long_categories_on_an_axis_are_still_told_apart():
    arms = np.where(X < 5, "treated with the low dose 1", "treated with the low dose 2")
    figure = Figure(line_pipeline({"arm": arms}, lens="arm", layout="lens"))
    assert figure.words("axis") == ["arm", "treate… dose 1", "treate… dose 2"]


def test_users_text_stays_text():
    pipeline = line_pipeline({HOSTILE: pd.Categorical([HOSTILE, "b"] * 5)}, color=HOSTILE)
    figure = Figure(pipeline)
    assert figure.svg.findall(".//{*}script") == []
    assert "<script>$\\frac{$ &" in figure.words()
    assert ElementTree.fromstring(ml.export(pipeline, "graphml")).findall(".//{*}script") == []
    page = formats.export(pipeline, "html", Extras(groups={HOSTILE: X < 3})).decode()
    assert page.count("<script") == page.count("</script") == 2


def test_the_pdf_is_vectors_with_a_true_type_font():
    contents = ml.export(
        line_pipeline({"kind": pd.Categorical(["a", "b"] * 5)}, color="kind"), "pdf"
    )
    assert contents.startswith(b"%PDF")
    assert b"/FontFile2" in contents
    assert b"/Subtype /Image" not in contents


def test_the_page_holds_no_identifier_and_no_other_column():
    names = [f"patient-{number}" for number in range(10)]
    page = ml.export(line_pipeline({"id": names, "salary": X + 987_650}), "html").decode()
    assert not any(secret in page for secret in ("patient-", "salary", "98765"))
    assert "It holds no row&#x27;s identifier" in page


def test_an_empty_graph_is_no_figure():
    with pytest.raises(SettingError, match="no nodes to draw"):
        ml.export(line_pipeline(radius=0.5, min_samples=5), "svg")


def test_a_graph_too_large_to_draw_is_refused():
    with pytest.raises(LimitError, match="up to 50,000 nodes"):
        ml.export(ml.pipeline(np.arange(50_001.0), intervals=1, radius=0.5), "png")
