"""Milestone 4: the algorithm forms the tree."""

import pytest

from decision_tree_class import DecisionTree, Entropy, Node, RandomSplitter
from example_class import ExampleArray


def attributes_tested(tree):
    branches = (node.children() for node in tree.nodes())
    return [children[0].condition.attribute.name for children in branches if children]


def test_patrons_gains_most_at_the_root_and_type_nothing(restaurant):
    gain = Node(restaurant, list(restaurant)).candidates(Entropy()).gain
    assert Entropy().impurity([6, 6]) == 1
    assert (gain["Patrons"], gain["Type"]) == pytest.approx((0.5409, 0), abs=5e-5)
    assert max(gain, key=gain.get) == "Patrons"


def test_information_gain_forms_the_textbooks_tree(restaurant):
    tested = attributes_tested(DecisionTree.learn(restaurant))
    assert tested == ["Patrons", "Hungry", "Type", "FriSat"]


def test_a_branch_without_examples_takes_its_parents_class(restaurant):
    (french,) = (node for node in DecisionTree.learn(restaurant).nodes() if not node.examples)
    assert french.condition.as_pair() == "<Type == French>"
    assert french.label == french.parent.label == "Yes"


def test_with_no_attribute_left_a_leaf_takes_the_commonest_class(data_file):
    examples = ExampleArray.read(data_file("sky,go\nblue,yes\ngrey,yes\ngrey,no\ngrey,no\n"))
    assert [leaf.label for leaf in DecisionTree.learn(examples).root.children()] == ["yes", "no"]


def test_exclusive_or_is_learned_though_neither_attribute_gains_alone(data_file):
    examples = ExampleArray.read(data_file("a,b,c\n0,0,no\n0,1,yes\n1,0,yes\n1,1,no\n"))
    assert attributes_tested(DecisionTree.learn(examples)) == ["a", "b", "b"]


def test_random_trees_fit_the_examples(restaurant):
    for seed in range(20):
        rules = list(DecisionTree.learn(restaurant, RandomSplitter(seed)).leaf_rules())
        for example in restaurant:
            assert [example.label] == [
                rule.label
                for rule in rules
                if all(example[step.attribute.name] == step.value for step in rule.conditions)
            ]


def test_the_seed_decides_a_random_tree(printed):
    first, again, other = (printed("--split", "random", "--seed", seed) for seed in (5, 5, 6))
    assert first == again != other


def test_the_demo_shows_the_tree(printed):
    assert "Patrons\n =Some\n    Class=Yes\n" in printed("--milestone", 4)
