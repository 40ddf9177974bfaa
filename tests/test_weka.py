"""Real Weka as the judge, on generated tables."""

import csv
import os
import re
import shutil
import subprocess

import pytest
from made_up import arff, table

from leafrule import DecisionTree, cross_validate, read_examples, render
from leafrule.classroom.one_r import one_r
from leafrule.evaluation import cross_validate_with
from leafrule.folds import deal
from leafrule_engine.training import TrainingSet

JAR = os.environ.get("WEKA_JAR", "")
pytestmark = [
    pytest.mark.peer,
    pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed"),
    pytest.mark.skipif(not os.path.isfile(JAR), reason="WEKA_JAR does not name weka.jar"),
]
OPTIONS = [
    ([], {}),
    (["-U"], {"unpruned": True}),
    (["-C", "0.1"], {"confidence": 0.1}),
    (["-M", "1", "-C", "0.45"], {"min_leaf": 1, "confidence": 0.45}),
    (["-M", "7"], {"min_leaf": 7}),
]
NUMBER = r"(\d+\.\d+)(?=[/)])"


def weka(learner, *arguments):
    opens = ["--add-opens", "java.base/java.lang=ALL-UNNAMED"]
    command = [
        "java",
        *opens,
        "-cp",
        JAR,
        f"weka.classifiers.{learner}",
        "-t",
        "t.arff",
        *arguments,
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def written(write, seed, **options):
    return read_examples(write(arff(table(seed, rows=150 + seed * 37 % 600, **options)), "t.arff"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEKA_TABLES", 20))))
def test_trees_and_probabilities_equal_j48s(write, seed):
    examples = written(
        write, seed, gaps=(0, 0.05, 0.3)[seed % 3], weighted=seed % 4 == 0, noise=0.35
    )
    flags, options = OPTIONS[seed % len(OPTIONS)]
    tree = DecisionTree.learn(examples, algorithm="c45", **options)
    printed = re.search(
        r"J48 \w+ tree.*?Size of the tree : \t\d+\n", weka("trees.J48", "-no-cv", *flags), re.S
    )
    ours, theirs = re.split(NUMBER, render(tree, "tree")), re.split(NUMBER, printed[0])
    assert ours[::2] == theirs[::2]
    assert list(map(float, ours[1::2])) == pytest.approx(list(map(float, theirs[1::2])), abs=0.011)

    output = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 9"
    lines = weka("trees.J48", "-T", "t.arff", "-classifications", output, *flags).splitlines()
    rows = [row for row in csv.reader(lines) if row and row[0].isdigit()]
    shares = [float(cell.lstrip("*")) for row in rows for cell in row[4:]]
    assert list(tree.predict(examples, distribution=True).distribution) == pytest.approx(
        shares, abs=1e-6
    )


def confusion(learner, *arguments):
    report = weka(learner, "-v", *arguments).split("=== Confusion Matrix ===")[-1]
    return tuple(tuple(map(float, row.split())) for row in re.findall(r"(?m)^([\d .]+)\|", report))


@pytest.mark.parametrize("seed", range(6))
def test_cross_validation_gives_wekas_confusion_matrix(write, seed):
    examples, folds = written(write, seed, gaps=0.05 * (seed % 2)), (10, 5, 3)[seed % 3]
    flags = ("-x", str(folds), "-s", str(seed + 1))
    assert cross_validate(examples, folds, seed=seed + 1).matrix == confusion("trees.J48", *flags)
    dealt, training = deal(examples, folds, seed + 1), TrainingSet.of(examples)
    ours = cross_validate_with(lambda part: one_r(part).predicted, training, dealt, folds)
    assert ours.matrix == confusion("rules.OneR", *flags)
