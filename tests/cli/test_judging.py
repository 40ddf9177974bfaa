import csv
import io
import json
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from leafrule import load
from leafrule.cli.course import dt_predict


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.fixture
def model(ok, write):
    write("a,y\n" + "p,bad\n" + "p,good\n" * 3 + "q,good\n" * 4, "train.csv")
    ok("learn", "train.csv", "--algorithm", "id3", "--save", "m.json")
    return "m.json"


def test_predict_gives_the_named_classs_probability(ok, refused, write, model):
    write("a\np\nq\n")
    assert rows_of(ok("predict", model, "t.csv", "--class", "bad"))[1:] == [
        ["p", "good", "0.2500", "1"],
        ["q", "good", "0.0000", "2"],
    ]
    assert "no class 'bda'" in refused("predict", model, "t.csv", "--class", "bda")


def test_awkward_cells_and_explanations_stay_in_their_columns(ok, write):
    write('a,y\n"p, ""x""","=1,2"\nq,n\n', "train.csv")
    ok("learn", "train.csv", "--algorithm", "id3", "--save", "m.json")
    write('a,Rule\n"p, ""x""","two\nlines"\nq,\n')
    header, first, second = rows_of(ok("predict", "m.json", "t.csv", "--explain"))
    assert header == ["a", "Rule", "prediction", "probability", "rule_2", "explanation"]
    assert first[:3] == ['p, "x"', "two\nlines", "'=1,2"]
    assert first[5].startswith('a is p, "x". So by rule 1')
    assert second[:5] == ["q", "", "n", "1.0000", "2"]


def test_a_number_is_predicted_and_explained(ok, refused, write):
    write("a,y\n1,1.5\n2,2\n8,10.5\n9,11.5\n")
    ok("learn", "t.csv", "--unpruned", "--max-depth", 1, "--save", "m.json")
    assert ok("predict", "m.json", "t.csv").splitlines()[:2] == [
        "a,y,prediction,rule",
        "1,1.5,1.75,1",
    ]
    last = json.loads(ok("predict", "m.json", "t.csv", "--json", "--explain"))[-1]
    assert (last["prediction"], "probability" in last) == (11, False)
    assert last["explanation"].startswith("a is 9, which is above")
    assert "--class needs classes" in refused("predict", "m.json", "t.csv", "--class", "1")
    assert "predicts a number" in refused("t.n", "t.csv", "m.json", program=dt_predict)


def test_parquet_from_text_has_numbers_but_keeps_codes(ok, write, model):
    write("id,zip,long,size,a\n1,007,12345678901234567,1.5,p\n,120,2,,q\n")
    ok("predict", model, "t.csv", "--output", "out.parquet", "--class", "bad")
    assert parquet.read_table("out.parquet").to_pydict() == {
        "id": [1, None],
        "zip": ["007", "120"],
        "long": ["12345678901234567", "2"],
        "size": [1.5, None],
        "a": ["p", "q"],
        "prediction": ["good", "good"],
        "probability": [0.25, 0.0],
        "rule": [1, 2],
    }


def test_parquet_from_parquet_keeps_every_type(ok, model):
    given = pa.table({"id": [2**60 + 1], "sum": [Decimal("1.10")], "tags": [["x"]], "a": ["q"]})
    parquet.write_table(given, "in.parquet")
    ok("predict", model, "in.parquet", "--output", "out.parquet", "--explain")
    found = parquet.read_table("out.parquet")
    assert found.select(range(4)) == parquet.read_table("in.parquet")
    assert found["explanation"][0].as_py().startswith("a is q")


def test_a_holdout_saves_the_model_that_it_tested(ok, sample):
    found = json.loads(
        ok("evaluate", sample("iris"), "--holdout", 0.34, "--save", "m.json", "--json")
    )
    assert (found["correct"], found["rows"]) == (49, 51)  # Weka's J48 with a 66% split.
    assert load("m.json").rows == 150 - 51


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--holdout", 30], "between 0 and 1"),
        (["--holdout", 0.001], "none of the 150 rows to test on"),
        (["--save", "m.json"], "--save needs --test DATA or --holdout"),
        (["--output", "r.pdf"], "must end in .html"),
        (["--class", "rose"], "no class 'rose'"),
        (["--cost", "rose=2"], "--cost names 'rose'"),
    ],
)
def test_evaluate_refuses_what_makes_no_sense(refused, sample, options, message):
    assert message in refused("evaluate", sample("iris"), *options)
