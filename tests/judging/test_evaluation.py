from array import array

import pytest
from made_up import table
from sklearn import metrics

from leafrule import cross_validate, evaluate, learn, read_examples, render
from leafrule.judging.evaluation import held_out_from
from leafrule.judging.folds import deal
from leafrule.judging.rule_records import rule_records
from leafrule_engine.columns import training
from leafrule_engine.columns.training import TrainingSet


def test_the_figures_equal_scikit_learns():
    examples = table(5, rows=300, gaps=0.1, weighted=True)
    model, test = learn(examples[:200]), examples[200:]
    result = evaluate(model, test)
    pair = [example.label for example in test], model.predict(test).labels()
    shared = {"sample_weight": test.weights, "labels": list(result.classes)}
    assert result.matrix == tuple(map(tuple, metrics.confusion_matrix(*pair, **shared)))
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(*pair, **shared))
    assert result.recall == pytest.approx(metrics.recall_score(*pair, average=None, **shared))
    precision = metrics.precision_score(*pair, average=None, zero_division=0, **shared)
    assert [each or 0 for each in result.precision] == pytest.approx(precision)


def test_the_baseline_is_the_training_majority_and_new_classes_count_as_wrong(read):
    model = learn(read("a,y\np,no\nq,yes\nq,yes\n"), "id3")
    test = read("a,y\np,no\np,no\nq,yes\nq,maybe\np,?\n")
    result = evaluate(model, test)
    assert (result.classes, result.total, result.correct, result.baseline) == (
        ("no", "yes", "maybe"),
        4,
        3,
        1,
    )
    records = rule_records(model, test, held_out_from(model, test))
    assert [record.counts for record in records] == [(2, 0, 0), (0, 1, 1)]


def test_folds_are_stratified(sample):
    examples = read_examples(sample("iris"))
    pairs = list(zip(deal(examples, 10), examples.labels, strict=True))
    assert {pairs.count(pair) for pair in pairs} == {5}


@pytest.mark.parametrize("seed", range(6))
def test_a_fold_learns_as_if_the_other_rows_were_not_there(seed):
    examples = table(seed, rows=200, gaps=0.1)
    part = TrainingSet.of(examples).repeated(array("d", [row % 3 > 0 for row in range(200)]))
    alone = examples.take([row for row in range(200) if row % 3])
    assert render(learn(part)) == render(learn(alone))


def test_cross_validation_sorts_once(monkeypatch):
    calls, rank = [], training._rank
    monkeypatch.setattr(training, "_rank", lambda *args: calls.append(1) or rank(*args))
    cross_validate(table(2, rows=50))
    assert calls == [1]
