"""OneR, as Weka has it: the one attribute whose values best predict the class. It counts rows."""

from itertools import groupby, pairwise
from typing import NamedTuple

from leafrule.judging.comparing.contender import Learned
from leafrule.judging.held_out import Answers, Fold
from leafrule.wording import counted
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.text import as_text
from leafrule_engine.judging.counting import OneAttributeRules
from leafrule_engine.judging.rows import gather, weigh_class
from leafrule_engine.runtime.buffers import Codes, codes, doubles, view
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
    """As in Weka, it is sure of every answer."""
    predicted = gather(one_r(fold.training).predicted, fold.rows)
    if fold.positive is None:
        return Answers(predicted, doubles(0))
    classes, ones = len(fold.training.examples.target.values), doubles(len(predicted), 1.0)
    return Answers(predicted, weigh_class(predicted, classes, fold.positive, ones)[0])


def describe_one_r(training: TrainingSet, with_lines: bool) -> Learned:
    rule = one_r(training)
    if rule.attribute < 0:
        return Learned("one attribute (none): 1 rule", 0)
    name = training.examples.attributes[rule.attribute].name
    reason = f"one attribute ({name}): {counted(rule.branches, 'rule')}"
    return Learned(reason, rule.branches, _lines(rule, training) if with_lines else ())


def _lines(rule: OneRule, training: TrainingSet) -> list[str]:
    examples = training.examples
    attribute, column = examples.attributes[rule.attribute], view(examples.columns[rule.attribute])
    pairs = set(zip((x if x == x else None for x in column), rule.predicted, strict=True))
    known = sorted(
        (x, label) for x, label in pairs if x is not None and attribute.decode(x) is not None
    )
    if attribute.is_nominal:
        cases = [(f"= {attribute.decode(code)}", label) for code, label in known]
    else:
        runs = [list(run) for _, run in groupby(known, key=lambda pair: pair[1])]
        cuts = [float(f"{(a[-1][0] + b[0][0]) / 2:.15g}") for a, b in pairwise(runs)]
        marks = [as_text(attribute.decode(cut)) for cut in cuts]
        tests = [f"< {mark}" for mark in marks] + [f">= {marks[-1]}" if marks else "is not missing"]
        cases = [(test, run[0][1]) for test, run in zip(tests, runs, strict=False)]
    cases += [("is missing", label) for _, label in pairs.difference(known)]
    target = examples.target
    return [
        f"{'ELSE ' * (place > 0)}IF {attribute.name} {test} THEN {target.name} = {target.values[label]}"
        for place, (test, label) in enumerate(cases)
    ]
