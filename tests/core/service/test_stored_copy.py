import mapperlab as ml
from mapperlab.core.service.stored_copy import store_copy
from mapperlab.core.service.view import open_source
from support.tables import columns_of
from support.workspaces import workspace_in


def test_a_code_that_was_kept_as_a_number_is_kept_in_the_copy(tmp_path):
    cells = {"a": [3.5, 4.5, -999.0, 5.5, 6.5, 7.5], "b": [1.5, 0.5, 2.5, 4.5, 3.5, 0.25]}
    workspace = workspace_in(tmp_path)
    query = store_copy(workspace, ml.pipeline(cells, kind="a=number"))
    assert columns_of(open_source(workspace, query).table) == cells
