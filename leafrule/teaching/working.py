"""The learner's steps in words: the sums at each node, its choice, and each pruning decision."""

import shlex
from collections.abc import Iterator, Sequence

from attrs import frozen

from decision_tree_class import EPSILON
from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.pruning import place, pruning_blocks, size_blocks
from leafrule.teaching.sums import (
    branch_table,
    class_totals,
    figure,
    four,
    impurity_line,
    impurity_of,
    name_of,
    ratio_line,
    remainder_line,
    remainder_of,
    rows_in,
)
from leafrule.teaching.trace import Step, Trace
from leafrule.wording import amount, branch_label, counted
from leafrule.writing import render
from leafrule.writing.document import Block, Heading, Sums, Table
from leafrule_engine.criteria import Criterion
from leafrule_engine.events import Score, Stop
from leafrule_engine.growing.limits import AVERAGE_SLACK
from leafrule_engine.growth import Algorithm
from leafrule_engine.splitters import CartSplitter, GainRatioSplitter, GainSplitter


@frozen
class Narrator:
    classes: tuple[str, ...]  # Empty for a number.
    algorithm: Algorithm

    @property
    def _criterion(self) -> Criterion:
        return self.algorithm.splitter.criterion

    @property
    def _by_ratio(self) -> bool:
        return isinstance(self.algorithm.splitter, GainRatioSplitter)

    def _figure(self, number: float) -> str:
        return figure(self._criterion, number)

    def tree(self, trace: Trace, tree: DecisionTree | None) -> Iterator[Block]:
        """Without the tree, the trace is of only a part of it."""
        for step in trace.steps:
            yield from self.step(step)
        if trace.next_path is not None:
            where = shlex.join(each.in_full() for each in trace.next_path)
            is_unsized = (
                self.algorithm.limits.two_way and not trace.sized and not trace.steps[0].path
            )
            sized = ", with how the tree's size is chosen" * bool(
                is_unsized and self.algorithm.pruners
            )
            yield Heading("The other nodes")
            yield (
                f"The working stops here, after {counted(len(trace.steps), 'node')}. --nodes N shows "
                f"more{sized}, and --where starts at any node. The next one is:"
            )
            yield Sums([f"--steps --where {where}"])
        if trace.sized:
            yield from size_blocks(trace.sized, bool(self.classes))
        if tree:
            yield from pruning_blocks(trace.decisions, self.algorithm.pruners)
            yield Heading("The rules")
            yield Sums(str(render(tree)).splitlines())

    def _examples(self, step: Step) -> str:
        noun = "weighted example" if self.algorithm.class_weight else "example"
        rows = counted(rows_in(self._criterion, step.counts), noun)
        if not self.classes:
            return f"{rows}, with mean {self._outcome(step)}." if step.counts[0] else f"{rows}."
        pairs = zip(self.classes, step.counts, strict=True)
        counts = ", ".join(f"{label} {amount(count)}" for label, count in pairs if count)
        return f"{rows}{': ' * bool(counts)}{counts}."

    def _outcome(self, step: Step) -> str:
        return self.classes[step.label] if self.classes else self._figure(step.counts[1])

    def step(self, step: Step) -> Iterator[Block]:
        yield Heading(f"At {place(step.path)}")
        yield self._examples(step)
        if step.stop is Stop.NO_EXAMPLES and not self.classes:  # Only --where leads to such a node.
            return
        if step.scored:
            yield Sums([impurity_line(self._criterion, step.counts)])
            for scored in step.scored:
                yield from self._attribute(step, scored)
            yield "Ranking:"
            yield self._ranking(step)
        if step.unusable:
            why = (
                ", or no cut gains more than the charge for choosing it"
                * self.algorithm.limits.charges_for_cuts
            )
            yield f"Left out, as they do not divide these examples{why}: {', '.join(step.unusable)}."
        yield (
            self._choice(step)
            if step.winner
            else f"Leaf: {self._outcome(step)}, because {self._because(step)}."
        )

    def _because(self, step: Step) -> str:
        limits, rows = self.algorithm.limits, amount(rows_in(self._criterion, step.counts))
        if step.stop is Stop.NEARLY_PURE and limits.two_way:
            return "too little of the table's error is left here to be worth a test"
        if step.stop is Stop.NO_TEST and any(x.is_allowed and x.luck for x in step.scored):
            return "no test gains more than luck would"
        if step.stop is Stop.NO_TEST and (step.scored or limits.min_leaf):
            return "no test has big enough branches and gains enough"
        return {
            Stop.NO_EXAMPLES: "no examples reach it, so it takes its parent's commonest class",
            Stop.PURE: f"all its examples have one {'class' if self.classes else 'value'}",
            Stop.NEARLY_PURE: "its other classes are only fragments of rows with missing values",
            Stop.TOO_LIGHT: f"two branches need {amount(2 * limits.min_leaf)} examples, and it has {rows}",
            Stop.TOO_DEEP: "it is at the greatest depth allowed",
        }.get(step.stop or Stop.NO_TEST, "no attribute is left that divides its examples")

    def _attribute(self, step: Step, scored: Score) -> Iterator[Block]:
        present = [n for n, count in enumerate(step.counts) if count or not self.classes]
        classes = [self.classes[n] for n in present] if self.classes else []
        shown = [[figures[n] for n in present] for figures in scored.table]
        yield f"Test {scored.attribute.name}:"
        names = list(map(branch_label, scored.test.conditions()))
        yield branch_table(self._criterion, classes, names, shown)
        yield Sums(self._gain_lines(step, scored))

    def _gain_lines(self, step: Step, scored: Score) -> list[str]:
        criterion, table, gain = self._criterion, scored.table, self._figure(scored.gain)
        known, total = class_totals(table) if scored.lacking else step.counts, sum(step.counts)
        before, remainder = impurity_of(criterion, known), remainder_of(criterion, table)
        formula = f"{self._figure(before)} - {self._figure(remainder)}"
        lines = [remainder_line(criterion, table)]
        if scored.lacking:
            lines.insert(
                0,
                f"without the {amount(scored.lacking)} missing, {impurity_line(criterion, known)}",
            )
            formula = f"{amount(sum(known))}/{amount(total)} x ({formula})"
        uncharged = (before - remainder) * (1 - scored.lacking / (total or 1))
        if self.algorithm.limits.charges_for_cuts and uncharged - scored.gain > EPSILON:
            lines.append(
                f"gain before the charge for choosing a cut = {formula} = {four(uncharged)}"
            )
            formula = f"{four(uncharged)} - log2(cuts)/{amount(total)}"
        lines.append(f"gain = {formula} = {gain}")
        if scored.luck:
            luck, beyond = self._figure(scored.luck), self._figure(scored.gain - scored.luck)
            lines.append(f"luck, or what grouping so many values gains by chance = {luck}")
            lines.append(f"gain beyond luck = {gain} - {luck} = {beyond}")
        if self._by_ratio:
            lines.append(ratio_line(scored.gain, scored.split_info, scored.ratio))
        return lines

    def _ranking(self, step: Step) -> Table:
        def remark(scored: Score) -> str:
            if not scored.is_allowed:
                return "branches too small"
            if not self._by_ratio:
                return ""
            if scored.gain < step.average_gain - AVERAGE_SLACK:
                return "gain below average"
            return "many-valued: not in the average" if scored.is_many_valued else ""

        columns = {"gain": [each.gain for each in step.scored]}
        if any(each.luck for each in step.scored):
            columns["luck"] = [each.luck for each in step.scored]
            columns["beyond luck"] = [each.gain - each.luck for each in step.scored]
        if self._by_ratio:
            columns["ratio"] = [each.ratio for each in step.scored]
        rows = [
            (each.attribute.name, *map(self._figure, figures), remark(each))
            for each, *figures in zip(step.scored, *columns.values(), strict=True)
        ]
        header = ("attribute", *columns, "")
        width = len(header) - (not any(row[-1] for row in rows))
        return Table(
            [row[:width] for row in (header, *rows)],
            "<" + ">" * (len(header) - 2) + "<" * (width == len(header)),
        )

    def ties(self, step: Step) -> list[str]:
        """The attributes that are as good as the winner."""
        if not step.winner or not (
            self._by_ratio or isinstance(self.algorithm.splitter, GainSplitter | CartSplitter)
        ):
            return []
        least = step.average_gain - AVERAGE_SLACK if self._by_ratio else 0.0
        merits = {
            each.attribute.name: each.ratio if self._by_ratio else each.gain - each.luck
            for each in step.scored
            if each.is_allowed and each.gain >= least
        }
        best = merits.pop(step.winner, None)
        if best is None:  # A person chose it.
            return []
        # CART's gains may be on any scale, so only rounding makes its ties.
        is_cart = isinstance(self.algorithm.splitter, CartSplitter)
        slack = 1e-10 * impurity_of(self._criterion, step.counts) if is_cart else EPSILON
        return [name for name, merit in merits.items() if abs(merit - best) <= slack]

    def _choice(self, step: Step) -> str:
        if self._by_ratio:
            why = (
                f"the highest ratio among gains of at least the average, {four(step.average_gain)}"
            )
        else:
            is_gain = isinstance(self.algorithm.splitter, GainSplitter | CartSplitter)
            why = "the highest gain" if is_gain else "the luck of the draw"
            why += " beyond luck" * (is_gain and any(each.luck for each in step.scored))
        tie = ""
        if ties := self.ties(step):
            tie = f" It ties with {', '.join(ties)}, and a tie goes to the earlier column."
        return f"Winner: {step.winner}, with {why}.{tie}"

    def step_fields(self, step: Step) -> dict[str, object]:
        criterion = self._criterion
        attributes = [
            {
                "attribute": each.attribute.name,
                "allowed": each.is_allowed,
                "branches": [
                    {
                        "test": test.in_full(),
                        **({"counts": counts} if self.classes else _number_fields(counts)),
                        "impurity": impurity_of(criterion, counts),
                    }
                    for test, counts in zip(each.test.conditions(), each.table, strict=True)
                ],
                "missing": each.lacking,
                "remainder": remainder_of(criterion, each.table),
                "gain": each.gain,
                "luck": each.luck,
                "split_info": each.split_info,
                "ratio": each.ratio,
            }
            for each in step.scored
        ]
        if self.classes:
            figures: dict[str, object] = {
                "counts": dict(zip(self.classes, step.counts, strict=True))
            }
            outcome: dict[str, object] = {"class": self.classes[step.label]}
        else:
            figures, outcome = (
                _number_fields(step.counts),
                {"value": step.counts[1] if step.counts[0] else None},
            )
        return {
            "where": [each.in_full() for each in step.path],
            **figures,
            "criterion": name_of(criterion),
            "impurity": impurity_of(criterion, step.counts),
            "attributes": attributes,
            "winner": step.winner,
            "ties": self.ties(step),
            "leaf": step.stop and {**outcome, "because": self._because(step)},
        }


def _number_fields(figures: Sequence[float]) -> dict[str, object]:
    return {"rows": figures[0], "mean": figures[1]}
