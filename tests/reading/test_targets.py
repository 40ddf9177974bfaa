"""Whether the target is a class or a number."""

import math

import pandas as pd
import pytest

from leafrule import Example, ExampleSet, Kind, LeafruleError, read_examples


def table(labels, name="y"):
    return f"a,{name}\n" + "".join(f"p,{label}\n" for label in labels)


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ([0, 1, 1], Kind.NOMINAL),
        ([1.0, 2.0, 5.0], Kind.NOMINAL),
        (range(100, 130), Kind.NOMINAL),
        (range(100, 131), Kind.NUMERIC),
        ([1, 2.5, 1], Kind.NUMERIC),
    ],
)
def test_fractions_or_many_whole_numbers_are_a_number_through_every_door(read, labels, kind):
    doors = [
        read(table(labels)),
        read_examples(pd.DataFrame({"a": "p", "y": labels})),
        ExampleSet.from_examples([Example({"a": "p"}, "y", label) for label in labels]),
    ]
    assert [examples.target.kind for examples in doors] == [kind] * 3
    assert all([float(each.label) for each in examples] == list(labels) for examples in doors)


def test_declared_kinds_and_options_overrule(read):
    assert read(table([0, 1]), numeric="y").target.kind is Kind.NUMERIC
    assert read(table([0.5, 1]), nominal="y").target.values == ("0.5", "1")
    arff = "@relation r\n@attribute a {p}\n@attribute y real\n@data\np,0\np,1\n"
    assert list(read(arff, "t.arff").labels) == [0, 1]
    frame = pd.DataFrame({"a": "p", "y": pd.Categorical([0.5, 1.5])})
    assert read_examples(frame).target.values == ("0.5", "1.5")


def test_a_number_is_read_as_people_spell_it_and_may_be_missing(read):
    examples = read(table(["$1.50", "NA", "$2"]))
    assert (examples.labels[0], math.isnan(examples.labels[1])) == (1.5, True)
    assert examples.notes == ("left out 1 row with no value for 'y'",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table([1.5, "inf"]), "line 3: the target 'y' is infinite"),
        (table(range(50, 99), "id"), "'id' is an identifier.*--target"),
        (table(range(50, 60), "id"), "'id' is an identifier.*--target"),
        (table([*range(50, 99), "sold"]), "line 51: 'sold' in 'y' is not a number"),
    ],
    ids=range(4),
)
def test_what_cannot_be_a_target_is_refused(read, text, message):
    with pytest.raises(LeafruleError, match=message):
        read(text)
