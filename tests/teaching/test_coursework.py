"""Every figure that the coursework asks for."""

import csv
import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "figure"),
    [
        (["1/6"] * 6, "2.5850"),
        (["1/2", *["1/10"] * 5], "2.1610"),
        (["0.5", "0.5", "0"], "1.0000"),
        (["30", "70"], "0.8813"),
        (["5", "5", "--split", "gini"], "0.5000"),
    ],
)
def test_impurities(ok, arguments, figure):
    assert f"= {figure}" in ok("entropy", *arguments).splitlines()[-1]


@pytest.mark.parametrize("arguments", [["0.5", "0.2"], ["0", "0"], ["1/0"], ["x"], ["nan"]])
def test_what_is_no_distribution_is_refused(refused, arguments):
    assert refused("entropy", *arguments).startswith("leafrule: ")


@pytest.mark.parametrize(
    ("counts", "before", "gain"),
    [(["63,6", "7,24"], "0.8813", "0.3483"), (["4,2", "1,3"], "1.0000", "0.1245")],
)
def test_gain_of_a_count_table(ok, counts, before, gain):
    last = ok("gain", "--counts", *counts).splitlines()[-1]
    assert last.startswith(f"  gain = {before} - ")
    assert last.endswith(f"= {gain}")


@pytest.mark.parametrize(
    ("name", "options", "impurity", "gains"),
    [
        ("restaurant", [], 1, {"Patrons": 0.5409, "Type": 0}),
        ("two-attributes", [], 1, {"a1": 0.0817, "a2": 0}),
        (
            "credit",
            [],
            1.5306,
            {"credit history": 0.2657, "debt": 0.0629, "collateral": 0.2060, "income": 0.9663},
        ),
        (
            "tennis",
            ["--split", "pairwise"],
            0.2296,
            {"Outlook": 0.0582, "Temperature": 0.0094, "Humidity": 0.0459, "Wind": 0.0153},
        ),
    ],
)
def test_gains_at_the_root(ok, sample, name, options, impurity, gains):
    node = json.loads(ok("gain", sample(name), *options, "--json"))
    found = {each["attribute"]: round(each["gain"], 4) for each in node["attributes"]}
    assert round(node["impurity"], 4) == impurity
    assert found.items() >= gains.items()
    assert node["winner"] == max(gains, key=gains.get)
    text = ok("gain", sample(name), *options)
    assert all(f"= {gain:.4f}" in text for gain in gains.values())


def test_both_children_of_a1_need_more_tests(ok, sample):
    for value in "TF":
        assert "Winner: a2" in ok("gain", sample("two-attributes"), "--where", f"a1={value}")


def test_a_mixed_leaf_gives_its_share(ok, write):
    ok("learn", write("a,y\n" + "p,yes\n" * 3 + "p,no\n"), "--save", "m.json")
    assert ok("predict", "m.json", "t.csv").splitlines()[1] == "p,yes,yes,0.7500,1"


def test_cross_validation_on_iris_gives_the_lab_sheets_figures(ok, sample):
    assert "144 of 150 (96.00%)" in ok("evaluate", sample("iris"))
    right = {
        each["learner"]: each["correct"]
        for each in json.loads(ok("compare", "iris.csv", "--json"))["learners"]
    }
    assert (right["ZeroR"], right["OneR"], right["C4.5"]) == (50, 138, 144)
    assert (right["naive Bayes"], right["3-NN"]) == pytest.approx((144, 143), abs=1)


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_the_four_applicants(ok, sample, write, algorithm):
    ok("learn", sample("hiring"), "--algorithm", algorithm, "--save", "m.json")
    rows = "Senior,Java,yes,no\nSenior,Python,no,yes\nMid,Java,yes,no\nJunior,Python,yes,no\n"
    out = ok("predict", "m.json", write("level,lang,tweets,phd\n" + rows))
    assert [row["prediction"] for row in csv.DictReader(out.splitlines())] == [
        "False",
        "True",
        "False",
        "False",
    ]
