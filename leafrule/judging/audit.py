"""Whether a model's decisions differ between groups, and how the difference comes about."""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from operator import ne
from random import Random

from attrs import evolve, frozen

from example_class import LeafruleError
from leafrule.judging.groups import FEW_ROWS, Disparity, Group, clearest_disparity, groups_of
from leafrule.judging.significance import association
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule_engine.conditions import Bound, Condition, among
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import take, view

LEVEL = 0.05  # At most this share of audits of an even-handed model raise the alarm.
MAX_GROUPS = 30
_PROXY_STRENGTH, _PROXY_LEVEL = 0.1, 0.001
_FEW_NUMBERS, _GROUP_BANDS, _PROXY_BANDS = 8, 4, 8
_MOST_STAND_INS = 64  # Each costs a prediction for every row.
_MOST_PEOPLE = 20_000_000
_MOST_RULES, _LEAST_RULE_DIFFERENCE = 5, 0.005
_MOST_SCORED = 5_000  # Rows on each side, whose points are added up one by one.


@frozen
class Culprit:
    rule: Rule
    # Of each side's rows, the share that gets the outcome by this rule; or its mean points.
    group_share: float
    others_share: float


@frozen
class Audit:
    protected: str
    target: Attribute
    groups: list[Group]
    labelled: list[Group]  # The same groups by the table's own labels, if it has any.
    disparity: Disparity
    is_tested: bool  # Whether the model tests the protected column itself.
    flips: int  # Rows whose decision changes if only that column does.
    culprits: list[Culprit]
    adds_points: bool  # Whether the rules overlap, so that none decides a row by itself.
    footnotes: list[str]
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
    classes = len(model.target.values)
    groups = groups_of(names, members, decided.label if classes else decided.value, classes)
    labelled = groups_of(names, members, view(examples.labels), len(examples.target.values))
    disparity = clearest_disparity(groups)
    is_tested = protected.name in [attribute.name for attribute in examples.attributes]
    adds_points = bool(model.points_of(lambda attribute: attribute.encode(None)))
    culprits = []
    if disparity.p < LEVEL:
        is_inside = [member == disparity.group for member in members]
        culprits = (
            _by_points(model, examples, is_inside)
            if adds_points
            else _by_decisions(model, decided, is_inside, disparity.outcome)
        )
    return Audit(
        protected.name,
        model.target,
        groups,
        labelled if any(each.rows for each in labelled) else [],
        disparity,
        is_tested,
        _count_flips(model, examples, protected.name, decided) if is_tested else 0,
        [evolve(each, rule=_by_name(each.rule, protected, column)) for each in culprits],
        adds_points,
        model.footnotes(),
        _proxies(examples, protected.name, members, len(names)),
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


def _stand_ins(model: Model, attribute: Attribute) -> Sequence[float]:
    """A cell for each answer that the model's tests of an attribute can give."""
    if attribute.is_nominal:
        cells: Sequence[float] = range(len(attribute.values))
    else:
        tests = (each for rule in model.rules() for each in rule.conditions)
        bounds = (each for each in tests if isinstance(each, Bound) and each.attribute == attribute)
        cells = [-math.inf, *sorted({bound.threshold for bound in bounds})[1:], math.inf]
    steps = min(len(cells) - 1, _MOST_STAND_INS) or 1
    return [cells[(len(cells) - 1) * step // steps] for step in range(steps + 1)]


def _count_flips(model: Model, examples: ExampleSet, protected: str, decided: Predictions) -> int:
    place, flipped = examples.position_of(protected), set[int]()
    known, columns = examples.attributes[place], list(examples.columns)
    for cell in _stand_ins(model, known):
        columns[place] = array("H" if known.is_nominal else "d", [cell]) * len(examples)
        changed = model.predict(evolve(examples, columns=tuple(columns)))
        differs = map(ne, decided.label or decided.value, changed.label or changed.value)
        flipped.update(compress(range(len(examples)), differs))
    return len(flipped)


def _by_decisions(
    model: Model, decided: Predictions, is_inside: list[bool], outcome: int
) -> list[Culprit]:
    """The rules whose shares of the group and of the others make up most of the disparity."""
    inside, rows = sum(is_inside), zip(is_inside, decided.rule, strict=True)
    given = Counter(compress(rows, map(outcome.__eq__, decided.label)) if decided.classes else rows)
    found = [
        Culprit(
            x, given[True, x.number] / inside, given[False, x.number] / (len(is_inside) - inside)
        )
        for x in model.rules()
    ]
    # Every rule gives some number, so the shares cancel out, and the group's own rules are named.
    return _foremost(found, _LEAST_RULE_DIFFERENCE, None if decided.classes else 1)


def _by_points(model: Model, examples: ExampleSet, is_inside: list[bool]) -> list[Culprit]:
    """The lines whose mean points differ most between the group and the others."""
    columns = {
        x.name: view(cells) for x, cells in zip(examples.attributes, examples.columns, strict=True)
    }

    def mean_points(side: bool) -> list[float]:
        rows = [row for row, each in enumerate(is_inside) if each == side]
        rows = Random(1).sample(rows, min(len(rows), _MOST_SCORED))
        points = [model.points_of(lambda x, row=row: columns[x.name][row]) for row in rows]  # type: ignore[misc]
        return [sum(line) / len(rows) for line in zip(*points, strict=True)]

    found = list(map(Culprit, model.rules(), mean_points(True), mean_points(False)))
    total = sum(each.group_share - each.others_share for each in found)
    return _foremost(found, abs(total) * _LEAST_RULE_DIFFERENCE, None)


def _foremost(found: list[Culprit], least: float, sign: int | None) -> list[Culprit]:
    """Those that differ most in one direction, which unless told is that of them all together."""
    sign = sign or (1 if sum(each.group_share - each.others_share for each in found) > 0 else -1)
    ranked = sorted(found, key=lambda each: sign * (each.others_share - each.group_share))
    return [x for x in ranked[:_MOST_RULES] if sign * (x.group_share - x.others_share) > least]


def _by_name(rule: Rule, protected: Attribute, column: Column) -> Rule:
    """Where a few numbers stand for the groups, "gender > 1" is better said as "gender = 2"."""
    bounds = [
        x for x in rule.conditions if isinstance(x, Bound) and x.attribute.name == protected.name
    ]
    if not bounds or protected.is_nominal:
        return rule
    cells = sorted({cell for cell in view(column) if cell == cell})
    names = {as_text(protected.decode(cell)): cell for cell in cells[: _FEW_NUMBERS + 1]}
    passing = [name for name, cell in names.items() if all(each.passes(cell) for each in bounds)]
    if len(cells) > _FEW_NUMBERS or not 0 < len(passing) < len(names):
        return rule
    or_missing = all(each.says_missing for each in bounds)
    named: Condition = among(Attribute(protected.name, values=tuple(names)), passing, or_missing)
    kept = (named if x is bounds[0] else x for x in rule.conditions if x not in bounds[1:])
    return evolve(rule, conditions=tuple(kept))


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
