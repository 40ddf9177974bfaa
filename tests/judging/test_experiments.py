import json
import random
import sys
from pathlib import Path

from made_up import arff, table


def test_compare_takes_mixed_tables_with_gaps(ok, write):
    data = write(arff(table(11, rows=150, gaps=0.1, noise=0.05, names=list("abcd"))), "t.arff")
    zero, *others = json.loads(ok("compare", data, "--folds", 3, "--json"))["learners"]
    assert [each["learner"] for each in others] == [
        "OneR",
        "naive Bayes",
        "3-NN",
        "ID3",
        "C4.5",
        "compact",
    ]
    assert all(each["rows"] == 150 and each["accuracy"] > zero["accuracy"] for each in others)


def test_without_scikit_learn_the_other_learners_still_run(ok, sample, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    text = ok("compare", sample("tennis"), "--folds", 2)
    assert "OneR" in text
    assert 'pip install ".[sklearn]"' in text


def test_the_curve_shows_overfitting_and_trades_variance_for_bias(ok, write):
    dice = random.Random(1)
    points = [(dice.random(), dice.random(), dice.random() < 0.25) for _ in range(300)]
    data = write("a,b,y\n" + "".join(f"{a},{b},{(a > 0.3) != noise}\n" for a, b, noise in points))
    options = ("--algorithm", "id3", "--values", 1, 40, 200, "--folds", 3, "--rounds", 8)
    curve = json.loads(ok("curve", data, *options, "--json", "--output", "c.png"))
    full, middle, stump = curve["points"]
    assert full["training_error"] < 0.05 < 0.3 < full["validated_error"]
    assert full["variance"] > middle["variance"]
    assert (stump["bias"] > middle["bias"], stump["leaves"], curve["best"]) == (True, 1, 40)
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")


def test_the_curve_sweeps_depth_too(ok, sample):
    curve = json.loads(
        ok("curve", sample("tennis"), "--sweep", "max-depth", "--algorithm", "id3", "--json")
    )
    assert [(point["setting"], point["leaves"]) for point in curve["points"]] == [(1, 3), (2, 5)]
