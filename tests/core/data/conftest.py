import pytest

from support.tables import reader_in


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)
