"""Real Weka as the judge, on generated tables."""

import os
import shutil

import pytest
from made_up import arff, table
from real_weka import JAR, assert_predicts, assert_prints_as, confusion, j48_probabilities, j48_tree

from leafrule import DecisionTree, cross_validate, read_examples
from leafrule.judging.comparing.one_r import one_r_answers
from leafrule.judging.evaluation import validated
from leafrule.judging.folds import Folds
from leafrule.judging.held_out import HeldOut, hold_out
from leafrule_engine.columns.training import TrainingSet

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


def written(write, seed, **options):
    return read_examples(write(arff(table(seed, rows=150 + seed * 37 % 600, **options)), "t.arff"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEKA_TABLES", 20))))
def test_trees_and_probabilities_equal_j48s(write, seed):
    examples = written(
        write, seed, missing=(0, 0.05, 0.3)[seed % 3], weighted=seed % 4 == 0, noise=0.35
    )
    flags, options = OPTIONS[seed % len(OPTIONS)]
    tree = DecisionTree.learn(examples, algorithm="c45", **options)
    assert_prints_as(tree, j48_tree("t.arff", *flags))
    assert_predicts(tree, examples, j48_probabilities("t.arff", *flags))


@pytest.mark.parametrize("seed", range(6))
def test_cross_validation_gives_wekas_confusion_matrix(write, seed):
    examples, folds = written(write, seed, missing=0.05 * (seed % 2)), (10, 5, 3)[seed % 3]
    flags = ("-x", str(folds), "-s", str(seed + 1))
    assert cross_validate(examples, folds, seed=seed + 1).matrix == confusion(
        "trees.J48", "t.arff", *flags
    )
    dealt, training = Folds.dealt(examples, folds, seed + 1), TrainingSet.of(examples)
    ours = HeldOut.pooled(hold_out(one_r_answers, training, dealt)).for_classes()
    assert ours.matrix == confusion("rules.OneR", "t.arff", *flags)


@pytest.mark.parametrize("percentage", [66, 75, 85])
def test_a_holdout_is_wekas_percentage_split(write, percentage):
    examples = written(write, percentage)
    held_out = Folds.holdout(examples, (100 - percentage) / 100, seed=3)
    ours = validated(TrainingSet.of(examples), held_out, None, {}).for_classes()
    flags = ("-split-percentage", str(percentage), "-s", "3")
    assert ours.matrix == confusion("trees.J48", "t.arff", *flags)
