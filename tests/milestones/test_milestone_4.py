from leafrule import read_examples
from leafrule.models.tree.model import DecisionTree
from main import DATA_FILE


def test_information_gain_forms_the_textbooks_tree():
    tree = DecisionTree.learn(read_examples(DATA_FILE))
    tested = [node.attribute.name for node in tree.nodes() if not node.is_leaf]
    assert tested == ["Patrons", "Hungry", "Type", "FriSat"]


def test_a_branch_without_examples_takes_its_parents_class():
    french = list(DecisionTree.learn(read_examples(DATA_FILE)).leaves())[1]
    assert (str(french.condition), french.rows) == ("Type = French", 0)
    assert french.label == french.parent.label == "Yes"


def test_random_trees_fit_the_examples_and_follow_the_seed(course):
    examples = read_examples(DATA_FILE)
    for seed in range(20):
        tree = DecisionTree.learn(examples, split="random", seed=seed)
        assert all(tree.classify(example) == example.label for example in examples)
    first, again, other = (course("--split", "random", "--seed", seed) for seed in (5, 5, 6))
    assert first == again != other


def test_the_demo_shows_the_tree(course):
    assert "Patrons\n =Some\n    Class=Yes\n" in course("--milestone", 4)
