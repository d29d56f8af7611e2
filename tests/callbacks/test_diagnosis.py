import pytest
from flask import Flask

from mapperlab.callbacks.diagnosis import examine
from mapperlab.callbacks.routes.context import EXTENSION
from mapperlab.components.diagnosis import DiagnosisId
from support.workspaces import workspace_in


@pytest.mark.parametrize(
    ("changes", "is_dust"), [("", False), ("&color=esr1", False), ("&ball_radius=0.4", True)]
)
def test_a_study_is_not_faulted_until_its_graph_is_changed(tmp_path, shared_data, changes, is_dust):
    app = Flask(__name__)
    app.extensions[EXTENSION] = workspace_in(tmp_path, studies_dir=shared_data / "papers")
    with app.app_context():
        line = examine({"address": f"data=nki{changes}"})["props"][DiagnosisId.LINE]["children"]
    assert ("dust" in str(line)) == is_dust
