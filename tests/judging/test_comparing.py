import json
import random
import sys

import numpy as np
import pytest
from made_up import arff, table
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from leafrule.judging.comparing import naive_bayes, sampling
from leafrule.learners import LEARNERS
from leafrule_engine.columns.training import TrainingSet


def by_name(text):
    found = json.loads(text)
    return found, {each["learner"]: each for each in found["learners"]}


def stepped(rows, answer):
    dice = random.Random(1)
    cells = [(dice.randrange(100), dice.choice("pq")) for _ in range(rows)]
    return "a,b,y\n" + "".join(f"{a},{b},{answer(a, b, dice)}\n" for a, b in cells)


def test_compare_takes_mixed_tables_with_missing_values(ok, write):
    data = write(arff(table(11, rows=150, missing=0.1, noise=0.05, names=list("abcd"))), "t.arff")
    found, learners = by_name(ok("compare", data, "--folds", 3, "--json"))
    others = {"ZeroR", "OneR", "naive Bayes", "3-NN", "random forest", "boosting"}
    assert {*learners, *found["left_out"]} == others | {each.title for each in LEARNERS.values()}
    assert others <= set(learners)
    zero = learners.pop("ZeroR")
    assert all(x["rows"] == 150 and x["accuracy"] > zero["accuracy"] for x in learners.values())


def test_a_number_is_compared_by_r_squared_and_the_rest_say_why_not(ok, write):
    data = write(stepped(200, lambda a, b, dice: 9 * (a > 50) + 4 * (b == "p") + dice.random()))
    found, learners = by_name(ok("compare", data, "--folds", 2, "--json"))
    assert learners["ZeroR"]["r_squared"] <= 0 < 0.9 < learners["CART"]["r_squared"]
    assert found["left_out"]["C4.5"] == "needs classes"
    assert found["recommended"]["measure"] == "R squared"
    assert found["recommended"]["algorithm"] in LEARNERS


def test_the_shortest_model_near_the_best_is_recommended(ok, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    data = write(stepped(400, lambda a, b, dice: "xyz"[a // 34 if dice.random() < 0.9 else 0]))
    found, learners = by_name(ok("compare", data, "--folds", 3, "--json"))
    advice = found["recommended"]
    least = max(each["accuracy"] for each in learners.values()) - advice["standard_error"]
    near = [each["conditions"] for each in learners.values() if each["accuracy"] >= least]
    assert learners[advice["learner"]]["conditions"] == min(near) < learners["ID3"]["conditions"]
    best = learners[advice["best"]]["accuracy"]
    assert advice["standard_error"] == pytest.approx((best * (1 - best) / 400) ** 0.5)


def test_without_scikit_learn_the_other_learners_still_run(ok, sample, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    text = ok("compare", sample("tennis"), "--folds", 2)
    assert "OneR" in text
    assert 'pip install ".[sklearn]"' in text


def test_models_are_printed_with_one_r_and_naive_bayes(ok, sample):
    text = ok("compare", sample("iris"), "--folds", 2, "--models")
    assert "IF petalwidth < 0.8 THEN class = Iris-setosa\nELSE IF petalwidth < 1.75 THEN" in text
    assert ["sepallength,", "mean", "5.006", "5.936", "6.588"] in map(str.split, text.splitlines())
    assert ok("learn", "iris.csv") in text


def test_a_sample_is_stated_and_can_be_declined(ok, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.setattr(sampling, "_BUDGET", 1)
    data = write(stepped(300, lambda a, *_: a > 50))
    found, learners = by_name(ok("compare", data, "--json"))
    assert found["method"].startswith("3-fold")
    assert ("200 of 300 rows" in found["method"], learners["C4.5"]["rows"]) == (True, 200)
    assert (
        by_name(ok("compare", data, "--json", "--all-rows", "--folds", 2))[1]["C4.5"]["rows"] == 300
    )


def test_a_learner_that_fails_is_a_line_but_a_bad_option_is_refused(
    ok, refused, sample, monkeypatch
):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    text = ok("compare", sample("iris"), "--folds", 2, "--unpruned", "--confidence", 0.1)
    assert "left out: confidence applies only" in text
    assert "min-leaf must be" in refused("compare", "iris.csv", "--min-leaf", -1)
    weighted = ("--target", "sepallength", "--class-weight", "balanced")
    assert "--class-weight needs classes" in refused("compare", "iris.csv", *weighted)


@pytest.mark.parametrize("is_nominal", [True, False])
def test_naive_bayes_agrees_with_scikit_learns(read, is_nominal):
    dice = np.random.default_rng(1)
    y = np.arange(300) % 3
    x = (
        dice.integers(3, size=(300, 2)) + y[:, None] % 2
        if is_nominal
        else dice.normal(y, 1, (2, 300)).T
    )
    mark = "v" * is_nominal
    rows = (f"{mark}{a},{mark}{b},c{label}\n" for (a, b), label in zip(x, y, strict=True))
    ours = naive_bayes.probabilities(
        TrainingSet.of(read("a,b,y\n" + "".join(rows))), np.arange(300)
    )
    theirs = (CategoricalNB() if is_nominal else GaussianNB()).fit(x, y).predict_proba(x)
    assert ours == pytest.approx(theirs, abs=1e-4)
