from array import array

import pytest

from leafrule import LeafruleError
from leafrule_engine.lists.binning import BinnedRows, bin_codes, bin_numbers
from leafrule_engine.lists.covering import DEFAULT, Covering
from leafrule_engine.lists.drafting import Drafter

BINS, LABELS, WEIGHTS = array("H", [0, 1, 1]), array("H", [0, 1, 1]), array("d", [1, 2, 4])


def drafting():
    covering = Covering(BinnedRows([(BINS, 3, False)], LABELS, WEIGHTS, 2), 3, 0)
    return covering, Drafter(covering, array("i", [2]), array("d", [0, 0.25, 0]), 0.5)


def test_a_value_on_an_edge_is_in_the_lower_bin_and_a_missing_one_in_the_last():
    numbers = array("d", [0, 1, 1.5, 9, float("nan")])
    assert list(bin_numbers(numbers, array("d", [1, 2]))) == [0, 0, 1, 2, 3]
    assert list(bin_codes(array("H", [1, 0, 0xFFFF]), array("H", [1, 0]), 2)) == [0, 1, 2]


def test_a_draft_is_worth_the_rows_it_puts_right_less_its_price_and_surcharge():
    covering, drafter = drafting()
    assert drafter.grow(1, covering.wrong_row(DEFAULT, 0), 0) == (0, 6 - 0.5 - 0.25)
    assert drafter.conditions_of(1) == [(0, 0b10)]
    covering.insert(1, 0)
    assert (covering.errors, covering.wrong_row(DEFAULT, 0)) == (0, -1)
    assert (covering.withdraw(1), covering.errors) == (0, 6)


@pytest.mark.parametrize(
    ("feature", "labels", "classes"),
    [
        ((BINS, 1, False), LABELS, 2),
        ((BINS, 63, False), LABELS, 2),
        ((BINS[:2], 3, False), LABELS, 2),
        ((BINS, 3, False), array("q", LABELS), 2),
        ((BINS, 3, False), LABELS, 1),
    ],
)
def test_rows_of_the_wrong_type_length_or_range_are_refused(feature, labels, classes):
    with pytest.raises(LeafruleError):
        BinnedRows([feature], labels, WEIGHTS, classes)


@pytest.mark.parametrize(
    "slip",
    [
        lambda covering, _: covering.insert(DEFAULT, 0),
        lambda covering, _: covering.insert(1, 1),
        lambda covering, _: covering.withdraw(DEFAULT),
        lambda covering, _: covering.withdraw(1),
        lambda covering, _: covering.set_default(2),
        lambda covering, _: covering.wrong_row(DEFAULT, -1),
        lambda _, drafter: drafter.grow(1, 3, 0),
        lambda _, drafter: drafter.redraft(1, 3, 0),
    ],
)
def test_a_slot_place_row_or_class_out_of_range_is_refused(slip):
    with pytest.raises(IndexError):
        slip(*drafting())
