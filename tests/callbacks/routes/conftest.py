import pytest

from mapperlab.app import create_app
from support.workspaces import workspace_in


@pytest.fixture
def site(tmp_path):
    """`site(**options)` is the whole dashboard, as a Flask app to make test clients of."""
    return lambda **options: create_app(workspace_in(tmp_path / "data", **options)).server
