import pytest

from leafrule import learn, read_examples, render
from leafrule.wording import aligned, percent

IRIS = """J48 pruned tree
------------------

petalwidth <= 0.6: Iris-setosa (50.0)
petalwidth > 0.6
|   petalwidth <= 1.7
|   |   petallength <= 4.9: Iris-versicolor (48.0/1.0)
|   |   petallength > 4.9
|   |   |   petalwidth <= 1.5: Iris-virginica (3.0)
|   |   |   petalwidth > 1.5: Iris-versicolor (3.0/1.0)
|   petalwidth > 1.7: Iris-virginica (46.0/1.0)

Number of Leaves  : \t5

Size of the tree : \t9
"""


def test_iris_prints_as_j48_prints_it(sample):
    assert render(learn(read_examples(sample("iris"))), "tree") == IRIS


def test_one_heavy_leaf_prints_in_javas_notation(read):
    tree = learn(read("a,w,y\np,12000000,n\np,0.125,m\n", weight="w"), unpruned=True)
    assert render(tree, "tree").startswith(
        f"J48 unpruned tree\n{'-' * 18}\n: n (1.200000013E7/0.13)\n"
    )


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        ("0.1234567", "0.2", "0.123457"),
        ("0.1234564", "0.2", "0.1234564"),
        ("0.1234567", "0.1234569", "0.1234567"),
    ],
)
def test_a_threshold_is_rounded_only_if_no_training_row_changes_side(read, low, high, shown):
    assert f"x <= {shown}: a" in render(learn(read(f"x,y\n{low},a\n{high},b\n"), "id3"), "tree")


def test_rules_can_be_filtered_and_empty_ones_are_summed_up(sample):
    tree = learn(read_examples(sample("restaurant")), "id3")

    def numbers(**options):
        return [line.split(".")[0] for line in render(tree, **options).splitlines()]

    assert numbers(only_class="No") == ["3", "6", "7", "8"]
    assert numbers(top=2) == ["1", "7"]
    assert numbers()[-1] == "Not shown: 1 rule with no training rows (2)"


def test_a_rule_is_one_line_that_cannot_steer_a_terminal(read):
    tree = learn(read('a,y\n"two\nlines",p\n\x1b[2J,q\n'), "id3")
    assert [line.split()[4] for line in render(tree).splitlines()] == ["two\\nlines", "\\x1b[2J"]


def test_rounding_never_claims_all_or_none():
    assert [percent(share) for share in (0, 1e-5, 0.99999, 1)] == [
        "0.0%",
        "0.1%",
        "99.9%",
        "100.0%",
    ]


def test_tables_line_up_with_wide_characters():
    assert aligned([("日本", "1"), ("abc", "22")]) == ["日本   1", "abc   22"]
