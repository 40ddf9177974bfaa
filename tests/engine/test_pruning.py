import pytest
from hypothesis import given
from made_up import SEEDS, events_of, quickly, table

from leafrule import DecisionTree, Example, ExampleSet
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.events import Pruned, Verdict


def test_error_free_leaves_get_the_binomial_limit():
    rows = [Example({"x": x}, "y", y) for x, y, n in ("aa6", "bb9") for _ in range(int(n))]
    (decision,) = events_of(ExampleSet.from_examples(rows), Pruned, "c45")
    assert decision.as_subtree == pytest.approx(6 * 0.206 + 9 * 0.143, abs=5e-3)


def decisions_of(examples):
    decisions = events_of(examples, Pruned, "c45")
    return [(each.verdict, each.as_leaf, each.as_subtree, each.as_branch) for each in decisions]


def test_sending_only_the_other_rows_equals_sending_all(monkeypatch):
    tables = [table(seed, rows=300, noise=0.5) for seed in range(12)]
    quick = list(map(decisions_of, tables))
    monkeypatch.setattr(TrainingSet, "has_missing", lambda *_: True)
    for examples, decisions in zip(tables, quick, strict=True):
        assert decisions_of(examples) == [pytest.approx(each) for each in decisions]
    assert {verdict for each in quick for verdict, *_ in each} == set(Verdict)


@quickly(25)
@given(SEEDS)
def test_after_raising_each_leaf_counts_the_rows_that_reach_it(seed):
    examples = table(seed, rows=200, noise=0.5)
    tree = DecisionTree.learn(examples, algorithm="c45")
    reached = list(tree.predict(examples).rule)
    assert all(rule.rows == reached.count(rule.number) for rule in tree.rules())
