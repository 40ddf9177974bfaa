"""ID3 as the textbook has it, slow and obvious, for complete tables."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2

IMPURITIES = {
    "gain": lambda shares: -sum(p * log2(p) for p in shares),
    "gini": lambda shares: 1 - sum(p * p for p in shares),
    "pairwise": lambda shares: sum(p * q for p, q in combinations(shares, 2)),
}


def counts(rows):
    total = Counter()
    for row in rows:
        total[row.label] += row.weight
    return total


def gain(rows, parts, split):
    def weighted(some):
        weights = counts(some)
        return weights.total() * IMPURITIES[split]([n / weights.total() for n in weights.values()])

    return (weighted(rows) - sum(weighted(part) for part in parts if part)) / counts(rows).total()


def tests_of(rows, attribute, everything):
    """Each way to divide the rows: a list of a condition's text and its rows."""
    name = attribute.name
    if attribute.is_nominal:
        yield [(f"{name} = {v}", [r for r in rows if r[name] == v]) for v in attribute.values]
        return
    for low, high in pairwise(sorted({row[name] for row in rows})):
        limit = max(row[name] for row in everything if row[name] <= (low + high) / 2)
        yield [
            (f"{name} <= {limit:g}", [row for row in rows if row[name] <= limit]),
            (f"{name} > {limit:g}", [row for row in rows if row[name] > limit]),
        ]


def first_best(scored):
    best = None
    for score, item in scored:
        if best is None or score > best[0] + 1e-6:
            best = score, item
    return best


def id3(examples, split):
    """Each leaf's conditions and class."""
    everything = list(examples)

    def leaves(rows, path, fallback):
        weights = counts(rows)
        label = max(examples.target.values, key=weights.__getitem__) if rows else fallback
        bests = [
            first_best(
                (gain(rows, [part for _, part in test], split), test)
                for test in tests_of(rows, attribute, everything)
                if sum(bool(part) for _, part in test) > 1
            )
            for attribute in examples.attributes
        ]
        if len(weights) < 2 or not any(bests):
            return [(path, label)]
        test = first_best(filter(None, bests))[1]
        return [leaf for text, part in test for leaf in leaves(part, [*path, text], label)]

    return leaves(everything, [], None)
