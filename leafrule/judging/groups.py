"""What groups of rows get, be it classes or a number, and which group stands out most."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import fsum

from attrs import evolve, frozen

from leafrule.judging.significance import fisher_p, mean_interval, permutation_p, wilson_interval

FEW_ROWS = 30  # In a smaller group, only a glaring difference would show.


@frozen
class Group:
    """Each class is an outcome."""

    name: str
    rows: int
    sums: tuple[float, ...]  # How many of its rows get each outcome.

    def rate(self, outcome: int) -> float:
        return self.sums[outcome] / self.rows

    def interval(self, outcome: int) -> tuple[float, float]:
        return wilson_interval(int(self.sums[outcome]), self.rows)

    def p(self, outcome: int, total: float, all_rows: int) -> float:
        """The chance of standing out so far from all the rows, which have this total."""
        return fisher_p(int(self.sums[outcome]), self.rows, int(total), all_rows)


@frozen
class NumberGroup(Group):
    """It has one outcome, whose rate is the number's mean."""

    variance: float
    overall_variance: float

    def interval(self, outcome: int) -> tuple[float, float]:
        """A few rows cannot tell their own variance."""
        variance = self.overall_variance if self.rows < FEW_ROWS else self.variance
        return mean_interval(self.rate(0), variance, self.rows)

    def p(self, outcome: int, total: float, all_rows: int) -> float:
        excess = self.rate(0) - total / all_rows
        return permutation_p(excess, self.rows, self.overall_variance, all_rows)


def groups_of(
    names: Sequence[str], members: Sequence[int], answers: Sequence[float], classes: int
) -> list[Group]:
    """From each row's group, and its class or number. Rows without one are left out."""
    if classes:
        pairs = Counter(zip(members, answers, strict=True))
        counts = [tuple(pairs[n, label] for label in range(classes)) for n in range(len(names))]
        return [Group(name, sum(own), own) for name, own in zip(names, counts, strict=True)]
    numbers: list[list[float]] = [[] for _ in names]
    for member, number in zip(members, answers, strict=True):
        if number == number:
            numbers[member].append(number)
    overall = _variance([number for own in numbers for number in own])
    return [
        NumberGroup(name, len(own), (fsum(own),), _variance(own), overall)
        for name, own in zip(names, numbers, strict=True)
    ]


def _variance(numbers: Sequence[float]) -> float:
    if not numbers or min(numbers) == max(numbers):  # Rounding must not make a difference of this.
        return 0.0
    mean = fsum(numbers) / len(numbers)
    return fsum((number - mean) ** 2 for number in numbers) / len(numbers)


def others_rate(groups: Sequence[Group], group: int, outcome: int) -> float | None:
    others = [each for place, each in enumerate(groups) if place != group]
    rows = sum(each.rows for each in others)
    return sum(each.sums[outcome] for each in others) / rows if rows else None


@frozen
class Disparity:
    """The clearest case of a group getting an outcome more, or less, than everyone else."""

    group: int
    outcome: int
    others_rate: float
    p: float  # Corrected for all the groups and outcomes that were looked at.


def clearest_disparity(groups: Sequence[Group]) -> Disparity:
    """Each group is tested against the rest on each outcome, with Bonferroni's correction."""
    totals = [sum(sums) for sums in zip(*(group.sums for group in groups), strict=True)]
    outcomes = sum(map(bool, totals))
    # With two groups, or two outcomes, the second test is the first one again.
    tests = (len(groups) if len(groups) > 2 else 1) * (outcomes if outcomes > 2 else 1)

    def rank(each: Disparity) -> tuple[float, ...]:
        excess = groups[each.group].rate(each.outcome) - each.others_rate
        return float(f"{each.p:.6g}"), excess <= 0, -abs(excess) // 1e-9, totals[each.outcome]

    corrected = (evolve(x, p=min(1.0, tests * x.p)) for x in _disparities(groups, totals))
    return min(corrected, key=rank)


def _disparities(groups: Sequence[Group], totals: Sequence[float]) -> Iterator[Disparity]:
    rows = sum(group.rows for group in groups)
    for place, group in enumerate(groups):
        for outcome, total in enumerate(totals):
            others = others_rate(groups, place, outcome) or 0.0
            yield Disparity(place, outcome, others, group.p(outcome, total, rows))
