"""How well one class's probability ranks the rows. Rows with equal probabilities stay together."""

from collections.abc import Iterator
from itertools import accumulate
from math import sqrt
from typing import Any, Self

from attrs import field, frozen

from leafrule_engine.columns.ranking import Ranking, Sorter
from leafrule_engine.runtime.buffers import Doubles

TOP_SHARE = 0.1


@frozen
class ClassRanking:
    """For each different probability, falling: the rows that got it, in the class and out of it."""

    label: str
    chances: tuple[float, ...] = field(repr=False)
    hits: tuple[float, ...] = field(repr=False)
    others: tuple[float, ...] = field(repr=False)

    @classmethod
    def of(cls, label: str, chance: Doubles, as_hit: Doubles, as_other: Doubles) -> Self:
        """From each row's probability, and its weight in the class and out of it."""
        ranking = Ranking(chance)
        ranking.rank(Sorter(len(chance)))
        columns: list[Any] = [ranking.weights_by_level(each) for each in (as_hit, as_other)]
        columns = [each[: ranking.level_count] for each in (ranking.view("levels"), *columns)]
        levels = [each for each in zip(*columns, strict=True) if each[1] or each[2]][::-1]
        return cls(label, *(tuple(each[place] for each in levels) for place in range(3)))

    @property
    def positives(self) -> float:
        return sum(self.hits)

    @property
    def negatives(self) -> float:
        return sum(self.others)

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def rate(self) -> float:
        return self.positives / self.total

    def flagged(self) -> Iterator[tuple[float, float, float]]:
        """Each probability, with the hits and the others that got at least as much."""
        return zip(self.chances, accumulate(self.hits), accumulate(self.others), strict=True)

    @property
    def auc(self) -> float | None:
        """The chance that a row of the class outranks one that is not. A tie counts as half."""
        if not (pairs := self.positives * self.negatives):
            return None
        steps = zip(accumulate(self.hits), self.hits, self.others, strict=True)
        return sum((above - tied / 2) * others for above, tied, others in steps) / pairs

    def auc_error(self, rows_per_weight: float) -> float:
        """Its standard error, after Hanley and McNeil."""
        if (auc := self.auc) is None:
            return 0.0
        hits, others = (max(1.0, x * rows_per_weight) for x in (self.positives, self.negatives))
        two_hits, two_others = auc / (2 - auc) - auc**2, 2 * auc**2 / (1 + auc) - auc**2
        variance = auc * (1 - auc) + (hits - 1) * two_hits + (others - 1) * two_others
        return sqrt(max(0.0, variance) / hits / others)

    @property
    def average_precision(self) -> float | None:
        if not self.positives:
            return None
        steps = zip(self.hits, self.flagged(), strict=True)
        return (
            sum(new * hits / (hits + others) for new, (_, hits, others) in steps) / self.positives
        )

    @property
    def brier(self) -> float:
        """The mean squared error of the probability."""
        levels = zip(self.chances, self.hits, self.others, strict=True)
        return sum(hits * (1 - p) ** 2 + others * p**2 for p, hits, others in levels) / self.total

    def hits_in_top(self, share: float) -> float:
        """Where the cut falls among equal rows, they count in proportion, as if drawn by lot."""
        room, found = share * self.total, 0.0
        for hits, others in zip(self.hits, self.others, strict=True):
            if hits + others >= room:
                return found + hits * room / (hits + others)
            room, found = room - hits - others, found + hits
        return found

    @property
    def lift(self) -> float | None:
        """How many times commoner the class is in the top tenth than among all the rows."""
        return self.hits_in_top(TOP_SHARE) / TOP_SHARE / self.positives if self.positives else None
