"""Groups a many-valued column's values by the class that they point to.

Grouping by class would make any column look good on the training rows. So it is done only if rows
that share a value agree in class far more often than by chance, and each group is charged for the
part of its lead that is likely to be luck.
"""

from collections import Counter
from collections.abc import Iterable
from math import sqrt

from leafrule.learners.bins import Group
from leafrule_engine.data.attribute import MISSING

_LEAST_DEVIATIONS = 4.0  # Agreement must lie this many standard deviations above chance.
_GRADES = 4  # A class's values are graded by their lead, so that a rule can take only the surest.


def groups_by_class(column: Iterable[int], labels: Iterable[int]) -> list[Group]:
    """The groups, class by class. There are none if the column may well be noise."""
    by_value: dict[int, dict[int, int]] = {}
    by_class: Counter[int] = Counter()
    for (code, label), count in sorted(Counter(zip(column, labels, strict=True)).items()):
        if code != MISSING:
            by_value.setdefault(code, {})[label] = count
            by_class[label] += count
    total = by_class.total()
    prior = {label: count / total for label, count in by_class.items()}
    agreement = _agreement(by_value.values(), prior)
    members: dict[tuple[int, int], list[tuple[int, float]]] = {}
    for code, counts in by_value.items() if agreement else ():
        rows = sum(counts.values())
        # A lead runs from 0, at the class's share of all rows, to 1, where a value has no other.
        lead, label = max(((n / rows - prior[c]) / (1 - prior[c]), c) for c, n in counts.items())
        reliability = rows * agreement / (1 + (rows - 1) * agreement)  # Spearman and Brown's.
        grade = min(_GRADES - 1, int(_GRADES * lead * reliability))
        luck = (1 - reliability) * (counts[label] - rows * prior[label])
        members.setdefault((label, -grade), []).append((code, luck))
    return [
        Group(tuple(code for code, _ in values), sum(luck for _, luck in values))
        for _, values in sorted(members.items())
    ]


def _agreement(by_value: Iterable[dict[int, int]], prior: dict[int, float]) -> float:
    """How far two rows with one value agree in class: 0 for no more than luck explains, 1 always.

    This is the intraclass correlation. Each row is set against the other rows with its value.
    """
    chance = sum(share**2 for share in prior.values())
    excess = most = pairs = 0.0
    for counts in by_value:
        if (rows := sum(counts.values())) > 1:
            expected = sum(n * (2 * prior[label] - chance) for label, n in counts.items())
            excess += sum(n * (n - 1) for n in counts.values()) / (rows - 1) - expected
            most += rows - expected
            pairs += 2 * rows / (rows - 1)  # The pairs' squared weights.
    pair_variance = chance - 2 * sum(share**3 for share in prior.values()) + chance**2
    if excess <= _LEAST_DEVIATIONS * sqrt(max(0.0, pairs * pair_variance)):
        return 0.0
    return excess / most
