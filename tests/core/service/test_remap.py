import numpy as np
import pytest
from sklearn.datasets import load_digits

from mapperlab.core.base.errors import SettingError
from mapperlab.core.output.contents import images_of
from mapperlab.core.service.remap import part_address, whole_address
from mapperlab.core.service.view import open_view
from support.tables import as_lines
from support.workspaces import add_table, workspace_in

ROWS = np.arange(10)


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(tmp_path)


def opened(workspace, settings):
    return open_view(workspace, f"data={add_table(workspace).id}&lens=x&{settings}")


@pytest.mark.parametrize(("cover", "kept"), [("[[0,4],[3,6]]", "uniform"), ("padded", "padded")])
def test_a_part_keeps_a_rule_for_the_cover_but_not_its_intervals(workspace, cover, kept):
    address = part_address(workspace, opened(workspace, f"cover={cover}"), ROWS > 4)
    assert open_view(workspace, address).pipeline.settings.cover == kept


def test_a_part_of_a_part_leads_back_to_the_users_rows(workspace):
    part = open_view(workspace, part_address(workspace, opened(workspace, ""), ROWS > 3))
    inner = open_view(workspace, part_address(workspace, part, ROWS[:6] % 2 == 1))
    assert inner.source.table.origins.tolist() == [5, 7, 9]
    assert open_view(workspace, whole_address(inner)).source.table.row_count == 10


@pytest.mark.parametrize(("count", "message"), [(2, "at least 3 rows"), (10, "Every row")])
def test_too_few_rows_or_all_are_no_part(workspace, count, message):
    with pytest.raises(SettingError, match=message):
        part_address(workspace, opened(workspace, ""), count > ROWS)


def test_a_part_of_a_table_of_images_still_shows_them(workspace):
    digits = load_digits()
    lines = as_lines(np.c_[digits.data, digits.target][:300].astype(int))
    whole = open_view(workspace, f"data={add_table(workspace, lines.encode()).id}&lens=pca1")
    part = open_view(workspace, part_address(workspace, whole, digits.target[:300] == 0))
    assert images_of(part.pipeline).grid.ravel().tolist() == list(range(64))
