from array import array
from datetime import UTC, date, datetime

import pytest

from example_class import Example, LeafruleError
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name
from leafrule_engine.data.text import as_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (75.0, "75"),
        (1.2e-7, "0.00000012"),
        (1e22, "10000000000000000000000"),
        (None, "?"),
        (datetime(2021, 1, 19), "2021-01-19"),
        (datetime(2021, 1, 19, 8, 30), "2021-01-19 08:30:00"),
    ],
)
def test_values_print_as_people_type_them(value, text):
    assert as_text(value) == text


def test_examples_come_back_from_their_columns():
    made = [
        Example({"t": "a", "n": 1.5, "d": datetime(2020, 5, 1)}, "y", "p", 2.0),
        Example({"t": None, "n": None, "d": None}, "y", None),
    ]
    examples = ExampleSet.from_examples(made)
    assert list(examples) == made
    assert list(examples[::-1]) == made[::-1]
    assert [each.kind for each in examples.attributes] == list(Kind)


def test_a_column_of_the_wrong_type_or_length_is_refused():
    number, target = Attribute("n", Kind.NUMERIC), Attribute("y", values=("p",))
    for column in (array("f", [1.0]), array("d", [1.0, 2.0])):
        with pytest.raises(LeafruleError, match="a column must be"):
            ExampleSet((number,), (column,), target, array("H", [0]))


def test_a_date_is_the_same_in_any_form():
    day = Attribute("d", Kind.DATE)
    forms = (
        date(2020, 5, 1),
        "2020-05-01",
        datetime(2020, 5, 1, tzinfo=UTC),
        "2020-05-01T02:00+02:00",
    )
    assert len(set(map(day.encode, forms))) == 1


def test_a_name_matches_in_any_case_only_if_that_is_unambiguous():
    assert find_name("age", ["x", "Age"]) == 1
    with pytest.raises(LeafruleError, match="did you mean"):
        find_name("age", ["AGE", "Age"])
