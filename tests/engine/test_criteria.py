import brute_force
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import quickly

from leafrule_engine.criteria import Entropy, Gini, Pairwise

CRITERIA = {"gain": Entropy(), "gini": Gini(), "pairwise": Pairwise()}


@quickly(100)
@given(st.lists(st.integers(1, 500), min_size=1, max_size=6), st.sampled_from(list(CRITERIA)))
def test_each_impurity_equals_its_textbook_formula(counts, name):
    expected = brute_force.IMPURITIES[name]([count / sum(counts) for count in counts])
    assert CRITERIA[name].impurity(counts) == pytest.approx(expected, abs=1e-9)


def test_empty_branches_add_nothing():
    assert Entropy().gain([(3, 0), (0, 0), (0, 3)]) == pytest.approx(1)
