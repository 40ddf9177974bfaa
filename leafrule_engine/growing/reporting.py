"""Stands between the recursion and the builder, to report each step and to let a person steer."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from attrs import define, field

from decision_tree_class import EPSILON, NO_TEST, Criterion, Splitter
from example_class import LeafruleError
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.names import find_name
from leafrule_engine.events import (
    Divided,
    Figures,
    Listener,
    Reached,
    Score,
    Scored,
    Stop,
    Stopped,
    Unscored,
)
from leafrule_engine.growing.builder import Builder, GrowingNode
from leafrule_engine.growing.candidates import Candidates
from leafrule_engine.tree import ROOT
from leafrule_engine.tree.attribute_tests import AttributeTest, read_test
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

# By the branches that lead to a node: its test, or None to leave it a leaf.
Choices = Mapping[tuple[int, ...], AttributeTest | None]


def _copied(choices: Choices) -> dict[tuple[int, ...], AttributeTest | None]:
    return dict(choices)  # A listener may add to them.


@define(eq=False, repr=False)
class Reporter(Splitter):
    """To the recursion it is the splitter, and its `root` is the root."""

    builder: Builder
    splitter: Splitter
    training: TrainingSet
    attributes: tuple[Attribute, ...]
    listener: Listener
    choices: dict[tuple[int, ...], AttributeTest | None] = field(converter=_copied)
    by_hand: list[int] = field(factory=list)  # The nodes whose test was imposed.
    current: "ReportingNode | None" = field(default=None, init=False)  # Until it is divided.

    @property
    def criterion(self) -> Criterion:  # type: ignore[override]
        return self.splitter.criterion

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def root(self) -> "ReportingNode":
        return ReportingNode(self, self.builder.root(), (), ())

    def choose(self, candidates: Any) -> str | None:
        assert self.current is not None
        if (imposed := self.choices.get(self.current.branches)) is not None:
            return imposed.attribute.name
        if (name := self.splitter.choose(candidates)) is NO_TEST:
            self.listener(Stopped(self.current.node.index, Stop.NO_TEST))
        return name

    def _stump(self) -> NodeTable:
        return NodeTable(Statistics(self.builder.table.statistics.classes, 1))

    def table_of(self, test: AttributeTest) -> list[Figures]:
        """At the node just scored."""
        stump = self._stump()
        test.put(stump, ROOT, find_name(test.attribute.name, self.names))
        return self.builder.count_table(stump)[:-1]

    def best_test(self, number: int) -> tuple[AttributeTest, NodeTable] | None:
        """At the node just scored; and a tree of that test alone."""
        stump = self._stump()
        self.builder.copy_best_test(number, stump)
        test = read_test(stump, ROOT, self.attributes)
        return None if test is None else (test, stump)

    def scores(self, candidates: Candidates) -> Sequence[Score]:
        found = []
        for number in range(len(self.attributes)):
            if best := self.best_test(number):
                *table, lacking = self.builder.count_table(best[1])
                allowed, many_valued, *figures = (
                    candidates.figure(name, number)
                    for name in ("allowed", "many_valued", "gain", "luck", "split_info")
                )
                gain, luck, split_info = figures
                weight, ratio = sum(lacking), candidates.ratio(number)
                flags = bool(allowed), bool(many_valued)
                found.append(Score(best[0], table, weight, *flags, gain, luck, split_info, ratio))
        return found

    def cuts(self, node: GrowingNode, name: str) -> list[tuple[float, float, float]]:
        """Each cut of a number or date that fits: the values beside it, and its gain."""
        number = find_name(name, self.names)
        if number not in self.training.rankings:
            return []
        levels, best = self.training.rankings[number].view("levels"), dict[Any, float]()
        for low, high, gain in self.builder.cuts(node, number):  # Missing values go either way.
            best[low, high] = max(gain, best.get((low, high), gain))
        return [(levels[low], levels[high], gain) for (low, high), gain in sorted(best.items())]


@define(eq=False, repr=False)
class ReportingNode:
    reporter: Reporter
    node: GrowingNode
    branches: tuple[int, ...]
    path: tuple[Condition, ...]

    def is_settled(self) -> bool:
        builder, index, report = self.reporter.builder, self.node.index, self.reporter.listener
        self.reporter.current, statistics = self, builder.table.statistics
        cells = slice(index * statistics.width, (index + 1) * statistics.width)
        figures, label = tuple(statistics.view("figures")[cells]), statistics.view("label")[index]
        rows, score = self._at_once(builder.rows_at, self.node), self._at_once(self._score)
        choose = partial(self.reporter.choices.__setitem__, self.branches)
        report(Reached(index, self.path, figures, label, rows, self.branches, score, choose))
        if reason := self._why_stop(
            statistics.view("weight")[index], statistics.view("errors")[index]
        ):
            report(Stopped(index, reason))
        return reason is not None

    def _why_stop(self, weight: float, errors: float) -> Stop | None:
        builder, choices = self.reporter.builder, self.reporter.choices
        if weight < EPSILON:
            return Stop.NO_EXAMPLES
        if self.branches in choices:
            return Stop.BY_HAND if choices[self.branches] is None else None
        if not self.node.is_settled():
            return None
        if errors < builder.least_errors:
            is_pure = errors < EPSILON if builder.table.statistics.classes else not errors
            return Stop.PURE if is_pure else Stop.NEARLY_PURE
        return Stop.TOO_LIGHT if weight < builder.least_weight else Stop.TOO_DEEP

    def candidates(self, criterion: Criterion) -> Candidates:
        candidates = self.node.candidates(criterion)
        if not isinstance(self.reporter.listener, Unscored):
            self.reporter.listener(self._scored(candidates))
        return candidates

    def _score(self) -> Scored:
        return self._scored(self.node.candidates(self.reporter.criterion))

    def _scored(self, candidates: Candidates) -> Scored:
        reporter, at_once = self.reporter, self._at_once
        scores, cuts = reporter.scores(candidates), at_once(reporter.cuts, self.node)
        average = candidates.average_gain()
        return Scored(self.node.index, scores, average, cuts, at_once(reporter.table_of))

    def _at_once(self, work: Callable[..., Any], *given: object) -> Callable[..., Any]:
        """Later, the builder would answer for another node."""

        def checked(*more: object) -> Any:
            if self.reporter.current is not self:
                raise LeafruleError("a listener must ask about a node before the learner moves on")
            return work(*given, *more)

        return checked

    def split(self, name: str) -> list["ReportingNode"]:
        reporter, index = self.reporter, self.node.index
        if (imposed := reporter.choices.get(self.branches)) is None:
            children = self.node.split(name)
        else:
            number = find_name(name, reporter.names)
            children = reporter.builder.impose(self.node, partial(imposed.put, number=number))
            reporter.by_hand.append(index)
        reporter.current = None
        test = read_test(reporter.builder.table, index, reporter.attributes)
        assert test is not None
        places = range(children[0].index, children[-1].index + 1)
        reporter.listener(Divided(index, test, places, imposed is not None))
        return [
            ReportingNode(reporter, child, (*self.branches, branch), (*self.path, condition))
            for branch, (child, condition) in enumerate(
                zip(children, test.conditions(), strict=True)
            )
        ]
