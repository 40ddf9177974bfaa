"""Real Weka's stored answers as the judge. No Java is needed; write_weka_fixtures.py stores them.

Many of the tables were picked because one of J48's rules decides their tree: see their "about".
"""

import json
from pathlib import Path

import pytest
from real_weka import assert_predicts, assert_prints_as

from leafrule import DecisionTree, cross_validate, read_examples

FILES = sorted((Path(__file__).parent / "fixtures" / "weka").glob("*.json"))
CASES = {path.stem: json.loads(path.read_text()) for path in FILES}
VALIDATED = [name for name, case in CASES.items() if "cross_validation" in case]


def examples_of(case, write):
    return read_examples(write("\n".join(case["arff"]) + "\n", "t.arff"))


def options_of(case):
    options, flags = {}, iter(case["flags"].split())
    for flag in flags:
        if flag == "-U":
            options["unpruned"] = True
        else:
            name, kind = {"-C": ("confidence", float), "-M": ("min_leaf", int)}[flag]
            options[name] = kind(next(flags))
    return options


def test_the_fixtures_are_found():
    assert CASES
    assert VALIDATED


@pytest.mark.parametrize("name", CASES)
def test_trees_and_probabilities_equal_j48s(write, name):
    case = CASES[name]
    examples = examples_of(case, write)
    tree = DecisionTree.learn(examples, algorithm="c45", **options_of(case))
    assert_prints_as(tree, "\n".join(case["tree"]) + "\n")
    assert_predicts(tree, examples, case["probabilities"])


@pytest.mark.parametrize("name", VALIDATED)
def test_cross_validation_gives_wekas_confusion_matrix(write, name):
    case = CASES[name]
    check, examples = case["cross_validation"], examples_of(case, write)
    ours = cross_validate(examples, check["folds"], seed=check["seed"], **options_of(case))
    assert [list(row) for row in ours.matrix] == check["matrix"]
