"""The lines under the views."""

import numpy as np

from mapperlab.components.ids import Id
from mapperlab.components.provenance import columns_sentence, reset_sentence
from mapperlab.components.status import selection_props, summary_props
from mapperlab.core.topology.graph import Fate
from support.components import commands_of, text_of
from support.line import X, line_pipeline


def test_dropped_rows_are_counted_by_cause_and_can_be_selected():
    x = [0, 1, 2, 3, 4, 5, 6, np.nan, np.nan, 50]
    graph = line_pipeline({"x": x}, min_samples=2, missing="drop").graph
    assert commands_of(summary_props(graph, 0)[Id.DROPPED]["children"]) == {
        "2 with a missing value": {"select": {"fate": Fate.MISSING_VALUE}},
        "1 as noise": {"select": {"fate": Fate.NOISE}},
    }


def test_a_graph_of_all_rows_drops_nothing():
    props = summary_props(line_pipeline().graph, 0)
    assert props[Id.SUMMARY]["children"].startswith("2 nodes · 1 edge · 1 component · 0 loops")
    assert props[Id.DROPPED]["children"] == []


def test_a_selection_counts_every_node_that_holds_some_of_it():
    line = selection_props(1200, np.array([1, 0, 0.01]))[Id.SELECTION]["children"]
    assert text_of(line).startswith("1,200 rows selected in 2 nodes")
    assert commands_of(line) == {"Explain": {"tab": "selection"}, "Clear": {"select": {}}}
    assert not commands_of(selection_props(0, np.zeros(3))[Id.SELECTION]["children"])


def test_each_column_left_out_has_its_reason():
    table = line_pipeline({"dose": np.sin(X), "side": [*"LR"] * 5}).table
    assert columns_sentence(table, ["x"]) == (
        "Distances use 1 column: x. Left out: dose (unticked); side (categories)."
    )


def test_a_reset_names_the_old_values_briefly():
    assert reset_sentence({}, lost_selection=False) == ""
    reset = {"radius": ["0.5"], "columns": ["a" * 41, *"bcdefgh"]}
    assert reset_sentence(reset, lost_selection=True) == (
        "Reset by this change: Cluster radius (was 0.5); "
        f"Columns (was {'a' * 40}…, b, c, d, e, f and 2 more); The selection."
    )
