import pytest
from hypothesis import given
from made_up import SEEDS, quickly, table

from leafrule import DecisionTree
from leafrule_engine.growing.growth import Growth
from leafrule_engine.pruning import Verdict, estimated_errors
from leafrule_engine.settings import Settings
from leafrule_engine.training import TrainingSet

C45 = Settings(algorithm="c45")


@pytest.mark.parametrize(("rows", "rate"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_error_free_leaves_get_the_binomial_limit(rows, rate):
    assert estimated_errors(rows, 0, 0.25, 0.6745) / rows == pytest.approx(rate, abs=5e-4)


def decisions_of(examples):
    decisions = []
    DecisionTree.grow(Growth(examples, C45), decisions.append)
    return [(each.verdict, each.as_leaf, each.as_subtree, each.as_branch) for each in decisions]


def test_sending_only_the_other_rows_equals_sending_all(monkeypatch):
    tables = [table(seed, rows=300, noise=0.5) for seed in range(12)]
    quick = list(map(decisions_of, tables))
    monkeypatch.setattr(TrainingSet, "has_gaps", lambda *_: True)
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
