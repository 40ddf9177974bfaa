"""The learner's steps in words: the sums at each node, its choice, and each pruning decision."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from decision_tree_class import EPSILON
from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.sums import (
    branch_table,
    class_totals,
    four,
    impurity_line,
    name_of,
    ratio_line,
    remainder_line,
)
from leafrule.teaching.trace import Step
from leafrule.wording import amount, counted
from leafrule.writing import render
from leafrule.writing.document import Block, Heading, Sums, Table
from leafrule_engine.conditions import Condition
from leafrule_engine.criteria import Criterion
from leafrule_engine.events import Pruned, Score, Stop, Verdict
from leafrule_engine.growing.limits import AVERAGE_SLACK
from leafrule_engine.growth import Algorithm
from leafrule_engine.pruning import PRUNING_SLACK
from leafrule_engine.splitters import CartSplitter, GainRatioSplitter, GainSplitter

_VERDICTS = {
    Verdict.KEEP: "keep the subtree",
    Verdict.MAKE_LEAF: "make it a leaf",
    Verdict.RAISE: "raise its heaviest branch",
}


def _place(path: Sequence[Condition]) -> str:
    return " AND ".join(map(str, path)) or "the root"


@frozen
class Narrator:
    classes: tuple[str, ...]
    algorithm: Algorithm

    @property
    def _criterion(self) -> Criterion:
        return self.algorithm.splitter.criterion

    @property
    def _by_ratio(self) -> bool:
        return isinstance(self.algorithm.splitter, GainRatioSplitter)

    def tree(
        self, steps: Sequence[Step], decisions: Sequence[Pruned], tree: DecisionTree
    ) -> Iterator[Block]:
        for step in steps:
            yield from self.step(step)
        if self.algorithm.pruners:
            yield from self._pruning(decisions)
        yield Heading("The rules")
        yield Sums(str(render(tree)).splitlines())

    def step(self, step: Step) -> Iterator[Block]:
        yield Heading(f"At {_place(step.path)}")
        pairs = zip(self.classes, step.counts, strict=True)
        counts = ", ".join(f"{label} {amount(count)}" for label, count in pairs if count)
        yield f"{counted(sum(step.counts), 'example')}{': ' * bool(counts)}{counts}."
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
            else f"Leaf: {self.classes[step.label]}, because {self._because(step)}."
        )

    def _because(self, step: Step) -> str:
        least, rows = amount(2 * self.algorithm.limits.min_leaf), amount(sum(step.counts))
        if step.stop is Stop.NO_TEST and (step.scored or self.algorithm.limits.min_leaf):
            return "no test has big enough branches and gains enough"
        return {
            Stop.NO_EXAMPLES: "no examples reach it, so it takes its parent's commonest class",
            Stop.PURE: "all its examples have one class",
            Stop.NEARLY_PURE: "its other classes are only fragments of rows with missing values",
            Stop.TOO_LIGHT: f"two branches need {least} examples, and it has {rows}",
            Stop.TOO_DEEP: "it is at the greatest depth allowed",
        }.get(step.stop or Stop.NO_TEST, "no attribute is left that divides its examples")

    def _attribute(self, step: Step, scored: Score) -> Iterator[Block]:
        criterion, table = self._criterion, scored.table
        present = [place for place, count in enumerate(step.counts) if count]
        names = [
            each.operand if each.attribute.is_nominal else f"{each.operator} {each.operand}"
            for each in scored.test.conditions()
        ]
        shown = [[counts[place] for place in present] for counts in table]
        yield f"Test {scored.attribute.name}:"
        yield branch_table(criterion, [self.classes[place] for place in present], names, shown)
        known, total = class_totals(table), sum(step.counts)
        formula = f"{four(criterion.impurity(known))} - {four(criterion.remainder(table))}"
        lines = [remainder_line(criterion, table)]
        if scored.lacking:
            lines.insert(
                0,
                f"without the {amount(scored.lacking)} missing, {impurity_line(criterion, known)}",
            )
            formula = f"{amount(sum(known))}/{amount(total)} x ({formula})"
        uncharged = criterion.gain(table) * sum(known) / total
        if self.algorithm.limits.charges_for_cuts and uncharged - scored.gain > EPSILON:
            lines.append(
                f"gain before the charge for choosing a cut = {formula} = {four(uncharged)}"
            )
            formula = f"{four(uncharged)} - log2(cuts)/{amount(total)}"
        lines.append(f"gain = {formula} = {four(scored.gain)}")
        if self._by_ratio:
            lines.append(ratio_line(scored.gain, scored.split_info, scored.ratio))
        yield Sums(lines)

    def _ranking(self, step: Step) -> Table:
        def remark(scored: Score) -> str:
            if not scored.is_allowed:
                return "branches too small"
            if not self._by_ratio:
                return ""
            if scored.gain < step.average_gain - AVERAGE_SLACK:
                return "gain below average"
            return "many-valued: not in the average" if scored.is_many_valued else ""

        rows = [
            (
                each.attribute.name,
                four(each.gain),
                *[four(each.ratio)] * self._by_ratio,
                remark(each),
            )
            for each in step.scored
        ]
        header = ("attribute", "gain", *["ratio"] * self._by_ratio, "")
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
            each.attribute.name: each.ratio if self._by_ratio else each.gain
            for each in step.scored
            if each.is_allowed and each.gain >= least
        }
        best = merits.pop(step.winner)
        return [name for name, merit in merits.items() if abs(merit - best) <= EPSILON]

    def _choice(self, step: Step) -> str:
        if self._by_ratio:
            why = (
                f"the highest ratio among gains of at least the average, {four(step.average_gain)}"
            )
        else:
            is_gain = isinstance(self.algorithm.splitter, GainSplitter | CartSplitter)
            why = "the highest gain" if is_gain else "the luck of the draw"
        tie = ""
        if ties := self.ties(step):
            tie = f" It ties with {', '.join(ties)}, and a tie goes to the earlier column."
        return f"Winner: {step.winner}, with {why}.{tie}"

    def _pruning(self, decisions: Sequence[Pruned]) -> Iterator[Block]:
        yield Heading("Collapsing")
        collapsed = [each for each in decisions if each.stage == "collapsing"]
        if not collapsed:
            yield "Every subtree makes fewer training errors than a leaf in its place would."
        for each in collapsed:
            yield (
                f"At {_place(each.path)}, the subtree makes {counted(each.as_subtree or 0, 'training error')}"
                f" and a leaf makes {amount(each.as_leaf or 0)}, so it becomes a leaf."
            )
        rows = [
            (
                *(four(errors or 0) for errors in (each.as_subtree, each.as_leaf, each.as_branch)),
                _VERDICTS[each.verdict],
                _place(each.path),
            )
            for each in decisions
            if each.as_branch is not None
        ]
        if rows:
            yield Heading("Pruning")
            yield (
                "Children come before their parents. Each figure is a pessimistic estimate of errors, "
                f"and the simpler tree wins unless it is worse by more than {PRUNING_SLACK}."
            )
            yield Table([("subtree", "leaf", "heaviest branch", "decision", "at"), *rows], ">>><<")

    def step_fields(self, step: Step) -> dict[str, object]:
        criterion = self._criterion
        attributes = [
            {
                "attribute": each.attribute.name,
                "allowed": each.is_allowed,
                "branches": [
                    {"test": str(test), "counts": counts, "impurity": criterion.impurity(counts)}
                    for test, counts in zip(each.test.conditions(), each.table, strict=True)
                ],
                "missing": each.lacking,
                "remainder": criterion.remainder(each.table),
                "gain": each.gain,
                "split_info": each.split_info,
                "ratio": each.ratio,
            }
            for each in step.scored
        ]
        return {
            "where": list(map(str, step.path)),
            "counts": dict(zip(self.classes, step.counts, strict=True)),
            "criterion": name_of(criterion),
            "impurity": criterion.impurity(step.counts),
            "attributes": attributes,
            "winner": step.winner,
            "ties": self.ties(step),
            "leaf": step.stop
            and {"class": self.classes[step.label], "because": self._because(step)},
        }


def decision_fields(decision: Pruned) -> dict[str, object]:
    return {
        "where": list(map(str, decision.path)),
        "stage": decision.stage,
        "as_subtree": decision.as_subtree,
        "as_leaf": decision.as_leaf,
        "as_heaviest_branch": decision.as_branch,
        "decision": _VERDICTS[decision.verdict],
    }
