"""Puts a builder together for one tree, with a scorer for each thread."""

from functools import partial

from attrs import evolve

from decision_tree_class import Criterion, Entropy, Splitter
from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.criteria import Gini, Pairwise, Variance
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.growing import running
from leafrule_engine.growing.builder import Builder
from leafrule_engine.growing.candidates import Candidates
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.growing.scorer import Scorer
from leafrule_engine.growing.sorted_lists import SortedLists
from leafrule_engine.growing.thresholds import Thresholds
from leafrule_engine.runtime import threads
from leafrule_engine.splitters import CartSplitter
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

MAX_TREE_BYTES = 800_000_000  # Plus the allowance for each row.
_TREE_BYTES_PER_ROW = 200
_NODE_BYTES = 96  # Without its figures, and the bits of its group.
_FIRST_CELLS = 1 << 19
_MOST_LOGS = 1 << 20
_WORTH_POSTING = 1_500  # Cells at a node, for a helper that is awake.

# By exact type: a subclass may have changed anything, and so is asked in Python.
_RUNNING_FORMS = {
    Entropy: running.RunningEntropy,
    Gini: running.RunningGini,
    Pairwise: running.RunningPairwise,
    Variance: running.RunningVariance,
}


def with_typical_values(training: TrainingSet, sample: Sample) -> tuple[Attribute, ...]:
    """For two-way tests: where training lacks no value, a missing one counts as the typical one."""
    attributes = enumerate(training.examples.attributes)
    return tuple(
        evolve(each, typical=training.typical(number, sample)) for number, each in attributes
    )


def new_builder(
    training: TrainingSet,
    sample: Sample,
    attributes: tuple[Attribute, ...],
    splitter: Splitter,
    limits: Limits,
    n_jobs: int | None,
    is_steered: bool,
) -> Builder:
    criterion = splitter.criterion
    _check(criterion, training.examples.target)
    rows_per_node = max(limits.min_leaf, 0.5) * (8 if sample.classes else 1)  # A guess.
    nodes = min(int(sample.size / rows_per_node) + 8, _FIRST_CELLS // (sample.classes + 3))
    table = NodeTable(Statistics(sample.classes, nodes))
    rows = Partitioner(table, training.columns, sample)
    words = [(len(each.values) + 31) // 32 * limits.two_way for each in attributes]
    candidates = Candidates([each.name for each in attributes], words, limits.needs_gain)
    coded = list(training.slots)
    scanned = [number for number in training.rankings if number not in training.slots]
    # Scanning a cell is several times the work of counting it.
    row_work = 0.1 + 4 * len(scanned) + len(coded)
    large = _WORTH_POSTING / row_work
    is_shared = (
        sample.size * row_work >= threads.WORTH_SHARING / 2 and type(criterion) in _RUNNING_FORMS
    )
    workers = min(threads.worker_count(n_jobs), len(attributes)) if is_shared else 1
    most_branches = max([2, *(len(each.values) for each in attributes)])
    scorers = []
    parts = (
        threads.shares(len(coded), workers or 1),
        threads.shares(len(scanned), workers or 1)[::-1],
    )
    for slots, own in zip(*parts, strict=True):
        counted, listed = coded[slots.start : slots.stop], scanned[own.start : own.stop]
        kinds = [attributes[number] for number in counted]
        scorers.append(
            Scorer(
                rows,
                training.matrix,
                slots,
                SortedLists([training.rankings[n] for n in listed], rows, sample, most_branches),
                counted + listed,
                [not each.is_nominal or (each.is_ordered and limits.two_way) for each in kinds],
                [int(x.typical) if x.is_nominal and x.typical is not None else -1 for x in kinds],
                _running_form(criterion, table.statistics, training),
                limits,
                candidates,
            )
        )
        scorers[-1].wants_only_the_best = type(splitter) is CartSplitter and not is_steered
    node_bytes = _NODE_BYTES + 8 * table.statistics.width + 4 * max(words, default=0)
    most_nodes = (MAX_TREE_BYTES + _TREE_BYTES_PER_ROW * sample.size) // node_bytes
    thresholds = partial(_thresholds, training, sample, limits)
    return Builder(
        rows,
        sample,
        scorers,
        candidates,
        attributes,
        thresholds,
        limits,
        large,
        most_nodes,
        is_steered,
    )


def _check(criterion: object, target: Attribute) -> None:
    if not isinstance(criterion, Criterion):
        raise LeafruleError(f"a splitter's criterion must be a Criterion, not {criterion!r}")
    if isinstance(criterion, Variance) == target.is_nominal:
        wanted = "classes" if target.is_nominal else "a number, which needs Variance or a subclass"
        raise LeafruleError(
            f"{type(criterion).__name__} cannot score {target.name!r}: it is {wanted}"
        )


def _running_form(
    criterion: Criterion, statistics: Statistics, training: TrainingSet
) -> running.RunningCriterion:
    count = min(len(training.examples) + 1, _MOST_LOGS) if type(criterion) is Entropy else 1
    if len(logs := training.shared.get("logs", ())) < count:
        logs = training.shared["logs"] = running.log_table(count)
    if form := _RUNNING_FORMS.get(type(criterion)):
        return form(statistics, logs)
    return running.UsersCriterion(statistics, logs, criterion)


def _thresholds(training: TrainingSet, sample: Sample, limits: Limits, number: int) -> Thresholds:
    is_date = training.examples.attributes[number].kind is Kind.DATE
    return Thresholds(training.rankings[number], sample, is_date, limits.two_way)
