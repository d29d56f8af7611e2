import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mapperlab as ml
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.query import (
    parse_query,
    query_text,
    settings_from_query,
    settings_to_query,
)
from mapperlab.core.base.settings import Settings


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"overlap": 1.5}, "overlap must be less than 1; got 1.5"),
        ({"intervals": "many"}, "intervals must be a valid integer.*got many"),
        ({"intervals": 0}, "intervals must be greater than or equal to 1; got 0"),
        ({"radius": float("nan")}, "radius must be a finite number"),
        ({"method": "tree"}, "method must be one of mapper, ball, rips, reeb; got tree"),
        ({"metric": "taxi"}, "metric must be one of euclidean, manhattan"),
        ({"cover": "even"}, "cover must be one of uniform, balanced, padded, trailing"),
        ({"cover": [(2, 1)]}, "low end is not above the high end"),
        ({"landmarks": 0}, "a count of at least 1"),
        ({"landmarks": [0.5]}, "or row numbers"),
        ({"clusterer": "optics"}, "clusterer must be one of dbscan"),
        ({"lens": ["a", "b", "c"]}, "lens must have at most 2"),
        ({"intervals": [3, 4]}, "intervals has 2 values for one lens"),
        ({"radious": 1}, "no setting named 'radious'; did you mean 'radius'"),
    ],
)
def test_a_bad_value_names_the_setting_and_the_rule(values, message):
    with pytest.raises(SettingError, match=message):
        ml.pipeline([[0, 1], [1, 0]], **values)


def test_numpy_values_are_plain_values():
    settings = Settings.parse({"intervals": np.int64(4), "landmarks": np.array([2, 0])})
    assert (settings.intervals, settings.landmarks) == ((4,), (2, 0))


names = st.text(min_size=1, max_size=8)


@given(
    st.fixed_dictionaries(
        {},
        optional={
            "columns": st.lists(names, min_size=1, max_size=4),
            "lens": names,
            "overlap": st.floats(0, 1, exclude_max=True),
            "radius": st.floats(1e-300, 1e300),
            "cover": st.sampled_from(["uniform", "balanced", [(0, 1.5), (1, 2)]]),
            "landmarks": st.sampled_from(["farthest", 7, [7], [3, 1]]),
            "merge": st.booleans(),
            "header": st.booleans(),
            "separator": st.sampled_from([";", "\t", " "]),
        },
    )
)
def test_an_address_gives_back_its_settings_whatever_the_example_prefers(values):
    settings, defaults = Settings.parse(values), {"cover": "trailing", "radius": 1}
    address = query_text(settings_to_query(settings, defaults))
    assert settings_from_query(parse_query(address), defaults) == settings


def test_an_absent_key_takes_the_default_and_a_blank_one_is_left_out():
    settings = settings_from_query(parse_query("?radius="), {"radius": 1, "intervals": 15})
    assert (settings.radius, settings.intervals) == (None, (15,))
