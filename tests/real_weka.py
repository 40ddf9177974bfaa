"""Asks real Weka about an ARFF file, and compares a tree with its answers."""

import csv
import os
import re
import subprocess

import pytest

from leafrule import render

JAR = os.environ.get("WEKA_JAR", "")
NUMBER = r"(\d+\.\d+)(?=[/)])"


def java(*arguments):
    command = ["java", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", JAR, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def weka(learner, file, *arguments):
    return java(f"weka.classifiers.{learner}", "-t", file, *arguments)


def j48_tree(file, *flags):
    report = weka("trees.J48", file, "-no-cv", *flags)
    return re.search(r"J48 \w+ tree.*?Size of the tree : \t\d+\n", report, re.S)[0]


def j48_probabilities(file, *flags):
    """For each row of the file, the probability of each class."""
    output = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 9"
    lines = weka("trees.J48", file, "-T", file, "-classifications", output, *flags).splitlines()
    rows = [row for row in csv.reader(lines) if row and row[0].isdigit()]
    return [[float(cell.lstrip("*")) for cell in row[4:]] for row in rows]


def confusion(learner, file, *arguments):
    report = weka(learner, file, "-v", *arguments).split("=== Confusion Matrix ===")[-1]
    return tuple(tuple(map(float, row.split())) for row in re.findall(r"(?m)^([\d .]+)\|", report))


def assert_prints_as(tree, printed):
    """A count on the edge between two hundredths may be rounded either way."""
    text = render(tree, "tree")
    ours, theirs = re.split(NUMBER, text), re.split(NUMBER, printed)
    both = f"Ours:\n{text}\nWeka:\n{printed}"
    assert ours[::2] == theirs[::2], both
    counts = list(map(float, ours[1::2])), list(map(float, theirs[1::2]))
    assert counts[0] == pytest.approx(counts[1], abs=0.011), both


def assert_predicts(tree, examples, probabilities):
    ours = list(tree.predict(examples, distribution=True).distribution)
    theirs = [share for row in probabilities for share in row]
    assert ours == pytest.approx(theirs, abs=1e-6), f"Ours: {ours}\nWeka: {theirs}"
