import csv
import json
import os
from pathlib import Path

import pytest

from leafrule.writing import FORMATS


@pytest.fixture
def iris(sample, ok):
    ok("learn", sample("iris"), "--save", "m.json")
    return "iris.csv"


def test_learn_says_what_it_read_on_standard_error(run, sample):
    ran = run("learn", sample("iris"))
    assert (
        ran.err
        == "iris.csv: 150 rows, 4 attributes (4 numeric), target class (3 classes); c45 learned 5 rules\n"
    )
    assert len(ran.out.splitlines()) == 5


@pytest.mark.parametrize("name", FORMATS)
def test_show_prints_what_learn_printed_and_a_suffix_gives_the_format(ok, iris, name):
    ok("learn", iris, "--format", name, "--output", "learned")
    suffix = next(iter(FORMATS[name].suffixes), None)
    ok(
        "show",
        "m.json",
        "--output",
        f"shown{suffix or ''}",
        *(() if suffix else ("--format", name)),
    )
    assert Path("learned").read_bytes() == Path(f"shown{suffix or ''}").read_bytes() != b""


def test_predict_echoes_the_input_and_adds_three_columns(ok, iris, write):
    out = ok("predict", "m.json", write("note;PetalWidth;petallength\n=1+1;0,20;1,4\nx;;4,5\n"))
    assert list(csv.reader(out.splitlines())) == [
        ["note", "PetalWidth", "petallength", "prediction", "probability", "rule"],
        ["'=1+1", "0,20", "1,4", "Iris-setosa", "1.0000", "1"],
        ["x", "", "4,5", "Iris-versicolor", "0.3592", "2"],
    ]
    first, second = json.loads(ok("predict", "m.json", "t.csv", "--json", "--explain"))
    assert first["row"]["note"] == "=1+1"
    assert (
        first["explanation"]
        == "petalwidth is 0.2, which is at most 0.6. So by rule 1, class is Iris-setosa (100.0%)."
    )
    assert "petalwidth is missing" in second["explanation"]


def test_predict_names_unseen_values(run, sample, write):
    run("learn", sample("restaurant"), "--save", "m.json")
    ran = run("predict", "m.json", write("Patrons\nPacked\n"))
    assert "'Packed'" in ran.err
    assert ran.out.splitlines()[1].startswith("Packed,")


def test_evaluate_labels_figures_on_the_training_rows(ok, iris):
    assert "these are the training rows" in ok("evaluate", iris, "--test", iris)
    figures = json.loads(ok("evaluate", "m.json", "--test", iris, "--by-rule", "--json"))
    assert "training rows" in figures["method"]
    assert (figures["correct"], [rule["rows"] for rule in figures["rules"]]) == (
        147,
        [50, 48, 3, 3, 46],
    )


def test_a_matrix_of_19_classes_fits_a_terminal(ok, sample):
    sample("soybean")
    lines = ok("evaluate", "soybean.train-0.data", "--test", "soybean.test-0.data").splitlines()
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("rows", "options", "reason", "cure"),
    [
        ("p,a\nq,b\n", [], "lower --min-leaf", ["--min-leaf", "1"]),
        (
            "p,a\np,a\np,b\nq,a\nq,b\nq,b\nq,a\nq,b\np,a\np,b\np,a\n",
            [],
            "--unpruned",
            ["--unpruned"],
        ),
        ("p,a\np,a\np,b\nq,a\nq,a\n", [], "--algorithm id3", ["--algorithm", "id3"]),
        ("p,a\np,a\nq,b\nq,b\n", ["--max-depth", "0"], "--max-depth 0", []),
    ],
)
def test_a_single_leaf_says_why_and_what_would_change_it(run, write, rows, options, reason, cure):
    data = write("x,y\n" + rows)
    assert reason in run("learn", data, *options).err.split("is one rule")[1]
    assert "is one rule" not in run("learn", data, *cure).err


def test_no_output_overwrites_an_input(refused, iris, sample, folder):
    sample("tennis")
    os.link(iris, "same.txt")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for arguments in (
        ("learn", iris, "--output", iris),
        ("learn", iris, "--save", "./same.txt"),
        ("learn", "tennis.data", "--output", "tennis.names", "--format", "tree"),
        ("learn", "tennis.data", "--save", iris),
        ("show", "m.json", "--output", "m.json"),
        ("predict", "m.json", iris, "--output", iris),
    ):
        assert "will not be overwritten" in refused(*arguments)
    assert "two outputs" in refused("learn", iris, "--save", "a.json", "--output", "a.json")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output", "nowhere/x.txt"], "there is no such folder"),
        (["--output", "x.doc"], "name one with --format"),
        (["--class", "Iris-setosaa"], "did you mean 'Iris-setosa'"),
        (["--format", "sql", "--top", "2"], "--top applies only"),
        (["--algorithm", "compact", "--format", "svg"], "does not apply to a rule list"),
        (["--max-rules", "2"], "only to compact"),
        (["--encoding", "klingon"], "there is no encoding"),
    ],
)
def test_a_bad_option_gets_a_message(refused, iris, arguments, message):
    assert message in refused("learn", iris, *arguments)


def test_every_listed_sample_learns_and_an_edited_one_is_kept(ok, refused, write, folder):
    for line in ok("sample").splitlines():
        name = line.split()[0]
        ok("sample", name)
        assert ok("learn", next(folder.glob(f"{name}.[cd][sa]*")))
    write("mine", "iris.csv")
    assert "differs from the sample" in refused("sample", "iris")


def test_a_saved_model_takes_no_learner_options_and_no_absent_weight(ok, refused, sample):
    ok("learn", sample("iris"), "--save", "m.json")
    testing = ("evaluate", "m.json", "--test", "iris.csv")
    assert "--max-depth does not apply to a saved model" in refused(*testing, "--max-depth", 1)
    assert "--weight: there is no column 'w'" in refused(*testing, "--weight", "w")


def test_predictions_can_be_scored_again_but_not_passed_off_as_a_workbook(ok, refused, sample):
    ok("learn", sample("iris"), "--save", "m.json")
    ok("predict", "m.json", "iris.csv", "--output", "once.csv")
    assert ",rule,prediction_2,probability_2,rule_2\n" in ok("predict", "m.json", "once.csv")
    assert "not .xlsx" in refused("predict", "m.json", "iris.csv", "--output", "once.xlsx")


def test_a_footnote_does_not_stop_a_test(ok, write):
    write("a,y\n1,p\n2,p\n3,q\n4,q\nSource: a survey,\n")
    assert "4 of 4" in ok("evaluate", "t.csv", "--test", "t.csv")
