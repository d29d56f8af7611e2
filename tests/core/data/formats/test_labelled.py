import numpy as np
import pandas as pd
import pyreadstat
import pytest

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, TableError
from support.tables import columns_of, kinds_of, noted

FRAME = pd.DataFrame({"arm": [1, 2, 3, np.nan], "dose": [1, 2, 1, 2], "pain": [0, 4, 7, 10]})
LABELS = {
    "arm": {1: "placebo", 2: "drüg", 3: "drüg"},
    "dose": {1: "10", 2: "20"},
    "pain": {0: "no pain", 10: "worst"},
}


@pytest.fixture(params=[pyreadstat.write_sav, pyreadstat.write_dta], ids=["SPSS", "Stata"])
def path(request, tmp_path):
    request.param(FRAME, str(tmp_path / "trial"), variable_value_labels=LABELS)
    return tmp_path / "trial"


def test_labels_replace_codes_where_all_have_one(path):
    table = ml.read_table(path)
    assert columns_of(table) == {
        "arm": ["placebo", "drüg (2)", "drüg (3)", None],
        "dose": ["10", "20", "10", "20"],
        "pain": [0, 4, 7, 10],
    }
    assert kinds_of(table) == {"arm": "category", "dose": "category", "pain": "number"}
    assert noted(table, "Only some values have labels in 'pain'")


def test_the_codes_can_be_had(path):
    assert ml.read_table(path, kind="dose=number").cells("dose") == [1, 2, 1, 2]


def test_a_file_cut_short(path, read):
    with pytest.raises(TableError, match=r"(SPSS|Stata) file is truncated or damaged"):
        read(path.read_bytes()[:-230])


def test_declared_missing_values_and_the_limit(tmp_path, read):
    path = tmp_path / "trial.sav"
    pyreadstat.write_sav(FRAME, str(path), missing_ranges={"pain": [7]})
    assert ml.read_table(path).cells("pain") == [0, 4, None, 10]
    data = path.read_bytes()
    with pytest.raises(LimitError, match="10,000,000 rows"):
        read(data[:80] + (10**9).to_bytes(4, "little") + data[84:])
