"""Whether a model's decisions differ between groups, and how the difference comes about."""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve, frozen

from example_class import LeafruleError
from leafrule.judging.significance import association, fisher_p, wilson_interval
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule_engine.conditions import Bound
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import take

LEVEL = 0.05  # At most this share of audits of an even-handed model raise the alarm.
FEW_ROWS = 30  # In a smaller group, only a glaring difference would show.
MAX_GROUPS = 30
_PROXY_STRENGTH, _PROXY_LEVEL = 0.1, 0.001
_FEW_NUMBERS, _GROUP_BANDS, _PROXY_BANDS = 8, 4, 8
_MOST_STAND_INS = 64  # Each costs a prediction for every row.
_MOST_PEOPLE = 20_000_000
_MOST_RULES, _LEAST_RULE_DIFFERENCE = 5, 0.005


@frozen
class Group:
    name: str
    outcomes: tuple[int, ...]  # How many of its rows get each class.

    @property
    def rows(self) -> int:
        return sum(self.outcomes)

    def rate(self, outcome: int) -> float:
        return self.outcomes[outcome] / self.rows

    def interval(self, outcome: int) -> tuple[float, float]:
        return wilson_interval(self.outcomes[outcome], self.rows)


@frozen
class Disparity:
    """The clearest case of a group getting an outcome more often than everyone else."""

    group: int
    outcome: int
    others_rate: float
    p: float  # Corrected for all the groups and outcomes that were looked at.


@frozen
class Culprit:
    rule: Rule
    group_share: float  # Of the group's rows, those that get the outcome by this rule.
    others_share: float


@frozen
class Audit:
    protected: str
    target: Attribute
    groups: list[Group]
    disparity: Disparity
    is_tested: bool  # Whether the model tests the protected column itself.
    flips: int  # Rows whose decision changes if only that column does.
    culprits: list[Culprit]
    proxies: list[tuple[str, float]]  # Tested columns that go with the groups, and Cramer's V.

    @property
    def rows(self) -> int:
        return sum(group.rows for group in self.groups)

    @property
    def differs(self) -> bool:
        return self.disparity.p < LEVEL

    @property
    def small_groups(self) -> list[str]:
        return [group.name for group in self.groups if group.rows < FEW_ROWS]

    @property
    def judged(self) -> list[Group]:
        """The groups that are large enough or clearly differ, if that leaves two to compare."""
        clear = self.groups[self.disparity.group] if self.differs else None
        groups = [group for group in self.groups if group.rows >= FEW_ROWS or group is clear]
        return groups if len(groups) > 1 else []

    def ratio(self, outcome: int) -> float | None:
        """The lowest rate of an outcome over the highest, among the groups that can be judged."""
        rates = [group.rate(outcome) for group in self.judged or self.groups]
        return min(rates) / max(rates) if max(rates) else None


def audit(model: Model, examples: ExampleSet, protected: Attribute, column: Column) -> Audit:
    """`examples` holds the columns that the model tests, as `examples_for` reads them."""
    if examples.weights is not None:
        rows = _repeated_rows(memoryview(examples.weights).tolist())
        examples, column = examples.take(rows), take(column, rows)
    names, members = _bands(protected, column, _GROUP_BANDS)
    if not 2 <= len(names) <= MAX_GROUPS:
        raise LeafruleError(
            f"an audit needs 2 to {MAX_GROUPS} groups, and {protected.name!r} has {len(names):,}"
        )
    decided = model.predict(examples)
    counts = _cross(members, len(names), decided.label, len(model.target.values))
    groups = [Group(name, tuple(outcomes)) for name, outcomes in zip(names, counts, strict=True)]
    disparity = _clearest_disparity(groups)
    tested = [attribute.name for attribute in examples.attributes]
    is_tested = protected.name in tested
    flips = _count_flips(model, examples, protected.name, decided) if is_tested else 0
    culprits = _culprits(model, decided, members, disparity) if disparity.p < LEVEL else []
    proxies = _proxies(examples, protected.name, members, len(names))
    return Audit(
        protected.name, model.target, groups, disparity, is_tested, flips, culprits, proxies
    )


def _repeated_rows(weights: Sequence[float]) -> Sequence[int]:
    """An exact test counts people, so a row of weight 3 is three of them."""
    if any(weight % 1 for weight in weights) or sum(weights) > _MOST_PEOPLE:
        raise LeafruleError(
            f"an audit needs row weights that are whole numbers, {_MOST_PEOPLE:,} in all at most"
        )
    return array("i", (row for row, weight in enumerate(weights) for _ in range(int(weight))))


def _bands(attribute: Attribute, column: Column, bands: int) -> tuple[list[str], Sequence[int]]:
    """The groups' names, and each row's group."""
    cells = memoryview(column).tolist()
    known = sorted(
        cell for cell in cells if (cell != MISSING if attribute.is_nominal else cell == cell)
    )
    tops = list(dict.fromkeys(known))
    names = (
        [as_text(attribute.decode(top)) for top in tops[:MISSING]]
        if attribute.is_nominal or len(tops) <= _FEW_NUMBERS
        else []
    )
    if known and not names:
        tops = sorted({known[len(known) * band // bands - 1] for band in range(1, bands + 1)})
        starts = [0, *(bisect_left(known, top) + known.count(top) for top in tops)]
        names = [
            " to ".join(dict.fromkeys(as_text(attribute.decode(known[n])) for n in (a, b - 1)))
            for a, b in pairwise(starts)
        ]
    members = array("i", [bisect_left(tops, cell) if cell == cell else len(tops) for cell in cells])
    return names + ["(not given)"] * (len(known) < len(cells)), members


def _cross(down: Sequence[int], height: int, across: Sequence[int], width: int) -> list[list[int]]:
    pairs = Counter(zip(down, across, strict=True))
    return [[pairs[row, column] for column in range(width)] for row in range(height)]


def _clearest_disparity(groups: list[Group]) -> Disparity:
    """Each group is tested against the rest on each outcome, with Bonferroni's correction."""
    totals = [sum(counts) for counts in zip(*(group.outcomes for group in groups), strict=True)]
    rows, outcomes = sum(totals), sum(map(bool, totals))
    # With two groups, or two outcomes, the second test is the first one again.
    tests = (len(groups) if len(groups) > 2 else 1) * (outcomes if outcomes > 2 else 1)
    disparities = []
    for place, group in enumerate(groups):
        for outcome, (hits, total) in enumerate(zip(group.outcomes, totals, strict=True)):
            others = (total - hits) / (rows - group.rows)
            p = min(1.0, tests * fisher_p(hits, group.rows, total, rows))
            rank = (
                float(f"{p:.6g}"),
                group.rate(outcome) <= others,
                -abs(group.rate(outcome) - others) // 1e-9,
                total,
            )
            disparities.append((rank, Disparity(place, outcome, others, p)))
    return min(disparities, key=lambda pair: pair[0])[1]


def _stand_ins(model: Model, attribute: Attribute) -> Sequence[float]:
    """A cell for each answer that the model's tests of an attribute can give."""
    if attribute.is_nominal:
        cells: Sequence[float] = range(len(attribute.values))
    else:
        tests = (each for rule in model.rules() for each in rule.conditions)
        bounds = (each for each in tests if isinstance(each, Bound) and each.attribute == attribute)
        cells = [*sorted({bound.threshold for bound in bounds}), math.inf]
    steps = min(len(cells) - 1, _MOST_STAND_INS) or 1
    return [cells[(len(cells) - 1) * step // steps] for step in range(steps + 1)]


def _count_flips(model: Model, examples: ExampleSet, protected: str, decided: Predictions) -> int:
    place, flipped = examples.position_of(protected), set[int]()
    known, columns = examples.attributes[place], list(examples.columns)
    for cell in _stand_ins(model, known):
        columns[place] = array("H" if known.is_nominal else "d", [cell]) * len(examples)
        changed = model.predict(evolve(examples, columns=tuple(columns))).label
        flipped.update(
            row for row, (a, b) in enumerate(zip(decided.label, changed, strict=True)) if a != b
        )
    return len(flipped)


def _culprits(
    model: Model, decided: Predictions, members: Sequence[int], disparity: Disparity
) -> list[Culprit]:
    """The rules whose shares of the group and of the others make up most of the disparity."""
    inside = members.count(disparity.group)
    rows = zip(members, decided.rule, decided.label, strict=True)
    given = Counter(
        (member == disparity.group, rule)
        for member, rule, label in rows
        if label == disparity.outcome
    )
    culprits = [
        Culprit(
            rule,
            given[True, rule.number] / inside,
            given[False, rule.number] / (len(members) - inside),
        )
        for rule in model.rules()
    ]
    sign = 1 if sum(each.group_share - each.others_share for each in culprits) > 0 else -1
    culprits.sort(key=lambda each: sign * (each.others_share - each.group_share))
    return [
        each
        for each in culprits[:_MOST_RULES]
        if sign * (each.group_share - each.others_share) > _LEAST_RULE_DIFFERENCE
    ]


def _proxies(
    examples: ExampleSet, protected: str, members: Sequence[int], groups: int
) -> list[tuple[str, float]]:
    found = []
    for attribute, column in zip(examples.attributes, examples.columns, strict=True):
        if attribute.name != protected:
            names, bands = _bands(attribute, column, _PROXY_BANDS)
            strength, p = association(_cross(members, groups, bands, len(names)))
            if strength >= _PROXY_STRENGTH and p < _PROXY_LEVEL:
                found.append((attribute.name, strength))
    return sorted(found, key=lambda pair: -pair[1])
