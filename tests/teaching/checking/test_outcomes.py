import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from cbirlib.teaching.checking.outcomes import Opaque, decode_value, encode_value

DTYPES = st.sampled_from(["?", "u1", ">i4", "f4", "f8", "c16", "U3"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text() | arrays.arrays(DTYPES, (2, 1)),
    lambda items: st.lists(items) | st.tuples(items) | st.dictionaries(st.integers(), items),
    max_leaves=5,
)


def round_trip(value):
    return decode_value(json.loads(json.dumps(encode_value(value))))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES)
def test_round_trip_keeps_types_and_values(value):
    assert repr(round_trip(value)) == repr(value)


def test_other_values_are_converted():
    assert round_trip(range(2)) == [0, 1]
    assert round_trip(np.arange(4).reshape(2, 2).T).tolist() == [[0, 2], [1, 3]]
    assert round_trip(np.array([{1}, None])).tolist() == [{1}, None]
    assert round_trip(x for x in "") == Opaque("generator")


@pytest.mark.parametrize(
    "data", [["array", "O", [1], "AAAAAAAAAAA="], ["array", "f8", [9**9], ""], ["eval", []], {}]
)
def test_malformed_data_is_refused(data):
    with pytest.raises(ValueError):
        decode_value(data)
