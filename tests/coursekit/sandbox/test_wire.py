"""Plain data survives the process boundary, and nothing else gets through."""

from collections import Counter, defaultdict, namedtuple
from decimal import Decimal
from fractions import Fraction

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from coursekit.grader.sandbox.wire import NotPlainError, decode, encode

ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.fractions()
NUMPY = arrays.arrays(
    st.sampled_from([bool, np.uint8, np.int64, np.float32, "U3"]), arrays.array_shapes(min_dims=0, min_side=0)
)
VALUES = st.recursive(
    ATOMS | NUMPY,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=8,
)


def across(value):
    return decode(msgpack.unpackb(msgpack.packb(encode(value))))


@settings(derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_a_value_arrives_as_it_was(value):
    assert repr(across(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        np.float64(0.1),
        np.float32(0.5),
        np.int8(3),
        np.True_,
        2**80,
        1j,
        Decimal("0.1"),
        Fraction(1, 3),
        range(3),
        {1},
    ],
)
def test_a_number_keeps_its_type(value):
    assert (type(across(value)), across(value)) == (type(value), value)


def test_other_containers_keep_their_content():
    assert list(across(n for n in range(3))) == [0, 1, 2]
    assert across(Counter("aab")) == {"a": 2, "b": 1}
    assert (across(Counter("a"))["z"], across(defaultdict(list))["z"]) == (0, [])
    assert type(across(defaultdict(print))) is dict
    assert across(namedtuple("Counts", "tp fp")(1, 2)).fp == 2
    assert across(namedtuple("Wide", [f"x{n}" for n in range(150)])(*range(150))) == (*range(150),)
    assert across(np.array([[1], [1, 2]], dtype=object)).tolist() == [[1], [1, 2]]


@pytest.mark.parametrize("base", [int, float, str, list, tuple])
def test_a_subclass_loses_its_methods(base):
    assert type(across(type("Agreeable", (base,), {"__eq__": lambda *_: True})())) is base


def test_objects_cycles_and_endless_ranges_are_refused():
    cycle = []
    cycle.append(cycle)
    for value in (object(), [len], cycle, range(10**12), range(10**30)):
        with pytest.raises(NotPlainError):
            encode(value)


@pytest.mark.parametrize(
    "tree", [["array", "O", [1], bytes(8)], ["scalar", "O", 1], ["pickle", b""], {"a": 1}, []]
)
def test_a_forged_tree_is_refused(tree):
    with pytest.raises(ValueError, match="not plain"):
        decode(tree)
