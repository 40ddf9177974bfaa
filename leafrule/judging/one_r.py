"""OneR, as Weka has it: the one attribute whose values best predict the class. It counts rows."""

from typing import NamedTuple

from leafrule.judging.held_out import Answers, Fold
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.judging.counting import OneAttributeRules
from leafrule_engine.judging.rows import gather
from leafrule_engine.runtime.buffers import Codes, codes, doubles
from leafrule_engine.tree.statistics import best_class


class OneRule(NamedTuple):
    right: float  # Training rows.
    attribute: int
    branches: int
    predicted: Codes  # For every row.


def one_r(training: TrainingSet) -> OneRule:
    examples, sample = training.examples, training.sample()
    classes = len(sample.counts)
    rules = OneAttributeRules(examples.labels, sample.weights, classes)
    best = OneRule(-1.0, -1, 1, codes(len(examples), best_class(sample.counts)))
    for number, attribute in enumerate(examples.attributes):
        column = examples.columns[number]
        if attribute.is_nominal:
            branches, predicted = rules.by_value(column, len(attribute.values))
        else:
            order, known = training.rankings[number].order(), training.rankings[number].known
            branches, predicted = rules.by_range(column, order, known)
        if branches and (right := rules.count_right(predicted)) > best.right:
            best = OneRule(right, number, branches, predicted)
    return best


def one_r_answers(fold: Fold) -> Answers:
    return Answers(gather(one_r(fold.training).predicted, fold.rows), doubles(0))
