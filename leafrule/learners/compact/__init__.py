"""The compact learner: a short, ordered list of rules. docs/compact-rules.md gives the method."""

from collections.abc import Mapping
from itertools import compress
from math import sqrt
from random import Random
from typing import Any

from attrs import evolve

from example_class import LeafruleError
from leafrule.judging.evaluation import counts_by_rule
from leafrule.learners.compact.bins import Bins, binned
from leafrule.learners.compact.search import ListSearch
from leafrule.models.rule_list.model import ListedRule, RuleList
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.flat import ROOT, FlatTree
from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.runtime import progress
from leafrule_engine.settings import is_count, require
from leafrule_engine.training import Layout, Sample, TrainingSet

MOST_RULES = 1_000
_STARTS, _ROUNDS, _COVERING_SHARE = 4, 8, 0.4
_FIRST_PRICE, _LEAST_PRICE, _LUCK = 2.4, 0.05, 0.55  # In rows. See `_price`.

# A large table gets the work of so many C4.5 trees, whose costs are given in the search's cells.
_LARGE_ROWS, _SMALL_BUDGET, _BUDGET_IN_TREES = 10_000, 2e8, 16
_ROW_WORK, _CODE_WORK, _NUMBER_WORK, _NODE_WORK = 8, 0.6, 4, 5_000
_LEAST_ROW_WORK = 3_000  # All the starts, on a short list: a tree may be a leaf where rules fit.
_DRAFTS_PER_CLASS, _BIN_WORK = 100, 20  # One test can part any number of classes; one rule cannot.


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
    training = TrainingSet.of(examples, n_jobs)
    shared = {
        "class_weight": class_weight,
        "n_jobs": n_jobs,
        "weights_are_repeats": weights_are_repeats,
    }
    tree = DecisionTree.learn(training, algorithm="c45", unpruned=True, seed=seed, **shared)
    sample, dice = training.sample(class_weight), Random(seed)
    rows = sample.rows[: sample.size]
    bins, data = binned(training.examples, rows, sample.weights, _cuts_of(tree.flat), dice)
    most_rules = min(data.rows, (max_rules or MOST_RULES) - 1)
    budget = _budget(tree.flat, training.layout, sample, data)
    best = _search(bins, data, sample, most_rules, budget, dice)
    return _rule_list(best, bins, training, sample, tree.weighted)


def _cuts_of(tree: FlatTree) -> dict[int, list[tuple[float, float]]]:
    """By attribute: the training values on either side of each threshold, heaviest node first."""
    cuts: dict[int, list[tuple[float, float]]] = {}
    for node in sorted(compress(range(tree.size), tree.branches), key=lambda n: -tree.weight[n]):
        around = tree.threshold[node], tree.next_value[node]
        cuts.setdefault(tree.attribute[node], []).append(around)
    return cuts


def _budget(tree: FlatTree, layout: Layout, sample: Sample, data: BinnedRows) -> float:
    """The cells that the search may read. It is counted, not timed, so results do not vary."""
    if sample.size < _LARGE_ROWS:
        return _SMALL_BUDGET
    tests = [
        weight for weight, branches in zip(tree.weight, tree.branches, strict=True) if branches
    ]
    row_visits = sum(tests) * sample.size / tree.weight[ROOT]
    row_work = _ROW_WORK + layout.coded_count * _CODE_WORK + layout.sorted_count * _NUMBER_WORK
    return max(
        _BUDGET_IN_TREES * (row_visits * row_work + len(tests) * _NODE_WORK),
        _LEAST_ROW_WORK * data.rows,
        _DRAFTS_PER_CLASS * data.classes * (data.rows + _BIN_WORK * data.bins),
    )


def _price(search: ListSearch, unit: float, classes: int) -> float:
    """What a condition must gain. `unit` is the weight of an average row.

    By luck alone, a rule can gain about the square root of the noisy rows within its reach. With
    more classes, fewer of those rows have its class.
    """
    noise = max(0.0, search.errors) / unit / (search.size + 1) / sqrt(max(1, classes - 1))
    return unit * (_LEAST_PRICE + _LUCK * sqrt(noise))


def _search(
    bins: list[Bins], data: BinnedRows, sample: Sample, most_rules: int, budget: float, dice: Random
) -> ListSearch:
    """Search afresh from several defaults, and keep the best. The first search sets the price."""
    counts, unit = sample.counts, sum(sample.counts) / sample.size
    defaults = sorted((c for c, count in enumerate(counts) if count), key=lambda c: -counts[c])
    price, left = _FIRST_PRICE * unit / len(defaults) ** 0.25, budget
    finished: list[ListSearch] = []
    while len(finished) < _STARTS and (not finished or left > finished[-1].work):
        default = defaults[len(finished) % len(defaults)]
        search = ListSearch(bins, data, price, most_rules, default, dice)
        if len(defaults) > 2 and len(finished) % 2 == 0:
            search.cover(left * _COVERING_SHARE)
        for done in range(_ROUNDS):
            progress.report("searching", 1 - (left - search.work) / budget)
            search.improve(max(0.0, 1 - max(done / (_ROUNDS - 2), 2 * search.work / left)), left)
            search.settle_default()
            if not finished and done == 1:
                search.set_price(price := _price(search, unit, len(defaults)))
            if search.work > left:
                break
        finished.append(search)
        left -= search.work
    return min(finished, key=lambda search: round(search.cost(), 6))


def _rule_list(
    search: ListSearch, bins: list[Bins], training: TrainingSet, sample: Sample, weighted: bool
) -> RuleList:
    """The rules in the table's own terms, with their counts from all the training rows."""
    examples = evolve(training.examples, weights=sample.weights)
    listed = [
        ListedRule(
            tuple(bins[feature].condition(mask) for feature, mask in conditions),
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
