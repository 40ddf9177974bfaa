"""Examples made ready for learning: coded and sorted once, for any number of trees.

A nominal column, or a numeric one with few different values, is *coded*: a node counts it into a
table. Any other numeric column is *sorted*: a node scans its rows in order of value.
"""

from array import array
from collections.abc import Mapping
from itertools import accumulate, pairwise
from math import log2
from typing import NamedTuple, Self

from attrs import evolve, field, frozen

from example_class import LeafruleError
from leafrule_engine.criteria import EPSILON, x_log_x
from leafrule_engine.data.attribute import MAX_CLASSES, MISSING
from leafrule_engine.data.example_set import ExampleSet, check_examples
from leafrule_engine.routing import Columns, columns_of
from leafrule_engine.runtime import threads
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    Doubles,
    Ints,
    IntsList,
    doubles,
    ints,
    view,
)
from leafrule_engine.runtime.switch import Kernel, expect, helper
from leafrule_engine.sorting import sort_by_comparing, sort_by_counting

C45_GAP = 1e-5  # C4.5 does not cut between numbers that are closer than this.
MAX_ROWS = 200_000_000
MAX_COUNT_CELLS = 20_000_000  # All coded columns' values, times the classes.
_MOST_LOGS = 1 << 20
_SECONDS_PER_CODE = 0.3e-6  # Uncompiled, for one cell at one level of the tree.
_SECONDS_PER_NUMBER = 1.5e-6


class Layout(NamedTuple):
    """The columns as the search for tests reads them."""

    coded_count: int
    coded: Ints  # The attribute in each slot.
    first_line: Ints  # In the count table, by slot. A slot's last line is for missing values.
    level: Doubles  # By line: the number that a numeric column's code stands for.
    sorted_count: int
    sorted: Ints  # The attributes that are scanned.
    log_count: int
    logs: Doubles  # x * log2(x), for the whole numbers below log_count.


class Ranking(NamedTuple):
    """For each numeric attribute, all rows by rising value, those without one last."""

    rows: IntsList
    known: Ints


class Sample(NamedTuple):
    """The rows that one tree learns from."""

    size: int
    rows: Ints  # The first `size` items: those with a class and some weight.
    weights: Doubles  # By row. 0 for a row outside the training set.
    counts: Doubles  # By class.
    lightest: float
    members: int  # The training set's rows, including those without a class.


@frozen(eq=False)
class TrainingSet:
    examples: ExampleSet
    columns: Columns = field(repr=False)
    layout: Layout = field(repr=False)
    ranking: Ranking = field(repr=False)
    repeats: Doubles | None = field(default=None, repr=False)

    @classmethod
    def of(cls, examples: "ExampleSet | TrainingSet", n_jobs: int | None = None) -> "TrainingSet":
        if isinstance(examples, TrainingSet):
            return examples
        check_examples(examples)
        if (classes := len(examples.target.values)) > MAX_CLASSES:
            raise LeafruleError(f"{classes:,} classes is over the limit of {MAX_CLASSES:,}")
        if len(examples) > MAX_ROWS:
            raise LeafruleError(f"{len(examples):,} rows is over the limit of {MAX_ROWS:,}")
        expect(uncompiled_seconds(examples))
        columns = columns_of(examples.attributes, examples.columns)
        workers = threads.worker_count(n_jobs)
        if len(examples) * len(examples.attributes) < threads.WORTH_SHARING:
            workers = 1
        ranking, levels = _rank(columns, len(examples), workers)
        return cls(examples, columns, _lay_out(examples, levels), ranking)

    @property
    def labels(self) -> Codes:
        return view(self.examples.labels)

    def repeated(self, repeats: Doubles) -> Self:
        """The same columns with each row taken so many times: 0 or 1 for a fold, say."""
        return evolve(self, repeats=repeats)

    def has_gaps(self, attribute: int) -> bool:
        if self.columns.is_nominal[attribute]:
            return holds_missing.run(self.columns.codes[attribute], len(self.examples))
        return self.ranking.known[attribute] < len(self.examples)

    def sample(self, class_weight: str | Mapping[str, float] | None = None) -> Sample:
        target = self.examples.target
        factors = doubles(len(target.values), 1.0)
        if class_weight == "balanced":
            counts = self._weighed(factors).counts
            even = sum(counts) / sum(count > 0 for count in counts)
            factors = array("d", [even / count if count else 1.0 for count in counts])
        elif isinstance(class_weight, Mapping):
            factors = array("d", [class_weight.get(label, 1.0) for label in target.values])
        return self._weighed(factors)

    def _weighed(self, factors: Doubles) -> Sample:
        examples, length = self.examples, len(self.examples)
        ones = doubles(length, 1.0)
        sample = Sample(length, ints(length), doubles(length), doubles(len(factors)), 0.0, 0)
        own = ones if examples.weights is None else view(examples.weights)
        repeats = ones if self.repeats is None else self.repeats
        size, lightest, members = weigh_rows.run(
            self.labels, own, repeats, factors, len(factors), sample
        )
        if not EPSILON <= sum(sample.counts) < 1e100:
            raise LeafruleError(
                "the rows' weights must add up to between 0.000001 and 1e100"
                if size
                else "there is no row with a class and a weight above zero to learn from"
            )
        return sample._replace(size=size, lightest=lightest, members=members)


def uncompiled_seconds(examples: ExampleSet) -> float:
    """A rough guess at one fit: every cell is read once for each level of the tree."""
    nominal = sum(attribute.is_nominal for attribute in examples.attributes)
    numeric = len(examples.attributes) - nominal
    row_seconds = nominal * _SECONDS_PER_CODE + (numeric + 2) * _SECONDS_PER_NUMBER
    return len(examples) * row_seconds * log2(len(examples) + 1) / 2


def _rank(columns: Columns, rows: int, workers: int) -> tuple[Ranking, dict[int, Doubles]]:
    """Sort each numeric column. Code those that have few values, all well apart, and list these."""
    count = len(columns.is_nominal)
    numeric = [attribute for attribute in range(count) if not columns.is_nominal[attribute]]
    ranking = Ranking(BufferList([ints(0)] * count), ints(count))
    levels: dict[int, Doubles] = {}

    def rank(part: range) -> None:
        for attribute in numeric[part.start : part.stop]:
            values = columns.numbers[attribute]
            if few := sort_by_counting(values):
                order, known, found, column = few
                if all(are_apart(*pair, C45_GAP) for pair in pairwise(found)):
                    levels[attribute], columns.codes[attribute] = found, column
            else:
                order, known = sort_by_comparing(values)
            ranking.rows[attribute], ranking.known[attribute] = order, known

    threads.side_by_side(rank, threads.shares(len(numeric), workers if numeric else 1))
    return ranking, levels


def _lay_out(examples: ExampleSet, levels: dict[int, Doubles]) -> Layout:
    coded = {
        number: doubles(len(attribute.values)) if attribute.is_nominal else levels[number]
        for number, attribute in enumerate(examples.attributes)
        if attribute.is_nominal or number in levels
    }
    first_line = array("i", accumulate((len(each) + 1 for each in coded.values()), initial=0))
    if (cells := first_line[-1] * len(examples.target.values)) > MAX_COUNT_CELLS:
        raise LeafruleError(
            f"the columns' values times the classes come to {cells:,}, over the limit of "
            f"{MAX_COUNT_CELLS:,}; leave out many-valued columns with --ignore"
        )
    level = doubles(0)
    for each in coded.values():
        level.extend(each)
        level.append(float("nan"))
    scanned = array("i", [n for n in range(len(examples.attributes)) if n not in coded])
    logs = doubles(min(len(examples) + 1, _MOST_LOGS))
    fill_logs.run(logs, len(logs))
    slots = array("i", coded)
    return Layout(len(coded), slots, first_line, level, len(scanned), scanned, len(logs), logs)


@helper
def gap_between(value: float, following: float, gap: float) -> float:
    """The gap shrinks with the values, so that a column of tiny numbers can still be cut."""
    return gap * min(1.0, max(-value, following))


@helper
def are_apart(value: float, following: float, gap: float) -> bool:
    return value + gap_between(value, following, gap) < following


@Kernel
def fill_logs(logs: Doubles, count: int) -> None:
    for number in range(count):
        logs[number] = x_log_x(float(number))


@Kernel
def holds_missing(column: Codes, rows: int) -> bool:
    highest = 0
    for row in range(rows):
        highest = max(highest, column[row])
    return highest == MISSING


@Kernel
def weigh_rows(
    labels: Codes, own: Doubles, repeats: Doubles, factors: Doubles, classes: int, sample: Sample
) -> tuple[int, float, int]:
    """Fill a sample's buffers from all `sample.size` rows, and return its other three fields."""
    size, lightest, members = 0, 1e300, 0
    for row in range(sample.size):
        label = labels[row]
        factor = factors[label] if label < classes else 1.0
        weight = own[row] * repeats[row] * factor
        if weight > 0:
            sample.weights[row] = weight
            members += 1
            if label < classes:
                sample.rows[size] = row
                sample.counts[label] += weight
                size, lightest = size + 1, min(lightest, own[row] * factor)
    return size, lightest, members
