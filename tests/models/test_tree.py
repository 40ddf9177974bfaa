import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, staircase, table

from leafrule import DecisionTree, Example, ExampleSet, LeafruleError, load, render, save
from leafrule_engine.growing import assembly
from leafrule_engine.splitters import NO_TEST, Splitter


@quickly(60)
@given(SEEDS, st.sampled_from(["id3", "c45", "cart"]), st.sampled_from([None, "random"]))
def test_each_row_matches_one_rule_whose_class_is_the_prediction(seed, algorithm, split):
    examples = table(seed)
    tree = DecisionTree.learn(examples, algorithm=algorithm, split=split)
    rules, predictions = tree.rules(), tree.predict(examples)
    for example, label, number in zip(
        examples, predictions.labels(), predictions.rule, strict=True
    ):
        (rule,) = [
            r for r in rules if all(c.holds(example[c.attribute.name]) for c in r.conditions)
        ]
        assert (rule.label, rule.number) == (label, number)
        assert tree.classify(example) == label


@quickly(60)
@given(SEEDS, st.sampled_from(["id3", "c45"]))
def test_missing_values_lose_no_weight(seed, algorithm):
    examples = table(seed, missing=0.25, weighted=True)
    tree = DecisionTree.learn(examples, algorithm=algorithm)
    assert sum(rule.rows for rule in tree.rules()) == pytest.approx(
        sum(examples.weights or [len(examples)])
    )
    shares = tree.predict(examples, distribution=True).distribution
    assert sum(shares) == pytest.approx(len(examples))


@pytest.mark.compiled
def test_a_tree_3000_levels_deep_builds_prints_saves_and_pickles(folder):
    examples, limit = staircase(3000), sys.getrecursionlimit()
    tree = DecisionTree.learn(examples)
    save(tree, "deep.json")
    for copy in (load("deep.json"), pickle.loads(pickle.dumps(tree))):
        assert copy.predict(examples).label == examples.labels
    assert max(leaf.depth for leaf in tree.leaves()) == 3000
    assert render(tree).count("\n") == render(tree, "leaves").count("\n") == 3001
    assert sys.getrecursionlimit() == limit


def test_trees_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(assembly, "MAX_TREE_BYTES", -78_000)
    with pytest.raises(LeafruleError, match="passed the limit of"):
        DecisionTree.learn(table(4, rows=400, noise=1))


@pytest.mark.compiled
def test_a_tree_past_the_greatest_depth_is_refused():
    with pytest.raises(LeafruleError, match="over 10,000 levels deep"):
        DecisionTree.learn(staircase(10_005))
    assert DecisionTree.learn(staircase(10_005), max_depth=20).rule_count == 21


def test_a_splitter_of_ones_own_decides_the_tests():
    class Last(Splitter):
        def choose(self, candidates):
            return max(candidates.attributes(), default=NO_TEST)

    rows = [Example({"a": a, "b": b}, "y", a) for a in "pq" for b in "rs"]
    tree = DecisionTree.learn(ExampleSet.from_examples(rows), split=Last())
    assert str(tree.rules()[0]) == "IF b = r AND a = p THEN y = p"


def test_repeated_bounds_are_merged():
    assert str(DecisionTree.learn(staircase(4)).rules()[2]) == "IF x > 1 AND x <= 2 THEN y = a"


def test_id3_does_not_chase_fragments(read):
    examples = read("a,b,y\np,r,no\np,s,no\nq,r,yes\nq,s,yes\n?,s,yes\n")
    assert [rule.errors for rule in DecisionTree.learn(examples).rules()] == [0.5, 0]


def test_classify_blends_an_absent_value_but_refuses_a_misspelt_name(read):
    tree = DecisionTree.learn(read("colour,y\nred,a\nblue,b\nblue,b\n"))
    assert [tree.classify(row) for row in ({}, {"colour": "pink"}, {"COLOUR": "red"})] == [
        "b",
        "b",
        "a",
    ]
    with pytest.raises(LeafruleError, match="the row has 'color'"):
        tree.classify({"color": "red"})


def test_predict_matches_columns_by_name_and_values_by_text(read):
    tree = DecisionTree.learn(read("a,b,y\np,r,no\nq,r,yes\n"))
    assert tree.predict(read("b,a,y\nr,q,no\nr,p,no\n")).labels() == ["yes", "no"]


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "chaid"},
        {"split": "best"},
        {"min_leaf": -1},
        {"min_leaf": float("nan")},
        {"max_depth": 1.5},
        {"algorithm": "c45", "confidence": 1},
        {"algorithm": "c45", "confidence": 0.1, "unpruned": True},
        {"class_weight": "even"},
        {"n_jobs": 0},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(LeafruleError):
        DecisionTree.learn(table(1), **options)
