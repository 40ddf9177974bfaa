"""The course program is the engine's oracle, and its recursion builds the library's trees."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, amounts, quickly, records, table

import decision_tree_class as course
from example_class import Attribute, Example, ExampleArray
from leafrule import DecisionTree, ExampleSet, render
from leafrule_engine.criteria import Entropy, Gini, Pairwise, Variance
from leafrule_engine.splitters import SPLITTERS


def as_array(examples):
    attributes = tuple(Attribute(each.name, each.values) for each in examples.attributes)
    return ExampleArray(attributes, Attribute("class", examples.target.values), tuple(examples))


def in_words(seed, weighted):
    rows = records(seed, weighted=weighted)
    words = ({name: f"v{x}"[:3] for name, x in row.values.items()} for row in rows)
    made = [Example(x, "class", row.label, row.weight) for x, row in zip(words, rows, strict=True)]
    return ExampleSet.from_examples(made)


@quickly(100)
@given(SEEDS, st.sampled_from(["gain", "gini", "pairwise", "random"]), st.booleans())
def test_the_engine_gives_the_course_programs_tree(seed, split, weighted):
    examples = in_words(seed, weighted)
    theirs = course.DecisionTree.learn(as_array(examples), SPLITTERS[split](seed))
    ours = DecisionTree.learn(examples, split=split, seed=seed)
    assert [x.as_leaf() for x in ours.leaf_rules()] == [x.as_leaf() for x in theirs.leaf_rules()]


def with_cuts_as_columns(examples):
    """Each cut of a number becomes an attribute of two values, which the course program can test."""
    rows, tests = list(examples), {}
    for each in examples.attributes:
        tests[each.name] = (lambda row, name=each.name: row[name]) if each.is_nominal else None
        for low, _ in () if each.is_nominal else pairwise(sorted({row[each.name] for row in rows})):
            tests[f"{each.name} {low}"] = lambda row, x=each.name, low=low: str(row[x] > low)
    tests = {name: test for name, test in tests.items() if test}
    made = [
        Example({n: t(row) for n, t in tests.items()}, "class", row.label, row.weight)
        for row in rows
    ]
    return ExampleSet.from_examples(made)


@quickly(25)
@given(SEEDS, st.booleans())
def test_thresholds_divide_the_rows_as_the_course_programs_best_cuts_do(seed, weighted):
    examples = table(seed, rows=seed % 25 + 2, weighted=weighted)
    theirs = course.DecisionTree.learn(as_array(with_cuts_as_columns(examples)))
    leaves = [node for node in theirs.nodes() if not node.children()]
    expected = sorted((sum(row.weight for row in leaf.examples), leaf.label) for leaf in leaves)
    assert sorted((x.rows, x.label) for x in DecisionTree.learn(examples).rules()) == expected


@quickly(50)
@given(
    SEEDS,
    st.sampled_from([Entropy, Gini, Pairwise, Variance]),
    st.sampled_from(["id3", "c45", "cart"]),
)
def test_a_criterions_running_form_gives_the_tree_that_its_textbook_form_does(
    seed, kind, algorithm
):
    make, algorithm = (amounts, "cart") if kind is Variance else (table, algorithm)
    examples = make(seed, rows=seed % 170 + 5, missing=0.1 * (seed % 2), weighted=seed % 3 == 0)
    as_written = type("AsWritten", (kind,), {})
    options = {"algorithm": algorithm, "unpruned": True, "max_depth": 4}
    trees = (
        DecisionTree.learn(examples, criterion=each(), **options) for each in (kind, as_written)
    )
    assert render(next(trees)) == render(next(trees))


def test_the_librarys_trees_are_built_by_the_courses_recursion(monkeypatch):
    monkeypatch.setattr(course.DecisionTree, "_build", lambda *_: None)
    assert DecisionTree.learn(table(3, rows=80), algorithm="c45").rule_count == 1


def test_the_librarys_leaves_are_read_off_by_the_courses_traversal(monkeypatch):
    monkeypatch.setattr(course.Node, "path_to_root", lambda _: [])
    assert "IF TRUE" in render(DecisionTree.learn(table(3, rows=80)), "leaves")
