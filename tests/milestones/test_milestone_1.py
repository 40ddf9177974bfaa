"""Milestone 1: the example class, and a main program."""

import io

from example_class import Example


def test_an_example_holds_its_values_and_prints_itself():
    example, stream = Example({"Patrons": "Full", "Age": "30"}, "WillWait", "No"), io.StringIO()
    example.print_to(stream)
    assert example["Patrons"] == "Full"
    assert stream.getvalue() == "Patrons=Full, Age=30 -> WillWait=No\n"


def test_the_demo_shows_a_record(printed):
    assert "Patrons=Some, Hungry=Yes -> WillWait=Yes" in printed("--milestone", 1)
