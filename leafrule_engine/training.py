"""Examples made ready for learning: coded and sorted once, for any number of trees.

A nominal column, or a numeric one with few different values, is *coded*: a node counts it into a
table. Any other numeric column is *sorted*: a node scans its rows in order of value.
"""

from array import array
from collections.abc import Mapping
from itertools import accumulate
from math import log2
from typing import NamedTuple, Self

from attrs import evolve, field, frozen

from example_class import MAX_CLASSES, MISSING, ExampleSet, LeafruleError
from leafrule_engine.criteria import EPSILON, x_log_x
from leafrule_engine.routing import Columns, columns_of
from leafrule_engine.runtime import threads
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    Doubles,
    Ints,
    IntsList,
    codes,
    doubles,
    ints,
    rows_by_value,
    view,
)
from leafrule_engine.runtime.switch import Kernel, expect, helper

FEW_LEVELS = 48  # Up to this many different numbers, counting beats scanning.
MAX_COUNT_CELLS = 20_000_000  # All coded columns' values, times the classes.
_MOST_LOGS = 1 << 20
_ROWS_PER_BLOCK = 512  # Of the code matrix, so that a block stays in the cache while it is filled.
_SECONDS_PER_CODE = 0.25e-6  # Uncompiled, for one cell at one level of the tree.
_SECONDS_PER_NUMBER = 1.5e-6


class Layout(NamedTuple):
    """The columns as the search for tests reads them."""

    coded_count: int
    coded: Ints  # The attribute in each slot of the matrix.
    matrix: Codes  # Row after row, so that a row's codes share a cache line.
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
    def of(cls, examples: "ExampleSet | Self", n_jobs: int | None = None) -> Self:
        if not isinstance(examples, ExampleSet):
            return examples
        if (classes := len(examples.target.values)) > MAX_CLASSES:
            raise LeafruleError(f"{classes:,} classes is over the limit of {MAX_CLASSES:,}")
        expect(uncompiled_seconds(examples))
        columns = columns_of(examples.attributes, examples.columns)
        workers = threads.worker_count(n_jobs)
        if len(examples) * len(examples.attributes) < threads.WORTH_SHARING:
            workers = 1
        ranking, levels = _rank(columns, len(examples), workers)
        return cls(examples, columns, _lay_out(examples, columns, levels, workers), ranking)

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
            view(examples.labels), own, repeats, factors, len(factors), sample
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
    """Sort each numeric column, and note the values of those that have few."""
    count = len(columns.is_nominal)
    numeric = [attribute for attribute in range(count) if not columns.is_nominal[attribute]]
    ranking = Ranking(BufferList([ints(0)] * count), ints(count))
    levels: dict[int, Doubles] = {}

    def rank(part: range) -> None:
        group = ints(rows if part else 0)
        for attribute in numeric[part.start : part.stop]:
            values, order, first = columns.numbers[attribute], ints(rows), doubles(FEW_LEVELS)
            rising = rows_by_value(values)
            different = settle_order.run(values, rows, rising, len(rising), group, order, first)
            ranking.rows[attribute], ranking.known[attribute] = order, len(rising)
            if different <= FEW_LEVELS:
                levels[attribute] = first[:different]

    threads.side_by_side(rank, threads.shares(len(numeric), workers if numeric else 1))
    return ranking, levels


def _lay_out(
    examples: ExampleSet, columns: Columns, levels: dict[int, Doubles], workers: int
) -> Layout:
    values = {
        number: doubles(len(attribute.values)) if attribute.is_nominal else levels[number]
        for number, attribute in enumerate(examples.attributes)
        if attribute.is_nominal or number in levels
    }
    first_line = array("i", accumulate((len(each) + 1 for each in values.values()), initial=0))
    if (cells := first_line[-1] * len(examples.target.values)) > MAX_COUNT_CELLS:
        raise LeafruleError(
            f"the columns' values times the classes come to {cells:,}, over the limit of "
            f"{MAX_COUNT_CELLS:,}; leave out many-valued columns with --ignore"
        )
    level = doubles(0)
    for each in values.values():
        level.extend(each)
        level.append(float("nan"))
    scanned = array("i", [n for n in range(len(examples.attributes)) if n not in values])
    logs = doubles(min(len(examples) + 1, _MOST_LOGS))
    fill_logs.run(logs, len(logs))
    matrix = codes(len(examples) * len(values))
    coded = array("i", values)
    layout = Layout(
        len(coded), coded, matrix, first_line, level, len(scanned), scanned, len(logs), logs
    )
    threads.side_by_side(
        lambda part: fill_matrix.run(columns, layout, part.start, part.stop),
        threads.shares(len(examples), workers if coded else 1),
    )
    return layout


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
def settle_order(
    values: Doubles, rows: int, rising: Ints, known: int, group: Ints, order: Ints, levels: Doubles
) -> int:
    """Copy `rising` to `order`, with equal values in row order and missing ones last.

    Sums then run in one order whichever library sorted. Returns the number of different values,
    and leaves the first few in `levels`. `rising` is used up.
    """
    different, start = 0, 0
    for place in range(known):
        row = rising[place]
        if place == 0 or values[row] != values[order[place - 1]]:
            if different < FEW_LEVELS:
                levels[different] = values[row]
            different, start = different + 1, place
        order[place], group[row], rising[place] = row, start, place
    next_missing = known
    for row in range(rows if different < rows else 0):
        if values[row] == values[row]:
            order[rising[group[row]]] = row
            rising[group[row]] += 1
        else:
            order[next_missing] = row
            next_missing += 1
    return different


@helper
def level_of(value: float, level: Doubles, first: int, count: int) -> int:
    """Binary search. NaN is past the last level."""
    if value != value:
        return count
    low = 0
    while count > 1:
        half = count // 2
        low += half * (level[first + low + half] <= value)
        count -= half
    return low


@Kernel
def fill_matrix(columns: Columns, layout: Layout, first_row: int, last_row: int) -> None:
    matrix, width = layout.matrix, layout.coded_count
    for block in range(first_row, last_row, _ROWS_PER_BLOCK):
        end = min(block + _ROWS_PER_BLOCK, last_row)
        for slot in range(width):
            attribute, first = layout.coded[slot], layout.first_line[slot]
            count = layout.first_line[slot + 1] - first - 1
            if columns.is_nominal[attribute]:
                column = columns.codes[attribute]
                for row in range(block, end):
                    matrix[row * width + slot] = min(column[row], count)
            else:
                numbers = columns.numbers[attribute]
                for row in range(block, end):
                    matrix[row * width + slot] = level_of(numbers[row], layout.level, first, count)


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
