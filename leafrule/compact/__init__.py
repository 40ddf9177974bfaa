"""The compact learner: a short, ordered list of rules. docs/compact-rules.md gives the method."""

from collections.abc import Mapping
from math import sqrt
from random import Random
from typing import Any

from attrs import evolve

from decision_tree_class import DecisionTree
from example_class import ExampleSet, LeafruleError
from leafrule.compact.bins import Bins, binned
from leafrule.compact.search import ROUNDS, ListSearch, P
from leafrule.evaluation import counts_by_rule
from leafrule.rule_list import ListedRule, RuleList
from leafrule_engine.criteria import EPSILON
from leafrule_engine.lists.covering import Binned
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.switch import expect
from leafrule_engine.settings import is_count, require
from leafrule_engine.training import Layout, Sample, TrainingSet, uncompiled_seconds

MOST_RULES = 1_000
_SEARCH_TO_TREE = 30  # Uncompiled, the search takes about this many times as long as a tree.


def learn_rule_list(
    examples: ExampleSet | TrainingSet,
    *,
    seed: int = 1,
    max_rules: int | None = None,
    class_weight: str | Mapping[str, float] | None = None,
    n_jobs: int | None = None,
    weights_are_repeats: bool = False,
    **tree_options: Any,
) -> RuleList:
    """`max_rules` counts the default. The same rows and seed give the same rules."""
    for option in tree_options:
        raise LeafruleError(f"--{option.replace('_', '-')} does not apply to compact rules")
    require(max_rules is None or is_count(max_rules, 1), "max-rules", max_rules, "1 or more")
    expect(
        _SEARCH_TO_TREE
        * uncompiled_seconds(examples if isinstance(examples, ExampleSet) else examples.examples)
    )
    training = TrainingSet.of(examples, n_jobs)
    shared = {
        "class_weight": class_weight,
        "n_jobs": n_jobs,
        "weights_are_repeats": weights_are_repeats,
    }
    tree = DecisionTree.learn(training, algorithm="c45", unpruned=True, seed=seed, **shared)
    sample, dice = training.sample(class_weight), Random(seed)
    bins, data = binned(training, sample, tree.flat, dice)
    most_rules = min(data.rows, (max_rules or MOST_RULES) - 1)
    best = _search(data, sample, most_rules, _budget(tree, training.layout, sample), dice)
    return _rule_list(best, bins, training, sample, tree.weighted)


def _budget(tree: DecisionTree, layout: Layout, sample: Sample) -> float:
    return P["budget"]


def _price(search: ListSearch, unit: float, classes: int) -> float:
    """What a condition must gain, in weight.

    By luck alone, a rule can gain about the square root of the noisy rows within its reach.
    """
    noise = max(0.0, search.errors) / unit / (search.size + 1) / max(1, classes - 1) ** P["q"]
    return unit * (P["a"] + P["b"] * sqrt(noise))


def _search(
    data: Binned, sample: Sample, most_rules: int, budget: float, dice: Random
) -> ListSearch:
    """Search from several defaults. The first search also sets the price."""
    classes, unit = len(sample.counts), sum(sample.counts) / sample.size
    defaults = sorted(
        (c for c in range(classes) if sample.counts[c]), key=lambda c: -sample.counts[c]
    )
    price, best, left = P["first"] * unit / len(defaults) ** 0.25, None, budget
    for start in range(P["restarts"]):
        search = ListSearch(data, price, most_rules, defaults[start % len(defaults)], dice)
        if len(defaults) > 2 and start % 2 == 0 and P["cautious"]:
            search.cover(left * P.get("cf", 0.4))
        for done in range(ROUNDS):
            progress.report("searching", 1 - (left - search.work) / budget)
            before = search.work
            search.improve(
                P["temp"] * max(0.0, 1 - max(done / (ROUNDS - 2), 2 * before / left)), left
            )
            search.settle_default(classes)
            if best is None and done == P.get("when", 1):
                search.set_price(price := _price(search, unit, len(defaults)))
            if search.work > left:
                break
        best = search if best is None or search.cost() < best.cost() - EPSILON else best
        left -= search.work
        if left < search.work:
            break
    assert best is not None
    return best


def _rule_list(
    search: ListSearch, bins: list[Bins], training: TrainingSet, sample: Sample, weighted: bool
) -> RuleList:
    """The rules in the table's own terms, with their counts from all the training rows."""
    examples = evolve(training.examples, weights=sample.weights)
    listed = [
        ListedRule(
            tuple(bins[attribute].condition(mask) for attribute, mask in conditions),
            label,
            tuple(sample.counts),
        )
        for conditions, label in search.found()
    ]
    model = RuleList(examples.attributes, examples.target, tuple(listed), weighted)
    counted = (
        ListedRule(rule.conditions, _commonest(counts, rule.label), counts)
        for rule, counts in zip(listed, counts_by_rule(model, examples, len(listed)), strict=True)
        if any(counts) or not rule.conditions
    )
    return evolve(model, listed=tuple(counted))


def _commonest(counts: tuple[float, ...], label: int) -> int:
    """The search may have seen only a sample, so all the rows have the last word on a rule's class."""
    return label if counts[label] >= max(counts) else counts.index(max(counts))
