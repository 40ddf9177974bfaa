"""The compact learner: a short, ordered list of rules. docs/compact-rules.md gives the method."""

from collections.abc import Mapping
from itertools import compress
from math import sqrt
from operator import mul
from random import Random
from typing import Any

from leafrule.learners.bins import Bins
from leafrule.learners.compact.bins import binned, condition_of
from leafrule.learners.compact.search import ListSearch
from leafrule.models.rule_list.model import ListedRule, RuleList
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.algorithms import TreeOptions
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.counting import count_by_class
from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.options import is_count, require
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import doubles
from leafrule_engine.tree.nodes import Tree

MOST_RULES = 1_000
_NO_RULE_PAYS = "no other rule pays for its conditions"
_STARTS, _ROUNDS, _COVERING_SHARE = 4, 8, 0.4
_FIRST_PRICE, _LEAST_PRICE, _LUCK = 2.4, 0.05, 0.55  # In rows. See `_price`.

# A large table gets the work of so many C4.5 trees, whose costs are given in the search's cells.
_LARGE_ROWS, _SMALL_BUDGET, _BUDGET_IN_TREES = 10_000, 2e8, 16
_ROW_WORK, _CODE_WORK, _NUMBER_WORK, _NODE_WORK = 8, 0.6, 4, 5_000
_LEAST_ROW_WORK = 3_000  # All the starts, on a short list: a tree may be a leaf where rules fit.
_DRAFTS_PER_CLASS, _BIN_WORK = 100, 20  # One test can part any number of classes; one rule cannot.


def learn(
    examples: ExampleSet | TrainingSet,
    _: str,
    *,
    seed: int = 1,
    max_rules: int | None = None,
    cost: Mapping[Any, float] | None = None,
    **shared: Any,
) -> RuleList:
    """`max_rules` counts the default. The same rows and seed give the same rules."""
    require(max_rules is None or is_count(max_rules, 1), "max-rules", max_rules, "1 or more")
    TreeOptions(seed=seed, cost=cost, **shared)
    training = TrainingSet.of(examples, shared.get("n_jobs"))
    sample, costs = training.sample(shared.get("class_weight")), training.costs(cost)
    searched = _with_costs(training, sample, costs)
    tree = DecisionTree.learn(training, "c45", unpruned=True, seed=seed, **shared).tree
    dice = Random(seed)
    bins, data = binned(training.examples, searched.rows, searched.weights, _cuts_of(tree), dice)
    most_rules = min(data.rows, (max_rules or MOST_RULES) - 1)
    best = _search(bins, data, searched, most_rules, _budget(tree, training, sample, data), dice)
    model = _rule_list(best, bins, training, sample, costs)
    is_capped = max_rules == 1
    model.why_one_rule = "--max-rules 1 allows only the default" if is_capped else _NO_RULE_PAYS
    return model


def _with_costs(training: TrainingSet, sample: Sample, costs: tuple[float, ...]) -> Sample:
    """The search counts errors, so it is told their costs as weights."""
    return (
        Sample(training.examples.labels, len(costs), sample.weights, None, costs)
        if costs
        else sample
    )


def _tests_of(tree: Tree) -> list[int]:
    return list(compress(range(tree.table.size), tree.arrays["branches"]))


def _cuts_of(tree: Tree) -> dict[int, list[tuple[float, float]]]:
    """By attribute: the training values on either side of each threshold, heaviest node first."""
    cuts: dict[int, list[tuple[float, float]]] = {}
    weight, low, high = tree.arrays["weight"], *map(tree.table.view, ("threshold", "next_value"))
    for node in sorted(_tests_of(tree), key=lambda node: -weight[node]):
        cuts.setdefault(tree.arrays["attribute"][node], []).append((low[node], high[node]))
    return cuts


def _budget(tree: Tree, training: TrainingSet, sample: Sample, data: BinnedRows) -> float:
    """The cells that the search may read. It is counted, not timed, so results do not vary."""
    if sample.size < _LARGE_ROWS:
        return _SMALL_BUDGET
    tests, coded = [tree.arrays["weight"][node] for node in _tests_of(tree)], len(training.slots)
    row_visits = sum(tests) * sample.size / tree.root.weight
    row_work = _ROW_WORK + coded * _CODE_WORK + (len(tree.attributes) - coded) * _NUMBER_WORK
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
    search: ListSearch,
    bins: list[Bins],
    training: TrainingSet,
    sample: Sample,
    costs: tuple[float, ...],
) -> RuleList:
    """The rules in the table's own terms, with their counts from all the training rows."""
    examples, counts = training.examples, tuple(sample.counts)
    found = [
        ListedRule(
            tuple(condition_of(bins[feature], mask) for feature, mask in conditions), label, counts
        )
        for conditions, label in search.found()
    ]
    draft = RuleList(examples.attributes, examples.target, tuple(found), False)
    numbers, width = draft.predict_columns(training.columns).rule, len(found) + 1
    ones = doubles(len(examples), 1.0)
    weighted, real = (
        count_by_class(examples.labels, len(counts), numbers, width, each.weights, ones)
        for each in (sample, training.sample())
    )
    listed = []
    for number, rule in enumerate(found, 1):
        counts = tuple(weighted[number::width])
        if any(counts) or not rule.conditions:
            label = _decided(counts, costs, rule.label)
            listed.append(ListedRule(rule.conditions, label, counts, tuple(real[number::width])))
    is_weighted = examples.weights is not None
    return RuleList(examples.attributes, examples.target, tuple(listed), is_weighted, costs)


def _decided(counts: tuple[float, ...], costs: tuple[float, ...], label: int) -> int:
    """The search may have seen only a sample, so all the rows have the last word on a rule's class."""
    losses = list(map(mul, counts, costs)) if costs else list(counts)
    return label if losses[label] >= max(losses) else losses.index(max(losses))
