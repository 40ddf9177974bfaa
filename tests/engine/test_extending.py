"""A user's criterion, splitter and pruner are obeyed, and no slip in them harms the engine."""

from array import array

import pytest
from attrs import evolve
from attrs.exceptions import FrozenInstanceError
from made_up import amounts, table

from leafrule import (
    Criterion,
    DecisionTree,
    Example,
    ExampleSet,
    LeafruleError,
    Pruner,
    Splitter,
    learn,
)
from leafrule_engine.criteria import Entropy, Variance


def splitter_of(choose):
    return type("Own", (Splitter,), {"choose": lambda _, candidates: choose(candidates)})()


def criterion_of(impurity):
    return type("Own", (Criterion,), {"impurity": lambda _, counts: impurity(counts)})()


def pruner_of(prune):
    return type("Own", (Pruner,), {"prune": lambda _, tree: prune(tree)})()


@pytest.mark.parametrize("rows", [20, 300])
def test_a_criterions_gain_places_the_threshold(rows):
    class Lopsided(Entropy):
        def gain(self, table):
            return 1 / (1 + abs(sum(table[0]) - 3))

    made = [Example({"x": x + 0.5}, "y", "ab"[x >= rows // 2]) for x in range(rows)]
    tree = DecisionTree.learn(ExampleSet.from_examples(made), criterion=Lopsided(), max_depth=1)
    assert str(tree.rules()[0].conditions[0]) == "x <= 2.5"


def test_a_criterion_for_a_number_sees_its_sums():
    seen = []

    class Watching(Variance):
        def impurity(self, counts):
            seen.append(tuple(counts))
            return super().impurity(counts)

    made = [Example({"x": x}, "y", y) for x, y in enumerate([1.5, 2.5, 4.0])]
    learn(ExampleSet.from_examples(made), criterion=Watching(), unpruned=True)
    assert seen[0] == pytest.approx((3, 8, 1.5**2 + 2.5**2 + 16))
    with pytest.raises(LeafruleError, match="needs Variance"):
        learn(amounts(1), criterion=Entropy())


@pytest.mark.parametrize("answer", [None, float("nan"), "1", [1]])
def test_a_criterion_must_give_a_number(answer):
    with pytest.raises((LeafruleError, TypeError)):
        learn(table(3, rows=80), criterion=criterion_of(lambda _: answer))


def test_a_criterions_own_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        learn(table(3, rows=80), criterion=criterion_of(lambda _: 1 / 0))


@pytest.mark.parametrize("answer", [-2, 0, 10**30, "absent", ["x0"], 1.5])
def test_a_splitter_must_choose_a_candidate(answer):
    with pytest.raises(LeafruleError, match="must choose NO_TEST or a candidate"):
        learn(table(3, rows=80), split=splitter_of(lambda _: answer))


def test_a_splitter_cannot_choose_an_attribute_that_is_used_up(read):
    with pytest.raises(LeafruleError, match="must choose"):
        learn(read("a,b,y\np,r,no\np,s,yes\nq,r,no\n"), "id3", split=splitter_of(lambda _: "a"))


def test_a_splitter_cannot_resize_a_column_under_the_engine():
    examples = table(3, rows=80)
    with pytest.raises(BufferError):
        learn(examples, split=splitter_of(lambda _: examples.columns[0].pop()))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_a_pruner_replaces_the_algorithms_own(algorithm):
    def keep_one_test(tree):
        for node in tree.bottom_up():
            if node.depth:
                tree.make_leaf(node)

    tree = learn(table(5, rows=200), algorithm, pruner=pruner_of(keep_one_test))
    assert {leaf.depth for leaf in tree.leaves()} == {1}


@pytest.mark.parametrize("slip", [lambda tree: tree, lambda tree: tree.make_leaf(-7)])
def test_a_pruners_slip_is_named(slip):
    with pytest.raises(LeafruleError, match=r"in place|takes a node"):
        learn(table(5, rows=60), pruner=pruner_of(slip))


def test_labels_and_codes_that_do_not_fit_are_refused():
    examples = ExampleSet.from_examples([Example({"x": x}, "y", x) for x in "abab"])
    with pytest.raises(FrozenInstanceError):
        examples.labels = array("q", [0, 1, 0, 1])
    with pytest.raises(LeafruleError):
        learn(evolve(examples, labels=array("q", [0, 1, 0, 1])))
    with pytest.raises(LeafruleError, match="row 3 has the code 2"):
        learn(evolve(examples, labels=array("H", [0, 1, 2, 1])))
    with pytest.raises(LeafruleError, match="'x' has a code"):
        learn(evolve(examples, columns=(array("H", [0, 1, 7, 1]),)))
    with pytest.raises(LeafruleError, match="row 2 has the weight"):
        learn(evolve(examples, weights=array("d", [1, -1, 1, 1])))


def test_class_weights_name_classes_by_their_text(read):
    examples = read("x,y\na,0\na,0\na,1\n")
    assert learn(examples, class_weight={1: 5}).rules()[0].label == "1"
    with pytest.raises(LeafruleError, match="names 'typo'"):
        learn(examples, class_weight={"typo": 5})
