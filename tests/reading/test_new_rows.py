"""Rows that are read for a model."""

import sqlite3

import pandas as pd
import pytest

from leafrule import LeafruleError, learn, read_examples
from leafrule.reading import source
from leafrule_engine.data.matching import matched_columns


@pytest.fixture
def model(read):
    """A model that tells the first cell, low, from the second, high."""

    def model(low, high, **options):
        return learn(read(f"x\ty\n{low}\tlow\n{high}\thigh\n", **options), "id3")

    return model


def cells(examples):
    return [example["x"] for example in examples]


@pytest.mark.parametrize("large_bytes", [0, 10**9])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,z\n1,2\n,\n9,8\nNA,NA\n\n3,4\n,\n", [1, None, 9, None, 3, None]),
        ("x\n\n1\n\n9\n\n\n", [None, 1, None, 9]),
        ('x\n1\n""\n', [1, None]),
    ],
)
def test_one_row_in_gives_one_row_out(model, read, monkeypatch, large_bytes, text, expected):
    tree = model(1, 9)
    monkeypatch.setattr(source, "LARGE_BYTES", large_bytes)
    assert cells(read(text, model=tree)) == expected


def test_no_row_is_lost_without_a_header_either(read):
    tree = learn(read("x,z,y\n1,1,low\n9,1,high\n"), "id3")
    assert cells(read(",\n1,\n,\n9,1\n", model=tree, header=False)) == [None, 1, None, 9]


@pytest.mark.parametrize(
    ("training", "text", "expected"),
    [
        (("0,5", "7,5"), "x;z\n1,125;2.1\n", [1.125]),
        (("0,5", "7,5"), "x\n2.5\n", [2.5]),
        (("1,234.5", "9"), "x\tz\n1,125\t2,1\n", [1125]),
        (("2%", "14%"), "x\n0.03\n", [0.03]),
        (("150%", "300%"), "x\n2.5\n", [2.5]),
        (("$2", "$9"), "x\n3\n", [3]),
        (("0.02", "0.14"), "x\n3%\n", [0.03]),
    ],
)
def test_what_the_model_remembers_outranks_a_guess(model, read, training, text, expected):
    assert cells(read(text, model=model(*training))) == expected


@pytest.mark.parametrize(
    ("training", "text", "message"),
    [
        (("0,5", "7,5"), "x\n1.125\n2.5\n", "line 3: '2.5' in 'x' is not spelled as in training"),
        (("0.5", "7.5"), "x;z\n1.125;2,1\n", "'1.125' in 'x' is ambiguous"),
        (("13/01/2024", "14/10/2024"), "x\n01/11/2024\n05/13/2024\n", "line 3.*--dates mdy"),
        (("$2", "$9"), "x\n¥300\n", "is in ¥ here, but was in \\$"),
        (("2%", "14%"), "x\n0.5\n13\n", "line 3: 'x' was in % in training, so 13 is ambiguous"),
        (("2", "14"), "x\n3%\n", "is in % here"),
    ],
)
def test_a_contradiction_of_training_is_refused(model, read, training, text, message):
    with pytest.raises(LeafruleError, match=message):
        read(text, model=model(*training))


def test_a_lost_percent_sign_is_refused_through_every_door(model, read):
    tree = model("2%", "14%")
    for door in (
        lambda: read_examples(pd.DataFrame({"x": [13]}), model=tree),
        lambda: matched_columns(read("x,y\n13,low\n"), tree.attributes, [0]),
        lambda: tree.classify({"x": 13}),
    ):
        with pytest.raises(LeafruleError, match="13 is ambiguous"):
            door()


def test_one_row_is_read_as_the_models_table_was(model):
    assert model("0,5", "7,5").classify({"x": "0,125"}) == "low"
    tree = model("2%", "14%")
    assert [tree.classify({"x": cell}) for cell in ("12%", "1 %", "NA")] == ["high", "low", "low"]
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    assert tree.classify(database.execute("select 0.12 as X").fetchone()) == "high"
    database.close()


def test_examples_read_without_the_model_are_put_into_its_terms(model, read):
    def matched(tree, *cells):
        examples = read("x,y\n" + "".join(f"{cell},low\n" for cell in cells))
        (column,) = matched_columns(examples, tree.attributes, [0])
        return list(map(tree.attributes[0].decode, column))

    assert matched(model("False", "True"), "TRUE", "FALSE") == ["True", "False"]
    assert matched(model(1, 9, missing=["999", "n.k."]), 999, 9) == [None, 9]
    assert matched(model(1, 9, missing=["999", "n.k."]), "n.k.", 9) == [None, 9]
    assert matched(model(10, 20, nominal="x"), 20, 10) == ["20", "10"]


@pytest.mark.parametrize("training", [(1, 9), ("red", "blue")])
def test_a_tested_column_that_is_blank_throughout_is_refused(model, read, training):
    tree, text = model(*training), "x,z\n" + ",1\n" * 30
    with pytest.raises(LeafruleError, match=r"'x', which the model tests, is blank.*--allow-blank"):
        read(text, model=tree)
    assert "blank in all 30 rows" in read(text, model=tree, allow_blank=True).notes[0]
    assert read("x,z\n,1\n", model=tree).notes == ()


def test_a_column_mostly_outside_its_training_range_is_noted(model, read):
    tree = model(1, 9)
    (note,) = read("x\n" + "5\n900\n900\n" * 4, model=tree).notes
    assert note == "'x' lies outside its training range, 1 to 9, in 8 of 12 rows"
    assert read("x\n" + "5\n5\n900\n" * 4, model=tree).notes == ()


def test_rows_without_a_header_get_advice_that_works(model, read):
    tree = model("red", "blue")
    with pytest.raises(LeafruleError, match="--no-header"):
        read("red\nblue\n", model=tree)
    assert cells(read("red\nblue\n", model=tree, header=False)) == ["red", "blue"]
    assert read("blue,high\n", model=tree, header=False)[0].label == "high"
    with pytest.raises(LeafruleError, match="there is no column 'x'"):
        read("k1,blue\n", model=tree, header=False)


def test_a_full_stop_after_a_test_rows_class_is_no_part_of_it(model, read):
    assert read("x,y\n1,low.\n", model=model(1, 9))[0].label == "low"
