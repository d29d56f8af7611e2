"""A real table opens on patches, with the three sliders live, and a lens one choice away."""

import pandas as pd
import pytest
from sklearn.datasets import load_digits

import mapperlab as ml


@pytest.fixture
def digits(tmp_path):
    frame = pd.DataFrame(load_digits().data[:900].astype(int)).add_prefix("pixel")
    frame.to_csv(path := tmp_path / "digits.csv", index=False)
    return path


def sizes(dashboard):
    return dashboard.page.evaluate("mapperlab.view.graph.sizes")


def test_each_slider_moves_the_patches_as_python_does(dashboard, digits):
    dashboard.upload(digits)
    first = ml.mapper(digits)
    assert dashboard.query["cover"] == ["patches"]
    assert dashboard.summary == first.pipeline.summary
    for slider, share in (("intervals", 0.2), ("overlap", 0.7), ("radius", 0.3)):
        before = sizes(dashboard)
        dashboard.drag(slider, share)
        moved = {name: dashboard.query[name][0] for name in ("intervals", "overlap", "radius")}
        graph = ml.mapper(digits, **vars(first.settings) | moved)
        assert before != sizes(dashboard) == [len(node) for node in graph.nodes]


def test_a_lens_slices_the_table_and_clearing_it_gives_the_patches_back(dashboard, digits):
    first = sizes(dashboard.upload(digits).type("intervals", 40))
    dashboard.choose("lens", "Fiedler")
    assert (dashboard.query["cover"], dashboard.query["lens"]) == (["balanced"], ["fiedler"])
    assert dashboard.query["intervals"] != ["40"]
    dashboard.page.locator("#lens .dash-dropdown-clear").click()
    assert sizes(dashboard.settle()) == first
    assert "lens" not in dashboard.query


@pytest.mark.parametrize("method", ["Ball", "Reeb"])
def test_the_patches_come_back_after_another_method(dashboard, digits, method):
    first = sizes(dashboard.upload(digits))
    assert sizes(dashboard.choose("method", method)) != first
    assert sizes(dashboard.choose("method", "Mapper")) == first
    assert "lens" not in dashboard.query
