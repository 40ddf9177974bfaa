"""Milestone 3: the file read into an array of examples, each printed by a method of its class."""

import pytest

from example_class import ExampleArray
from main import DATA_FILE, main

TEXT = DATA_FILE.read_text()
LINES = TEXT.splitlines(keepends=True)


def test_the_file_becomes_an_array_of_examples(restaurant):
    examples = list(restaurant)
    assert len(examples) == 12
    assert (examples[6]["Patrons"], examples[-1].label) == ("None", "Yes")
    assert list(examples[0].values) == [attribute.name for attribute in restaurant.attributes]
    assert (restaurant.target.name, restaurant.target.values) == ("WillWait", ("Yes", "No"))


def test_the_demo_prints_each_example(printed, restaurant):
    assert printed("--milestone", 3).splitlines()[-12:] == list(map(str, restaurant))


def test_the_class_column_is_named_on_standard_error(capsys):
    main(["--milestone", "3"])
    assert capsys.readouterr().err == "example_data.txt: the class is WillWait\n"


SAME_TABLE = {
    "byte-order mark": "\ufeff" + TEXT,
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n") + ",,,\n",
    "spaces": TEXT.replace(",", " , "),
    "quotes": TEXT.replace("Thai", ' "Thai"'),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_way_that_a_file_is_saved_changes_nothing(data_file, restaurant, form):
    assert ExampleArray.read(data_file(SAME_TABLE[form])) == restaurant


FAULTS = {
    "line 1: there are no examples": LINES[0],
    "line 3: this is not UTF-8": TEXT.replace("Thai", "Thaï").encode("cp1252"),
    "line 1: no commas": TEXT.replace(",", ";"),
    "line 1: this looks like a title": "Restaurants, from the textbook\n" + TEXT,
    "line 1: this is an example, not the names": "".join(LINES[1:]),
    "line 14: the line of names is repeated": TEXT + TEXT,
    "line 1: a column has no name": TEXT.replace("\n", ",\n"),
    "line 1: two columns have the same name": TEXT.replace("Bar", "Type"),
    "line 3: line 1 names 11 columns, but this line has 10": TEXT.replace("Thai,", "", 1),
    "line 3: line 1 names 11 columns, but this line has 9": TEXT.replace("Thai", '"Thai', 1),
    "line 3: the value of 'Type' is missing": TEXT.replace("Thai", "?", 1),
    "line 2: 9.5 is a measurement": TEXT.replace("$$$", "9.5"),
    "line 5: 'Thai' is spelled 'thai' above": TEXT.replace("Thai", "thai", 1),
    "line 1: 'No.' differs in every row": "".join(
        f"{number or 'No.'},{line}" for number, line in enumerate(LINES)
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_gets_one_message_with_the_line_and_the_cause(data_file, capsys, fault):
    assert main(["--milestone", "3"], data_file(FAULTS[fault])) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.startswith(f"main.py: data.txt, {fault}")


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["--milestone", "3"], tmp_path / "absent.txt") == 1
    assert "absent.txt" in capsys.readouterr().err
