import math
from array import array

from hypothesis import given
from hypothesis import strategies as st
from made_up import quickly

from leafrule_engine.sorting import FEW_LEVELS, sort_by_comparing, sort_by_counting


@quickly(100)
@given(
    st.lists(st.floats() | st.sampled_from([0.0, -0.0, 1.0, math.nan]), max_size=60),
    st.integers(1, 20),
)
def test_both_sorts_are_stable_with_missing_values_last(values, repeats):
    values = array("d", values * repeats)
    known = sorted((row for row, x in enumerate(values) if x == x), key=values.__getitem__)
    expected = known + [row for row, x in enumerate(values) if x != x], len(known)
    for order, count, *_ in (sort_by_comparing(values), sort_by_counting(values)):
        assert (list(order), count) == expected


def test_counting_gives_up_on_many_values():
    assert sort_by_counting(array("d", range(FEW_LEVELS + 1))) is None
