"""The public functions: their keywords, their docstrings and the examples in those."""

import doctest
import inspect

import pytest

import mapperlab as ml
from mapperlab.api.keywords import Keywords

FUNCTIONS = [name for name in ml.__all__ if inspect.isfunction(getattr(ml, name))]
FROM_A_TABLE = ["mapper", "pipeline", "sweep", "features", "diagnose", "explain", "following"]


def test_editors_know_every_setting_and_no_other():
    assert {*Keywords.__annotations__, "lens"} == set(ml.Settings.model_fields)


@pytest.mark.parametrize("name", FROM_A_TABLE)
def test_every_setting_is_a_keyword_with_its_default(name):
    parameters = inspect.signature(getattr(ml, name)).parameters
    defaults = {name: field.default for name, field in ml.Settings.model_fields.items()}
    assert {name: parameters[name].default for name in defaults} == defaults


def test_a_method_lists_only_the_keywords_that_it_reads():
    keywords = inspect.signature(ml.ball_mapper).parameters
    assert {"metric", "min_weight", "color"} <= keywords.keys()
    assert not {"intervals", "clusterer", "max_dim"} & keywords.keys()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_docstring_describes_every_parameter(name):
    function = getattr(ml, name)
    text = inspect.getdoc(function)
    section = text[text.index("Parameters\n---") : text.index("Returns\n---")].splitlines()[2:]
    headings = (line.partition(" : ")[0] for line in section if line and line[0] != " ")
    described = [each for heading in headings for each in heading.split(", ")]
    assert sorted(described) == sorted(inspect.signature(function).parameters)


@pytest.mark.parametrize("name", [*FUNCTIONS, "Graph"])
def test_the_example_runs(name, request):
    names = {"ml": ml}
    if name == "case_study":
        names["folder"] = request.getfixturevalue("shared_data") / "papers"
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(getattr(ml, name), name, globs=names):
        runner.run(example)
    assert runner.tries
    assert not runner.failures
