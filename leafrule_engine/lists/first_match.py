"""Sends rows down an ordered list of rules."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from leafrule_engine.conditions import Above, AtMost, Bound, Condition, Equals, OneOf
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.prediction import Answers, Predictions, answer_in_batches
from leafrule_engine.routing import Columns
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints
from leafrule_engine.runtime.switch import Kernel, helper

AT_MOST, ABOVE, AMONG, LACKING = range(4)


class FlatRules(NamedTuple):
    size: int
    first_condition: Ints  # By rule, and one more.
    attribute: Ints  # By condition, as are the next three.
    kind: Ints
    threshold: Doubles
    first_code: Ints  # And one more.
    codes: Codes  # The nominal values that pass.

    def tested(self) -> list[int]:
        return sorted(set(self.attribute))


def flatten(rules: Sequence[Sequence[Condition]], attributes: Sequence[Attribute]) -> FlatRules:
    places = {attribute.name: place for place, attribute in enumerate(attributes)}
    conditions = [condition for rule in rules for condition in rule]
    kinds: dict[type, int] = {AtMost: AT_MOST, Above: ABOVE}
    passing = list(map(_passing_codes, conditions))
    return FlatRules(
        len(rules),
        array("i", accumulate(map(len, rules), initial=0)),
        array("i", [places[each.attribute.name] for each in conditions]),
        array(
            "i",
            [
                AMONG if each.attribute.is_nominal else kinds.get(type(each), LACKING)
                for each in conditions
            ],
        ),
        array("d", [each.threshold if isinstance(each, Bound) else 0.0 for each in conditions]),
        array("i", accumulate(map(len, passing), initial=0)),
        array("H", [code for codes in passing for code in codes]),
    )


def _passing_codes(condition: Condition) -> list[int]:
    if isinstance(condition, Equals):
        return [condition.attribute.code_of(condition.value)]
    if isinstance(condition, OneOf):
        return list(map(condition.attribute.code_of, condition.values))
    return [MISSING]


def predict(
    rules: FlatRules,
    outcomes: Sequence[tuple[int, Sequence[float]]],
    columns: Columns,
    rows: int,
    classes: tuple[str, ...],
    distribution: bool,
    n_jobs: int | None,
) -> Predictions:
    """`outcomes` holds each rule's class, and its probability of each class."""
    labels = array("i", [label for label, _ in outcomes])
    shares = array("d", [share for _, each in outcomes for share in each])

    def answer(part: range, answers: Answers) -> None:
        match_rows.run(rules, labels, shares, len(classes), columns, part.start, part.stop, answers)

    return answer_in_batches(answer, rows, classes, distribution, n_jobs)


@helper
def passes(rules: FlatRules, condition: int, columns: Columns, row: int) -> bool:
    attribute, kind = rules.attribute[condition], rules.kind[condition]
    if kind == AMONG:
        code, found = columns.codes[attribute][row], False
        for place in range(rules.first_code[condition], rules.first_code[condition + 1]):
            found |= rules.codes[place] == code
        return found
    value = columns.numbers[attribute][row]
    if kind == AT_MOST:
        return value <= rules.threshold[condition]
    return value > rules.threshold[condition] if kind == ABOVE else value != value


@helper
def first_match(rules: FlatRules, columns: Columns, row: int) -> int:
    """The first rule, from 0, all of whose conditions hold."""
    for rule in range(rules.size - 1):
        condition, end = rules.first_condition[rule], rules.first_condition[rule + 1]
        while condition < end and passes(rules, condition, columns, row):
            condition += 1
        if condition == end:
            return rule
    return rules.size - 1


@Kernel
def match_rows(
    rules: FlatRules,
    labels: Ints,
    shares: Doubles,
    classes: int,
    columns: Columns,
    first: int,
    last: int,
    answers: Answers,
) -> None:
    for row in range(first, last):
        rule = first_match(rules, columns, row)
        answers.label[row] = labels[rule]
        answers.probability[row] = shares[rule * classes + labels[rule]]
        answers.rule[row] = rule + 1
        for label in range(classes if answers.wants_distribution else 0):
            answers.distribution[row * classes + label] = shares[rule * classes + label]
