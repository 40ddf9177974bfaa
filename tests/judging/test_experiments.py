import json
import sys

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
