"""Listens to the real learner, and gathers what it saw and decided at each node."""

import math
import re
from collections.abc import Sequence

from attrs import define, evolve, field

from example_class import LeafruleError
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name
from leafrule_engine.events import (
    Divided,
    Event,
    Figures,
    Pruned,
    Reached,
    Score,
    Scored,
    Stop,
    Stopped,
)
from leafrule_engine.growth import Algorithm
from leafrule_engine.tree.attribute_tests import AttributeTest, GroupTest, ThresholdTest, ValueTest


@define(eq=False)
class Step:
    path: tuple[Condition, ...]
    counts: Figures
    label: int
    scored: Sequence[Score] = ()  # Attributes that divide the rows, by falling gain.
    unusable: Sequence[str] = ()
    average_gain: float = math.inf
    winner: str | None = None
    stop: Stop | None = None


@define(eq=False)
class Trace:
    """A listener."""

    attributes: tuple[Attribute, ...]
    steps: list[Step] = field(factory=list)
    decisions: list[Pruned] = field(factory=list)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Reached):
            self.steps.append(Step(event.path, event.figures, event.label))
        elif isinstance(event, Scored):
            self._note_scores(self.steps[-1], event)
        elif isinstance(event, Stopped):
            self.steps[-1].stop = event.reason
        elif isinstance(event, Divided):
            self.steps[-1].winner = event.test.attribute.name
        elif isinstance(event, Pruned):
            self.decisions.append(event)

    def _note_scores(self, step: Step, event: Scored) -> None:
        step.scored = sorted(event.scores, key=lambda each: -round(each.gain, 9))
        step.average_gain = event.average_gain
        told = {each.attribute.name for each in event.scores}
        told |= {each.attribute.name for each in step.path if each.operator == "="}
        step.unusable = [each.name for each in self.attributes if each.name not in told]


def trace_tree(training: TrainingSet, algorithm: Algorithm) -> tuple[Trace, DecisionTree]:
    trace = Trace(training.examples.attributes)
    return trace, DecisionTree.grow(training, algorithm, trace)


def trace_node(training: TrainingSet, algorithm: Algorithm, where: Sequence[str]) -> Step:
    """The node that some tests lead to, whether or not the learner would choose them."""
    choices: dict[tuple[int, ...], AttributeTest | None] = {}
    branches: tuple[int, ...] = ()
    for text in where:
        test, branch = _read_test(text, training.examples, algorithm.limits.two_way)
        choices |= {
            (*branches, other): None for other in range(len(test.conditions())) if other != branch
        }
        choices[branches], branches = test, (*branches, branch)
    most = max([2, *(len(attribute.values) for attribute in training.examples.attributes)])
    choices |= {(*branches, child): None for child in range(most)}
    trace = Trace(training.examples.attributes)
    DecisionTree.grow(training, evolve(algorithm, pruners=()), trace, choices)
    on_the_way = (
        s for s in trace.steps if s.stop is not Stop.BY_HAND and len(s.path) <= len(where)
    )
    return max(
        (s for s in on_the_way if _leads_to(s, choices, branches)), key=lambda s: len(s.path)
    )


def _leads_to(
    step: Step, choices: dict[tuple[int, ...], AttributeTest | None], branches: tuple[int, ...]
) -> bool:
    for depth, condition in enumerate(step.path):
        test = choices[branches[:depth]]
        if test is None or test.conditions()[branches[depth]].value != condition.value:
            return False
    return True


def _read_test(text: str, examples: ExampleSet, two_way: bool) -> tuple[AttributeTest, int]:
    """The test and the branch of NAME=VALUE, NAME<=X or NAME>X."""
    names = {attribute.name for attribute in examples.attributes}
    splits = [
        (text[: m.start()].strip(), m[0], text[m.end() :].strip())
        for m in re.finditer("<=|==?|>=?", text)
    ]
    if not splits:
        raise LeafruleError(f"--where takes NAME=VALUE, NAME<=X or NAME>X, not {text!r}")
    name, operator, operand = next((each for each in splits if each[0] in names), splits[0])
    attribute = examples.attributes[examples.position_of(name)]
    if attribute.is_nominal != operator.startswith("=") or operator == ">=":
        form = f"{name}=VALUE" if attribute.is_nominal else f"'{name}<=X' or '{name}>X'"
        raise LeafruleError(f"--where: {name!r} is {attribute.kind}, so write {form}")
    if attribute.is_nominal:
        code = find_name(operand, attribute.values, f"{name} value")
        return (
            (GroupTest(attribute, (attribute.values[code],)), 0)
            if two_way
            else (ValueTest(attribute), code)
        )
    try:
        cut = attribute.encode(operand)
    except LeafruleError:
        cut = math.nan
    if math.isnan(cut):
        raise LeafruleError(f"--where: {operand!r} is not a value of {name!r}")
    branch = int(operator == ">")
    return ThresholdTest(attribute, cut, cut, 1 - branch if two_way else None), branch
