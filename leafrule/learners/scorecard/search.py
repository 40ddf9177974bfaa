"""Searches for a card's terms, in rounds: propose many, then add, drop and swap while that pays."""

import math
from array import array
from collections.abc import Iterator
from heapq import nlargest

from leafrule.learners.scorecard.features import Term, Test
from leafrule.learners.scorecard.fitting import START, Fit
from leafrule_engine.runtime import progress
from leafrule_engine.scorecard.choosing import Scanner, Stepwise

MOST_CONDITIONS = 3

# Prices, in units of deviance. A term of pure noise gains 1 on average, and the best of many more.
_CONDITION = 2.0
_CUT_BIT = 0.8  # For each bit that it takes to say which cut. Neighbours share their luck.
_GROUP_BIT = 1.15  # And to say which values.
_KNOT = 2.5  # For each bound of a straight effect that is not the column's own.
_JOINT = 4.0  # For each condition after the first, as there are far more such rules.
_COLUMN = 6.0  # For using a column at all.
_COLUMNS_PER_USED = 4  # Where the table has more than these, a column costs more.
_LEAST_SHARE = (
    0.0004  # Of the deviance at the start. A condition that gains less is not worth reading.
)

_LEAST_ROWS = 10.0  # On either side of a condition, where the target is a number.
_MOST_ROUNDS = 20
_GROWTH, _FIRST_LINES = 1.5, 3  # Of a card in one round, as later lines need later proposals.
_PROPOSALS = 25  # Of each sort, in a round.
_HALVED_FEATURES = 30

Scored = tuple[float, Term]


class Search:
    def __init__(self, fit: Fit, most_lines: int) -> None:
        self._fit, self._features, self._most_lines = fit, fit.features, most_lines
        self._scanner = Scanner(
            fit.design, 0.0 if fit.is_logistic else min(_LEAST_ROWS, fit.rows / 10)
        )
        self._least_gain = _LEAST_SHARE * fit.deviance
        self._test_prices: dict[Test, float] = {}
        self._dues: list[float] = []  # The fees that the card has not paid yet.

    def run(self) -> None:
        """It ends when a wide round, which also looks within halves of the table, changes nothing."""
        fit, seen, is_wide = self._fit, {frozenset([START])}, False
        for done in range(_MOST_ROUNDS):
            progress.report("searching", done / _MOST_ROUNDS)
            self._choose(self._proposals(is_wide))
            is_old = frozenset(fit.terms) in seen
            if is_old and is_wide:
                break
            seen.add(frozenset(fit.terms))
            is_wide = is_old
        for _ in fit.terms:  # A logistic line is judged afresh once its points have settled.
            count = len(fit.terms)
            self._choose([])
            if len(fit.terms) == count:
                break

    # ---- Choosing

    def _choose(self, proposals: list[Term]) -> None:
        fit = self._fit
        terms = list(dict.fromkeys([*fit.terms, *proposals]))
        fit.load(terms)
        gram, slopes, squares = fit.design.products()
        prices, noise = array("d", [0.0]), fit.noise
        for place, term in enumerate(terms[1:], 1):
            own_noise, weight = noise, gram[place * len(terms) + place]
            if weight and not fit.is_logistic:  # Among wild rows, luck gains more.
                mean = 0.0 if term.stretch else slopes[place] / weight
                own_noise = max(noise, squares[place] / weight - mean * mean)
            least = self._least_gain * max(1, len(term.tests))
            prices.append(max(self._price(term) * own_noise, least))
        stepwise = Stepwise(gram, slopes, fit.points, fit.ridges(terms, fit.points, gram))
        most = min(self._most_lines, int(len(fit.terms) * _GROWTH) + _FIRST_LINES)
        fees = array("d", [fee * noise for fee in self._fees()])
        stepwise.choose(prices, [term.features for term in terms], fees, most)
        chosen = stepwise.points()
        guesses = [list(chosen.values())]
        if fit.is_logistic:
            guesses.append([fit.points[x] if x < len(fit.points) else 0.0 for x in chosen])
        fit.take([terms[place] for place in chosen], *guesses)
        if fit.is_logistic:
            fit.settle()
            for place, points in enumerate(fit.points[1:], 1):
                fit.design.stiffen(place, points)

    def _used(self) -> set[int]:
        return {feature for term in self._fit.terms for feature in term.features}

    def _fees(self) -> list[float]:
        """What it costs to use each feature at all: more, the more of them have proved useless.

        Grading values by their mean gains about 1 for each of them by luck alone.
        """
        useful = len(self._used()) + 1
        fee = _COLUMN + 2 * math.log(max(1.0, len(self._features) / useful / _COLUMNS_PER_USED))
        return [fee + each.graded + 3 * math.sqrt(2 * each.graded) for each in self._features]

    def _price(self, term: Term) -> float:
        if term.stretch:
            feature, low, high = term.stretch
            knots = self._features[feature].knots
            return _CONDITION + _KNOT * ((low > knots[0]) + (high < knots[-1]))
        return sum(map(self._test_price, term.tests)) + _JOINT * (len(term.tests) - 1)

    def _test_price(self, test: Test) -> float:
        if test not in self._test_prices:
            feature = self._features[test[0]]
            bins = feature.filled.bit_count()
            if feature.is_ordered or bins == 2:
                choice = _CUT_BIT * math.log2(bins - 1)
            else:
                choice = _GROUP_BIT * math.log2(math.comb(bins, test[1].bit_count()))
            self._test_prices[test] = _CONDITION + choice
        return self._test_prices[test]

    # ---- Proposing

    def _proposals(self, is_wide: bool) -> list[Term]:
        fit, scanner = self._fit, self._scanner
        used = self._used()
        self._dues = [0.0 if x in used else fee for x, fee in enumerate(self._fees())]
        scanner.ridge = fit.noise
        scanner.bit_price, scanner.knot_price = _GROUP_BIT * fit.noise, _KNOT * fit.noise
        scanner.focus(0, 0.0)
        single = self._refined((), True, _PROPOSALS)
        straight = [x for place in range(len(self._features)) for x in self._stretches(place)]
        best = [term for _, term in nlargest(_PROPOSALS, single + straight)]
        parents = dict.fromkeys(self._parents(best, is_wide))
        joint = [x for parent in parents for x in self._refined(parent, True, 2)]
        revised = [x for place in range(1, len(fit.terms)) for x in self._revised(place)]
        return [*best, *(term for _, term in nlargest(_PROPOSALS, joint)), *revised]

    def _parents(self, best: list[Term], is_wide: bool) -> Iterator[tuple[Test, ...]]:
        """The sets of rows within which one more condition is sought."""
        terms = self._fit.terms[1:]
        for term in terms:
            if 0 < len(term.tests) < MOST_CONDITIONS:
                yield term.tests
            if len(term.tests) == 1 or is_wide:
                for test in term.tests:
                    yield from ((test,), (self._opposite(test),))
            if len(term.tests) == MOST_CONDITIONS and is_wide:
                yield from (_without(term.tests, test) for test in term.tests)
        halved = [term.stretch[0] for term in terms if term.stretch]
        if is_wide:
            halved += [term.features[0] for term in best] + list(range(len(self._features)))
        for place in list(dict.fromkeys(halved))[:_HALVED_FEATURES]:
            feature = self._features[place]
            low = feature.filled & ((2 << feature.middle) - 1)
            if low == feature.filled & ((1 << feature.bins.count) - 1):
                low &= (1 << feature.middle) - 1
            if low:
                yield from (((place, low),), (self._opposite((place, low)),))

    def _opposite(self, test: Test) -> Test:
        return test[0], self._features[test[0]].filled ^ test[1]

    def _refined(self, parent: tuple[Test, ...], is_contrast: bool, count: int) -> list[Scored]:
        """The best rules that have one more condition than the parent."""
        noise, dues = self._fit.noise, self._dues
        found = self._scanner.best_tests(self._fit.bitset(Term(parent)), is_contrast)
        net = nlargest(count, [(gain / noise - dues[x], x, mask) for gain, x, mask in found])
        terms = ((gain, self._joined(parent, feature, mask)) for gain, feature, mask in net)
        return [(gain - self._price(term), term) for gain, term in terms]

    def _joined(self, parent: tuple[Test, ...], place: int, mask: int) -> Term:
        """Two tests of one feature become one, unless they are a lower bound and an upper one."""
        feature = self._features[place]
        mask &= feature.filled
        lowest = feature.filled & -feature.filled
        for test in parent:
            if test[0] == place and not (feature.is_ordered and (test[1] ^ mask) & lowest):
                parent, mask = _without(parent, test), mask & test[1]
        return Term(tuple(sorted((*parent, (place, mask)), key=lambda test: (test[0], -test[1]))))

    def _stretches(self, place: int) -> list[Scored]:
        feature, noise = self._features[place], self._fit.noise
        if not (knots := feature.knots):
            return []
        found = self._scanner.best_stretches(
            place, self._fit.columns[place], knots, feature.median, feature.middle
        )
        return [
            (gain / noise - _CONDITION - self._dues[place], Term((), (place, knots[a], knots[b])))
            for gain, a, b in found
            if gain
        ]

    def _revised(self, place: int) -> Iterator[Term]:
        """What might stand in a line's place: it with a condition less, or with another for it."""
        term = self._fit.terms[place]
        self._scanner.focus(place, self._fit.points[place])
        if term.stretch:
            knots = self._features[term.stretch[0]].knots
            yield from (found for _, found in self._stretches(term.stretch[0])[:1])
            yield Term((), (term.stretch[0], knots[0], knots[-1]))
        for test in term.tests:
            rest = _without(term.tests, test)
            yield from (found for _, found in self._refined(rest, False, 1))
            yield Term(rest)


def _without(tests: tuple[Test, ...], test: Test) -> tuple[Test, ...]:
    return tuple(each for each in tests if each != test)
