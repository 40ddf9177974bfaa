"""One table gives one model and one set of predictions, whichever door it comes through."""

import csv
import random
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from leafrule import Example, ExampleSet, LeafruleError, learn, read_examples, render
from leafrule.reading import source
from leafrule.reading.formats.arrays import short_decimals
from leafrule.sklearn import TreeClassifier

MAKERS = {
    "dose": lambda dice: dice.randrange(1, 40) / 10,
    "load": lambda dice: round(dice.uniform(-1e4, 1e4), 4),
    "count": lambda dice: dice.randrange(-5, 2000),
    "seen": lambda dice: datetime(2021, 1, 1) + timedelta(seconds=dice.randrange(10**7)),
    "colour": lambda dice: dice.choice(["red", "dark, blue", "NA", "größe"]),
    "open": lambda dice: dice.random() < 0.5,
}


def generated(seed):
    dice = random.Random(seed)
    share_missing = dice.choice([0, 0.15])
    return [
        {
            name: None if dice.random() < share_missing else make(dice)
            for name, make in MAKERS.items()
        }
        | {"y": dice.choice("abc")}
        for _ in range(dice.randrange(20, 60))
    ]


def write_text(name, rows, **dialect):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([rows[0], *(row.values() for row in rows)])
    return name


def doors(rows):
    """The same rows, as each library holds them."""
    frame = pd.DataFrame(rows).astype({"dose": "float32", "count": "Int64", "open": "boolean"})
    frame.to_parquet("t.parquet")
    book = openpyxl.Workbook()
    for cells in (list(rows[0]), *(list(row.values()) for row in rows)):
        book.active.append([str(cell) if isinstance(cell, bool) else cell for cell in cells])
    book.save("t.xlsx")
    commas = [
        {name: str(x).replace(".", ",") if type(x) is float else x for name, x in row.items()}
        for row in rows
    ]
    arrow = pq.read_table("t.parquet")
    scalars = [{name: frame[name].array[n] for name in frame} for n in range(len(frame))]
    files = [write_text("t.csv", rows), write_text("eu.csv", commas, delimiter=";")]
    frames = [frame, pl.read_parquet("t.parquet"), arrow, arrow.to_batches()[0]]
    frames += [frame.convert_dtypes(), arrow.to_pandas(types_mapper=pd.ArrowDtype)]
    return [*files, "t.parquet", "t.xlsx"], frames, [rows, scalars]


@pytest.mark.parametrize("seed", range(8))
def test_every_door_gives_one_model_and_one_set_of_predictions(seed, folder, monkeypatch):
    rows = generated(seed)
    files, frames, lists = doors(rows)
    tables = [*files, *frames, *lists]
    read = list(map(read_examples, tables))
    for each in lists:
        made = [Example({name: row[name] for name in MAKERS}, "y", row["y"]) for row in each]
        read.append(ExampleSet.from_examples(made))
    monkeypatch.setattr(source, "LARGE_BYTES", 0)
    read += map(read_examples, files[:2])
    assert [list(each) for each in read] == [list(read[0])] * len(read)

    y = pd.Series([row["y"] for row in rows], name="y")
    attributes = [frames[0][list(MAKERS)], frames[1].drop("y")]
    fitted = [TreeClassifier("id3").fit(each, y) for each in attributes]
    models = [*(learn(each, "id3") for each in read), *(each.model_ for each in fitted)]
    assert len({render(model) for model in models}) == 1

    model = models[0]
    with open("t.csv", encoding="utf-8") as file:
        lists.append(list(csv.DictReader(file)))
    predictions = [
        *(model.predict(read_examples(each, model=model)).labels() for each in tables),
        *(model.predict(each).labels() for each in read),
        *([model.classify(row) for row in each] for each in (*lists, read[0])),
        *(each.predict(given).tolist() for each in fitted for given in attributes),
    ]
    assert predictions == [predictions[0]] * len(predictions)
    conditions = [each for rule in model.rules() for each in rule.conditions]
    holding = [
        [c.holds(row[c.attribute.name]) for c in conditions for row in each] for each in lists
    ]
    assert holding == [holding[0]] * len(lists)


def test_narrow_floats_become_the_decimals_that_they_print_as():
    dice = np.random.default_rng(0)
    any_bits = dice.integers(0, 2**32, 40_000, np.uint32).view(np.float32)
    edges = np.float32([*2.0 ** np.arange(-60, 40), *10.0 ** np.arange(-15, 12), 0, np.inf])
    every_half = np.arange(2**16, dtype=np.uint16).view(np.float16)
    for narrow in (any_bits, edges, np.nextafter(edges, 0), every_half):
        np.testing.assert_array_equal(short_decimals(narrow), [float(str(x)) for x in narrow])


@pytest.mark.parametrize("order", "CF")
def test_the_estimator_reads_a_float32_array_as_short_decimals(order):
    x = np.array([[0.1, 0], [0.2, 0]], np.float32, order=order)
    assert str(TreeClassifier("id3").fit(x, ["a", "b"]).rules_[0].conditions[0]) == "x0 <= 0.1"


def first_column(data, **options):
    return [each["x"] for each in read_examples(data, **options)]


def test_times_are_the_same_in_a_file_and_a_frame(folder):
    frame = pd.DataFrame({"x": pd.to_datetime([1_700_000_000_123_456_789]), "y": "a"})
    frame.to_parquet("t.parquet")
    for data in (frame, "t.parquet", frame.to_dict("records"), pl.read_parquet("t.parquet")):
        assert first_column(data) == [datetime(2023, 11, 14, 22, 13, 20, 123456)]


def test_far_and_infinite_dates_keep_their_order(folder):
    spark = pa.table({"x": [datetime(9999, 12, 31)], "y": ["a"]})
    pq.write_table(spark, "t.parquet", use_deprecated_int96_timestamps=True)
    assert first_column("t.parquet") == [datetime(9999, 12, 31)]
    endless = pa.table({"x": pa.array([2**31 - 1, -(2**31) + 1], pa.date32()), "y": ["a", "b"]})
    assert [each.year for each in first_column(endless)] == [9999, 1]


def test_long_whole_numbers_stay_apart_as_categories():
    codes = [2**60, 2**60 + 1, None]
    columns = {"x": codes, "y": ["a"] * 3}
    frame = pd.DataFrame(columns | {"x": pd.array(codes, "Int64")})
    assert first_column(pd.DataFrame({"x": codes[:2], "y": 1}), nominal="x")[1] == str(2**60 + 1)
    for data in (frame, pl.DataFrame(columns), pa.table(columns), pl.DataFrame(columns).to_dicts()):
        assert first_column(data, nominal="x") == [str(2**60), str(2**60 + 1), None]


def test_categories_keep_their_kind_and_their_order(folder):
    y, order = ["a", "b"], ("3", "2", "1")
    plain = pl.DataFrame({"x": pl.Series(["1", "2"], dtype=pl.Categorical), "y": y})
    assert first_column(plain) == ["1", "2"]
    assert not read_examples(plain).attributes[0].is_ordered
    frame = pd.DataFrame({"x": pd.Categorical(["1", "3"], order, ordered=True), "y": y})
    enum = pl.DataFrame({"x": pl.Series(["1", "3"], dtype=pl.Enum(order)), "y": y})
    frame.to_parquet("pandas.parquet")
    enum.write_parquet("polars.parquet")
    found = [read_examples(each) for each in (frame, enum, "pandas.parquet", "polars.parquet")]
    assert [[row["x"] for row in each] for each in found] == [["1", "3"]] * 4
    found.append(TreeClassifier().fit(frame[["x"]], y).model_)
    assert [(each.attributes[0].values, each.attributes[0].is_ordered) for each in found] == [
        (order, True)
    ] * 5


@pytest.mark.parametrize("rows", [10, 600])
def test_an_identifier_with_missing_values_is_left_out_of_a_frame_too(rows):
    frame = pd.DataFrame({"x": [*(f"t{n}" for n in range(rows)), *[None] * rows], "y": "a"})
    assert read_examples(frame).attributes == ()


def test_what_is_no_table_or_no_cell_is_named():
    columns = {"x": [[1], [2]], "z": [1, 2], "y": ["a", "b"]}
    frames = [pd.DataFrame(columns), pl.DataFrame(columns), pa.table(columns)]
    for data in (*frames, frames[1].to_dicts()):
        assert read_examples(data).notes == ("left out 'x': it holds lists or the like",)
    with pytest.raises(LeafruleError, match="'x' holds lists"):
        TreeClassifier().fit(frames[0], columns["y"])
    with pytest.raises(LeafruleError, match="LazyFrame holds no rows yet"):
        read_examples(frames[1].lazy())


def test_the_estimators_messages_name_no_options():
    fitted = TreeClassifier("id3").fit(pd.DataFrame({"x": [1, 9]}), ["a", "b"])
    with pytest.raises(LeafruleError, match=r"'few' in 'x' is not a number$"):
        fitted.predict(pd.DataFrame({"x": ["few"]}))


@pytest.mark.parametrize("mask", [[False, False, True], np.array([False, False, True])])
def test_a_mask_takes_the_rows_where_it_is_true(mask):
    examples = read_examples([{"x": n, "y": "a"} for n in (5, 6, 7)])
    assert [each["x"] for each in examples.take(mask)] == [7]
    with pytest.raises(LeafruleError, match="the mask has 2 items, for 3 rows"):
        examples.take(mask[1:])
