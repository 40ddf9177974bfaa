import random
from array import array

import numpy as np
import pytest
from made_up import table
from scipy import stats
from sklearn import metrics

from leafrule import cross_validate, evaluate, learn, read_examples, render
from leafrule.judging.evaluation import held_out_from
from leafrule.judging.folds import deal
from leafrule.judging.ranking import ClassRanking
from leafrule.judging.rule_records import rule_records
from leafrule_engine.columns import training
from leafrule_engine.columns.training import TrainingSet


def test_the_figures_equal_scikit_learns():
    examples = table(5, rows=300, missing=0.1, weighted=True)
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
    examples = table(seed, rows=200, missing=0.1)
    part = TrainingSet.of(examples).repeated(array("d", [row % 3 > 0 for row in range(200)]))
    alone = examples.take([row for row in range(200) if row % 3])
    assert render(learn(part)) == render(learn(alone))


def test_cross_validation_sorts_once(monkeypatch):
    calls, rank = [], training._rank
    monkeypatch.setattr(training, "_rank", lambda *args: calls.append(1) or rank(*args))
    cross_validate(table(2, rows=50))
    assert calls == [1]


@pytest.mark.parametrize("seed", range(4))
def test_the_ranking_figures_equal_scikit_learns(seed):
    examples = table(seed, rows=400, missing=0.1, weighted=seed % 2 == 0)
    model, test = learn(examples[:250]), examples[250:]
    classes = model.target.values
    found = evaluate(model, test, positive=classes[1]).ranking
    chance = model.predict(test, distribution=True).distribution[1 :: len(classes)]
    given = [each.label == classes[1] for each in test], np.minimum(chance, 1)
    theirs = (metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss)
    assert [found.auc, found.average_precision, found.brier] == pytest.approx(
        [figure(*given, sample_weight=test.weights) for figure in theirs]
    )


def test_rows_that_tie_at_the_top_tenth_count_in_proportion():
    ranking = ClassRanking("bad", (0.9, 0.5, 0.1), (4, 10, 6), (1, 10, 69))
    assert ranking.lift == pytest.approx((4 + 5 / 20 * 10) / 10 / 0.2)


def test_the_rarer_of_two_classes_is_ranked_unless_told(read):
    examples = read("a,y\n" + "p,bad\n" * 4 + "q,good\n" * 8)
    assert cross_validate(examples, 2).ranking.label == "bad"
    assert cross_validate(examples, 2, positive="good").ranking.label == "good"
    assert evaluate(learn(examples), examples[4:]).auc is None


def test_costs_price_the_errors(read):
    examples = read("a,y\n" + "p,bad\n" * 3 + "p,good\n" * 6 + "q,bad\n" + "q,good\n" * 20)
    result = evaluate(learn(examples, "cart", cost={"bad": 5}, unpruned=True), examples)
    assert (result.cost, result.cheapest_class) == (6 + 5, ("good", 20))


def priced(read, rows=103):
    dice = random.Random(1)
    cells = [(dice.random(), dice.randint(1, 3)) for _ in range(rows)]
    lines = (f"{a},{w},{1e6 + 10 * a + dice.random()}\n" for a, w in cells)
    return read("a,w,y\n" + "".join(lines), weight="w")


def test_a_numbers_figures_equal_scikit_learns_on_the_same_folds(read):
    examples = priced(read)
    fold_of, actual = np.array(deal(examples, 4)), np.array(examples.labels)
    assert np.bincount(fold_of).tolist() == [26, 26, 26, 25]
    predicted, usual = np.zeros((2, len(actual)))
    for held_out in (fold_of == fold for fold in range(4)):
        model = learn(examples.take(~held_out), max_depth=2, unpruned=True)
        predicted[held_out], usual[held_out] = (
            model.predict(examples.take(held_out)).value,
            model.mean,
        )
    ours = cross_validate(examples, 4, max_depth=2, unpruned=True)
    theirs = (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    for result, given in ((ours, predicted), (ours.baseline, usual)):
        assert [result.rmse, result.mae, result.r_squared] == pytest.approx(
            [figure(actual, given, sample_weight=examples.weights) for figure in theirs]
        )


def test_a_rules_mean_has_students_interval(read):
    test = read("a,y\n" + "".join(f"p,{y}\n" for y in (1.5, 2.5, 4.5, 8.5, 9.5, 3.5, "?")))
    model = learn(test)
    (record,) = rule_records(model, test, held_out_from(model, test))
    known = [y for y in test.labels if y == y]
    expected = stats.t.interval(0.95, 5, np.mean(known), stats.sem(known))
    assert record.mean_interval() == pytest.approx(expected, abs=0.001)
