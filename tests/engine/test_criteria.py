from itertools import combinations
from statistics import pvariance

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import quickly

from leafrule_engine.criteria import Entropy, Gini, Pairwise, Variance


@quickly(50)
@given(st.lists(st.integers(1, 500), min_size=1, max_size=6))
def test_each_impurity_means_what_its_name_says(numbers):
    pairs = sum(a * b for a, b in combinations(numbers, 2)) / sum(numbers) ** 2
    assert (Pairwise().impurity(numbers), Gini().impurity(numbers)) == pytest.approx(
        (pairs, 2 * pairs)
    )
    sums = len(numbers), sum(numbers), sum(x * x for x in numbers)
    assert Variance().impurity(sums) == pytest.approx(pvariance(numbers), abs=1e-6)


def test_empty_branches_add_nothing():
    assert Entropy().gain([(3, 0), (0, 0), (0, 3)]) == pytest.approx(1)
