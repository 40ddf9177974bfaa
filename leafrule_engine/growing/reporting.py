"""Stands between the recursion and the builder, to report each step and to let a person steer."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from attrs import define, field

from decision_tree_class import EPSILON, NO_TEST, Criterion, Splitter
from example_class import LeafruleError
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.names import find_name
from leafrule_engine.events import Divided, Figures, Listener, Reached, Score, Scored, Stop, Stopped
from leafrule_engine.growing.builder import Builder, GrowingNode
from leafrule_engine.growing.candidates import Candidates
from leafrule_engine.tree import ROOT
from leafrule_engine.tree.attribute_tests import AttributeTest, read_test
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

# By the branches that lead to a node: its test, the name of the attribute whose best test it
# gets, or None to leave it a leaf.
Choices = Mapping[tuple[int, ...], AttributeTest | str | None]


def _copied(choices: Choices) -> dict[tuple[int, ...], AttributeTest | str | None]:
    return dict(choices)  # A listener may add to them.


@define(eq=False, repr=False)
class Reporter(Splitter):
    """To the recursion it is the splitter, and its `root` is the root."""

    builder: Builder
    splitter: Splitter
    training: TrainingSet
    attributes: tuple[Attribute, ...]
    listener: Listener
    choices: dict[tuple[int, ...], AttributeTest | str | None] = field(converter=_copied)
    by_hand: list[int] = field(factory=list)  # The nodes whose test was imposed.
    current: "ReportingNode" = field(init=False)

    @property
    def criterion(self) -> Criterion:  # type: ignore[override]
        return self.splitter.criterion

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def root(self) -> "ReportingNode":
        return ReportingNode(self, self.builder.root(), (), ())

    def choose(self, candidates: Any) -> str | None:
        if (imposed := self.choices.get(self.current.branches)) is not None:
            return imposed if isinstance(imposed, str) else imposed.attribute.name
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
        statistics = builder.table.statistics
        cells = slice(index * statistics.width, (index + 1) * statistics.width)
        figures, label = tuple(statistics.view("figures")[cells]), statistics.view("label")[index]
        rows = partial(builder.rows_at, self.node)
        choose = partial(self.reporter.choices.__setitem__, self.branches)
        report(Reached(index, self.path, figures, label, rows, self.branches, self._score, choose))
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
        self.reporter.current, candidates = self, self.node.candidates(criterion)
        self.reporter.listener(self._scored(candidates))
        return candidates

    def _score(self) -> Scored:
        return self._scored(self.node.candidates(self.reporter.criterion))

    def _scored(self, candidates: Candidates) -> Scored:
        reporter = self.reporter
        scores, cuts = partial(reporter.scores, candidates), partial(reporter.cuts, self.node)
        return Scored(self.node.index, scores, candidates.average_gain(), cuts, reporter.table_of)

    def split(self, name: str) -> list["ReportingNode"]:
        reporter, index = self.reporter, self.node.index
        if (imposed := reporter.choices.get(self.branches)) is None:
            children = self.node.split(name)
        else:
            number = find_name(name, reporter.names)
            best = reporter.best_test(number) if isinstance(imposed, str) else (imposed,)
            if best is None:
                raise LeafruleError(f"no test of {name!r} divides the examples at that node")
            children = reporter.builder.impose(self.node, partial(best[0].put, number=number))
            reporter.by_hand.append(index)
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
