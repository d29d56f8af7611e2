import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapperlab.core.analysis.rowsets import decode_rows, encode_rows, rows_of_nodes, selected_shares
from mapperlab.core.base.errors import SettingError
from support.line import line_pipeline


@given(st.lists(st.booleans(), min_size=1, max_size=70))
def test_a_token_gives_back_its_rows(flags):
    assert decode_rows(encode_rows(np.array(flags)), len(flags)).tolist() == flags


@pytest.mark.parametrize("token", ["nonsense", "é", encode_rows(np.ones(10**7, bool))])
def test_a_token_of_another_table_is_refused(token):
    with pytest.raises(SettingError, match="another table"):
        decode_rows(token, 10)


def test_a_row_counts_once_and_lights_each_node_by_its_share():
    graph = line_pipeline().graph
    assert rows_of_nodes(graph, [0, 1]).sum() == 10
    assert selected_shares(graph, rows_of_nodes(graph, [0])).tolist() == [1, 4 / 7]
