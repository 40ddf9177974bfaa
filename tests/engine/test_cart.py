import random
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, amounts, events_of, quickly, table
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leafrule import Example, ExampleSet, LeafruleError, learn, load, render, save
from leafrule_engine.criteria import Gini, Variance
from leafrule_engine.events import Scored
from leafrule_engine.pruning.weakest_links import WeakestLinks


def examples_of(columns, target):
    rows = zip(*columns.values(), strict=True)
    pairs = zip(rows, target, strict=True)
    return ExampleSet.from_examples(
        [Example(dict(zip(columns, x, strict=True)), "y", y) for x, y in pairs]
    )


@quickly(20)
@given(SEEDS, st.booleans())
def test_unpruned_trees_divide_the_rows_as_scikit_learns_do(seed, is_number):
    dice = np.random.default_rng(seed)
    X = dice.normal(size=(200, 3)).astype(np.float32).astype(float)
    X[:, 0], X[:, 2] = X[:, 0].round(1), X[:, 2] * (X[:, 2] > 0.3)
    y, weights = X.sum(axis=1) + dice.normal(size=200), dice.uniform(1, 2, 200)  # So nothing ties.
    y = y if is_number else np.array(list("abc"))[np.digitize(y, [-1, 1])]
    rows = zip(X.tolist(), y.tolist(), weights.tolist(), strict=True)
    examples = ExampleSet.from_examples(
        [Example(dict(zip("abc", x, strict=True)), "y", *r) for x, *r in rows]
    )
    depth = 4 if is_number else 3
    ours = learn(examples, "cart", unpruned=True, max_depth=depth).predict(examples).rule
    peer = (DecisionTreeRegressor if is_number else DecisionTreeClassifier)(
        max_depth=depth, random_state=0
    )
    theirs = peer.fit(X, y, weights).apply(X)
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


@quickly(40)
@given(SEEDS, st.booleans())
def test_a_group_is_the_best_of_all_groups(seed, is_number):
    dice = random.Random(seed)
    values = [dice.choice([*"abcdef", None]) for _ in range(40)]
    target = [dice.random() if is_number else dice.choice("pq") for _ in values]

    def gain(group):
        sides = (
            [y for x, y in zip(values, target, strict=True) if (x in group) == s]
            for s in (True, False)
        )
        if is_number:
            return Variance().gain([(len(y), sum(y), sum(x * x for x in y)) for y in sides])
        return Gini().gain([(y.count("p"), y.count("q")) for y in sides])

    best = max(gain(group) for size in (1, 2, 3) for group in combinations(set(values), size))
    (scored,) = events_of(
        examples_of({"x": values}, target), Scored, "cart", unpruned=True, max_depth=1
    )
    first = scored.scores[0].test.conditions()[0]
    assert (scored.scores[0].gain, gain({x for x in values if first.holds(x)})) == pytest.approx(
        (best, best)
    )


@quickly(40)
@given(SEEDS, st.sampled_from([table, amounts]), st.sampled_from([0, 0.2]))
def test_every_row_fits_exactly_one_rule_before_and_after_saving(tmp_path, seed, make, missing):
    tree = learn(make(seed, missing=missing, weighted=seed % 2), "cart", unpruned=True)
    save(tree, tmp_path / "m.json")
    copy, rules = load(tmp_path / "m.json"), tree.rules()
    assert copy.rules() == rules
    for row in make(seed, missing=0.3):
        values = {
            a.name: "new" if a.is_nominal and len(str(row)) % 3 == 0 else row[a.name]
            for a in tree.attributes
        }
        (rule,) = [r for r in rules if all(c.holds(values[c.attribute.name]) for c in r.conditions)]
        assert copy.classify(values) == getattr(rule, "mean", rule.label)


@pytest.mark.parametrize("known", [range(60), "abc" * 20])
def test_absence_alone_can_tell_the_class(known):
    tree = learn(examples_of({"x": [*known, *[None] * 20]}, "n" * 60 + "y" * 20), "cart")
    assert list(map(str, tree.rules())) == [
        "IF x is not missing THEN y = n",
        "IF x is missing THEN y = y",
    ]


def test_a_missing_value_takes_the_branch_that_suits_it_and_the_rule_says_so():
    tree = learn(
        examples_of({"x": [*range(60), *[None] * 9]}, "a" * 20 + "b" * 40 + "a" * 9), "cart"
    )
    assert list(map(str, tree.rules())) == [
        "IF (x <= 19 or missing) THEN y = a",
        "IF x > 19 THEN y = b",
    ]


def test_ordered_values_get_one_cut(read):
    rows = "".join(f"{grade},{int(grade > 'B')}\n" for grade in "CADB" * 20)
    tree = learn(read("grade,bad\n" + rows, ordered={"grade": list("ABCD")}), "cart")
    assert [rule.antecedent for rule in tree.rules()] == ["grade <= B", "grade > B"]


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (1288.31, 1288.47, "1288.4"),
        (3, 4, "3"),
        (-2.5, 9, "0"),
        (980, 1490, "1000"),
        (1.2e-7, 3.1e-7, "0.0000002"),
    ],
)
def test_a_threshold_is_the_shortest_decimal_between_two_values(low, high, text):
    tree = learn(examples_of({"x": [low, high]}, "ab"), "cart", unpruned=True)
    assert tree.rules()[0].antecedent == f"x <= {text}"


def test_a_many_valued_column_does_not_win_by_luck():
    dice = random.Random(1)
    columns = {
        "code": [f"c{dice.randrange(150)}" for _ in range(600)],
        "x": [n % 2 for n in range(600)],
    }
    tree = learn(examples_of(columns, [0.7 * x + dice.gauss(0, 1) for x in columns["x"]]))
    assert [each.name for each in tree.tested_attributes()] == ["x"]


def test_a_test_that_moves_a_rate_stays_and_shows_its_lift():
    target = ["bad" if n % (5 if n < 300 else 50) == 0 else "ok" for n in range(1500)]
    tree = learn(examples_of({"new": ["yes"] * 300 + ["no"] * 1200}, target), "cart")
    assert "(240 of 300 training rows, 80.0%; bad 20.0%, lift 3.57)" in render(tree)


@pytest.mark.compiled
def test_a_small_pure_segment_of_a_rare_class_is_kept_whole():
    dice = random.Random(2)
    x = [dice.random() for _ in range(10_000)]
    tree = learn(examples_of({"x": x}, ["ab"[each > 0.996] for each in x]), "cart")
    assert [rule.errors for rule in tree.rules()] == [0, 0]


def subtrees(node):
    """Each one's leaves and squared error."""
    yield 1, node.errors
    for parts in product(*map(list, map(subtrees, node.children()))) if node.children() else ():
        yield tuple(map(sum, zip(*parts, strict=True)))


@quickly(25)
@given(SEEDS, st.integers(1, 9))
def test_a_leaf_budget_gives_the_best_subtree_of_that_size(seed, leaves):
    examples, options = amounts(seed, rows=40), {"unpruned": True, "max_depth": 4}
    best = min(error for size, error in subtrees(learn(examples, **options).root) if size <= leaves)
    rules = learn(examples, max_leaves=leaves, **options).rules()
    assert (len(rules) <= leaves, sum(rule.errors for rule in rules)) == (True, pytest.approx(best))


@quickly(25)
@given(SEEDS, st.integers(1, 60))
def test_each_price_gives_the_subtree_of_least_cost(seed, step):
    tree = learn(amounts(seed, rows=40), unpruned=True, max_depth=4)
    price = tree.root.errors * 2 ** (-(step - 0.01) / 6)
    least = min(error + price * size for size, error in subtrees(tree.root))
    WeakestLinks(tree.tree.table).prune(step)
    assert sum(leaf.errors + price for leaf in tree.leaves()) == pytest.approx(least)


def test_the_order_of_the_rows_does_not_change_the_tree():
    dice = random.Random(3)
    rows = [
        Example({"x": x}, "y", x + dice.gauss(0, 0.3)) for x in (dice.random() for _ in range(150))
    ]
    first = render(learn(ExampleSet.from_examples(rows)))
    dice.shuffle(rows)
    assert render(learn(ExampleSet.from_examples(rows))) == first


def test_a_learner_that_needs_classes_names_both_ways_out():
    with pytest.raises(LeafruleError, match=r"--algorithm cart .* --nominal 'y'"):
        learn(amounts(1), "c45")


def test_costs_change_the_decision_and_class_weights_do_not_change_the_rows(read):
    examples = read("x,y\n" + "p,ok\n" * 80 + "p,bad\n" * 20 + "q,ok\n" * 100)
    costly = learn(examples, "cart", cost={"bad": 5})
    found = costly.predict(examples)
    assert (found.labels()[0], found.probability[0]) == ("bad", 0.2)
    for algorithm in ("c45", "cart", "compact"):
        text = render(learn(examples, algorithm, class_weight="balanced"))
        assert "y = bad  (20 of 100 training rows" in text
