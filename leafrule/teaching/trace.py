"""Watches the real learner at work, and records what it saw and decided at each node."""

import math
import re
from collections.abc import Sequence

from attrs import evolve, frozen

from example_class import LeafruleError
from leafrule.models.tree.model import DecisionTree
from leafrule.reading.spelling import read_date, read_number
from leafrule.wording import amount
from leafrule_engine.conditions import Condition, branch_condition, conditions_to
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name
from leafrule_engine.flat import ROOT
from leafrule_engine.growing.growth import Growth
from leafrule_engine.pruning import Decision
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import NO_TEST, Candidates, average_gain, gain_ratio


@frozen
class Scored:
    """One attribute at one node. The gain, split information and ratio are the learner's."""

    attribute: Attribute
    allowed: bool
    many_valued: bool
    branches: list[Condition]
    table: list[tuple[float, ...]]
    lacking: float  # The weight of the rows without a value.
    gain: float
    split_info: float
    ratio: float


@frozen
class Step:
    path: list[Condition]
    counts: tuple[float, ...]
    label: str
    scored: Sequence[Scored] = ()  # Attributes that divide the rows, by falling gain.
    unusable: Sequence[str] = ()
    average_gain: float = math.inf
    winner: str | None = None
    stop: str | None = None  # Why the node is a leaf.


class TracedGrowth(Growth):
    """The learner's own state, which also writes down each step."""

    def __init__(self, examples: ExampleSet, settings: Settings) -> None:
        super().__init__(examples, settings)
        self.steps: list[Step] = []

    def is_settled(self, node: int) -> bool:
        tree, examples = self.tree, self.training.examples
        path = conditions_to(node, tree, examples.attributes)
        settled = super().is_settled(node)
        label = examples.target.values[tree.label[node]]
        self.steps.append(
            Step(path, tree.counts_at(node), label, stop=self._reason(node) if settled else None)
        )
        return settled

    def _reason(self, node: int) -> str:
        weight, errors = self.tree.weight[node], self.tree.errors[node]
        if weight < EPSILON:
            return "no examples reach it, so it takes its parent's commonest class"
        if errors < EPSILON:
            return "all its examples have one class"
        if errors < self.least_errors:
            return "its other classes are only fragments of rows with missing values"
        return (
            f"two branches need {amount(self.least_weight)} examples, and it has {amount(weight)}"
        )

    def at_depth_limit(self, depth: int) -> bool:
        reached = super().at_depth_limit(depth)
        if reached:
            self._amend(stop="it is at the greatest depth allowed")
        return reached

    def candidates(self, node: int) -> Candidates:
        candidates = super().candidates(node)
        attributes = self.training.examples.attributes
        every = [self._scored(node, number, candidates) for number in range(len(attributes))]
        scored = sorted(filter(None, every), key=lambda each: -round(each.gain, 9))
        used = {condition.attribute.name for condition in self.steps[-1].path}
        unusable = [
            attribute.name
            for attribute, each in zip(attributes, every, strict=True)
            if each is None and not (attribute.is_nominal and attribute.name in used)
        ]
        stop = "no attribute is left that divides its examples"
        if scored or self.least_weight > 0:
            stop = "no test has big enough branches and gains enough"
        self._amend(
            scored=scored, unusable=unusable, average_gain=average_gain(candidates), stop=stop
        )
        return candidates

    def _scored(self, node: int, number: int, candidates: Candidates) -> Scored | None:
        attribute = self.training.examples.attributes[number]
        if math.isnan(candidates.cut[number]):
            return None
        threshold, (*table, lacking) = self.count_table(node, number)
        if sum(map(any, table)) < 2:
            return None
        return Scored(
            attribute,
            bool(candidates.allowed[number]),
            bool(candidates.many_valued[number]),
            [branch_condition(attribute, threshold, branch) for branch in range(len(table))],
            table,
            sum(lacking),
            candidates.gain[number],
            candidates.split_info[number],
            gain_ratio(candidates, number),
        )

    def partition(self, node: int, attribute: int) -> range:
        self.choose(attribute)
        return super().partition(node, attribute)

    def choose(self, attribute: int) -> None:
        if attribute != NO_TEST:
            self._amend(winner=self.training.examples.attributes[attribute].name, stop=None)

    def _amend(self, **changes: object) -> None:
        self.steps[-1] = evolve(self.steps[-1], **changes)  # type: ignore[arg-type]


def trace_tree(
    examples: ExampleSet, settings: Settings
) -> tuple[list[Step], list[Decision], DecisionTree]:
    growth = TracedGrowth(examples, settings)
    decisions: list[Decision] = []
    tree = DecisionTree.grow(growth, decisions.append)
    return growth.steps, decisions, tree


def trace_node(examples: ExampleSet, settings: Settings, where: Sequence[str]) -> Step:
    """The node that some tests lead to, whether or not the learner would choose them."""
    growth, node = TracedGrowth(examples, settings), ROOT
    limits = growth.least_errors, growth.least_weight
    growth.least_errors = growth.least_weight = 0.0  # Go through nodes that would be leaves too.
    for text in where:
        attribute, branch, cut = _read_test(text, examples)
        if growth.tree.weight[node] >= EPSILON:  # Below an empty node, all are empty.
            Growth.candidates(growth, node).cut[attribute] = cut
            node = Growth.partition(growth, node, attribute)[branch]
    growth.least_errors, growth.least_weight = limits
    if not growth.is_settled(node) and not growth.at_depth_limit(len(where)):
        growth.choose(settings.splitter().choose(growth.candidates(node)))
    return growth.steps[-1]


def _read_test(text: str, examples: ExampleSet) -> tuple[int, int, float]:
    """The attribute, the branch and the cut of NAME=VALUE, NAME<=X or NAME>X."""
    names = {attribute.name for attribute in examples.attributes}
    splits = [
        (text[: m.start()].strip(), m[0], text[m.end() :].strip())
        for m in re.finditer("<=|==?|>=?", text)
    ]
    if not splits:
        raise LeafruleError(f"--where takes NAME=VALUE, NAME<=X or NAME>X, not {text!r}")
    name, operator, operand = next((each for each in splits if each[0] in names), splits[0])
    number = examples.position_of(name)
    attribute = examples.attributes[number]
    if attribute.is_nominal != operator.startswith("=") or operator == ">=":
        form = f"{name}=VALUE" if attribute.is_nominal else f"'{name}<=X' or '{name}>X'"
        raise LeafruleError(f"--where: {name!r} is {attribute.kind}, so write {form}")
    if attribute.is_nominal:
        return number, find_name(operand, attribute.values, f"{name} value"), 0.0
    found = read_date(operand, "dmy") if attribute.kind is Kind.DATE else read_number(operand, ".")
    if found is None or math.isnan(found[0]):
        raise LeafruleError(f"--where: {operand!r} is not a value of {name!r}")
    return number, int(operator == ">"), found[0]
