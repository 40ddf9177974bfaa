"""The scorecard learner. docs/scorecards.md gives the method."""

import math
from array import array
from operator import mul
from random import Random
from typing import Any

from attrs import evolve

from example_class import LeafruleError
from leafrule.learners.bins import MOST_ROWS
from leafrule.learners.scorecard.features import features_of, sharp_cuts
from leafrule.learners.scorecard.fitting import Fit
from leafrule.learners.scorecard.rounding import DOUBLING, Scale, rounded_card
from leafrule.learners.scorecard.search import Search
from leafrule.models.scorecard.model import Scorecard
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.algorithms import TreeOptions
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import list_some
from leafrule_engine.options import is_count, require
from leafrule_engine.runtime.buffers import Doubles, Ints, take, view

MOST_LINES = 60  # Unless told: a page.
_MANY_POINTS = 60  # A card with such a rule gets a coarser scale, so that points stay small.
_TREE_DEPTH = 4


def learn(
    examples: ExampleSet | TrainingSet,
    _: str,
    *,
    max_rules: int | None = None,
    **shared: Any,
) -> Scorecard:
    """`max_rules` counts the lines, and not the start. Only a large table's sample uses the seed."""
    require(max_rules is None or is_count(max_rules, 1), "max-rules", max_rules, "1 or more")
    options = TreeOptions(**shared)
    training = TrainingSet.of(examples, options.n_jobs)
    examples, sample = training.examples, training.sample()
    _check_classes(examples)
    weighted = training.sample(options.class_weight) if options.class_weight else sample
    card = Scorecard(
        attributes=examples.attributes,
        target=examples.target,
        start=0.0,
        lines=(),
        counts=tuple(sample.counts) or (sample.total,),
        weighted=examples.weights is not None,
        costs=training.costs(options.cost),
    )
    if examples.target.is_nominal:
        card, targets, scale = _for_classes(card, examples, weighted)
    else:
        card, targets, scale = _for_a_number(card, examples, sample)
    if not scale.unit:
        return evolve(card, why_one_rule="every row has the same target")
    fit = _fitted(training, sample, targets, options, max_rules or MOST_LINES)
    if fit.is_logistic and _most_points(fit) * scale.unit > _MANY_POINTS:
        card, scale = evolve(card, doubling=DOUBLING / 2), Scale(scale.centre / 2, scale.unit / 2)
    start, lines = rounded_card(fit, scale, view(take(sample.weights, sample.rows)))
    tested = {each.attribute.name: each.attribute for line in lines for each in line.tests}
    attributes = tuple(tested.get(each.name, each) for each in examples.attributes)
    reason = "" if lines else "no line gains more than luck would"
    return evolve(card, attributes=attributes, start=start, lines=tuple(lines), why_one_rule=reason)


def _fitted(
    training: TrainingSet, sample: Sample, targets: Doubles, options: TreeOptions, most_lines: int
) -> Fit:
    """The lines may be sought in a sample, but their points are fitted to all the rows."""
    examples, are_repeats = training.examples, options.weights_are_repeats
    weights, rows = _as_rows(training, sample, are_repeats)
    shallow = {"max_depth": _TREE_DEPTH, "unpruned": True, "n_jobs": options.n_jobs}
    tree = DecisionTree.learn(training, "cart", weights_are_repeats=are_repeats, **shallow).tree
    features = list(features_of(training, sample, targets, sharp_cuts(tree, rows)))
    searched = _searched_rows(sample, examples, Random(int(options.seed)))
    found = fit = Fit(features, examples, searched, weights, targets)
    Search(found, most_lines).run()
    if len(searched) < sample.size:
        fit = Fit(features, examples, sample.rows, weights, targets)
    fit.take(found.terms, found.points)
    fit.settle(only_start=True)
    fit.settle()
    fit.discount_luck()
    return fit


def _most_points(fit: Fit) -> float:
    return max(
        (abs(x) for x, term in zip(fit.points, fit.terms, strict=True) if term.tests), default=0.0
    )


def _check_classes(examples: ExampleSet) -> None:
    target = examples.target
    if len(target.values) == 1:
        only = target.values[0]
        raise LeafruleError(
            f"a scorecard needs two classes, but {target.name!r} has one class: {only!r}"
        )
    if len(target.values) > 2:
        raise LeafruleError(
            f"a scorecard needs a number or two classes, but {target.name!r} has "
            f"{len(target.values)}: {list_some(target.values)}; "
            "use --algorithm compact, cart or c45, or make a column for one class against the rest"
        )


def _for_classes(
    card: Scorecard, examples: ExampleSet, weighted: Sample
) -> tuple[Scorecard, Doubles, Scale]:
    """Weighing a class multiplies its odds everywhere, so class weights move only the start."""
    positive, unit = card.rarer_class or 0, DOUBLING / math.log(2)
    card = evolve(card, positive=positive, doubling=DOUBLING)
    targets = array("d", map(positive.__eq__, view(examples.labels)))
    real, given = card.counts, weighted.counts
    if not all(given):  # The class without rows is given half of one.
        odds = math.log(2 * weighted.size) * (1 if given[positive] else -1)
        return evolve(card, start=round(unit * odds) + 0.0), targets, Scale(0.0, 0.0)
    factors = [math.log(given[label]) - math.log(real[label]) for label in (0, 1)]
    return card, targets, Scale(unit * (factors[positive] - factors[1 - positive]), unit)


def _for_a_number(
    card: Scorecard, examples: ExampleSet, sample: Sample
) -> tuple[Scorecard, Doubles, Scale]:
    numbers, weights = (view(take(x, sample.rows)) for x in (examples.labels, sample.weights))
    is_constant = min(numbers) == max(numbers)
    mean = numbers[0] if is_constant else math.fsum(map(mul, numbers, weights)) / sample.total
    squares = (
        weight * (number - mean) ** 2 for number, weight in zip(numbers, weights, strict=True)
    )
    spread = math.sqrt(math.fsum(squares) / sample.total)
    targets = array("d", [(number - mean) / (spread or 1.0) for number in view(examples.labels)])
    return evolve(card, start=mean, target_mean=mean), targets, Scale(mean, spread)


def _as_rows(training: TrainingSet, sample: Sample, are_repeats: bool) -> tuple[Doubles, float]:
    """Weights that add up to the rows that they are worth, by Kish's formula; and that number."""
    weights: Doubles = sample.weights
    if are_repeats or training.examples.weights is None:
        return weights, sample.total
    shares = [weights[row] / sample.total for row in sample.rows]
    rows = 1 / math.fsum(map(mul, shares, shares))
    return array("d", [weight / sample.total * rows for weight in weights]), rows


def _searched_rows(sample: Sample, examples: ExampleSet, dice: Random) -> Ints:
    """A large table's sample keeps what it can of the rarer class. That changes only the start."""
    if sample.size <= MOST_ROWS:
        return sample.rows  # type: ignore[no-any-return]
    groups = [sample.rows.tolist()]
    if examples.target.is_nominal:
        labels = view(examples.labels)
        groups = sorted(([row for row in groups[0] if labels[row] == x] for x in (0, 1)), key=len)
    rows: list[int] = []
    for done, group in enumerate(groups):
        rows += dice.sample(group, min(len(group), (MOST_ROWS - len(rows)) // (len(groups) - done)))
    return array("i", sorted(rows))
