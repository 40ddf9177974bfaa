"""Examples made ready for learning.

A nominal column, or a numeric one with few different values, is *coded*: a node counts it into a
table. Any other numeric column is *sorted*: a node scans its rows in order of value.
"""

from collections.abc import Mapping
from typing import Any, Self

from attrs import evolve, field, frozen

from example_class import LeafruleError
from leafrule_engine.columns.layout import CodeMatrix, Sample, median_place
from leafrule_engine.columns.ranking import Ranking, Sorter
from leafrule_engine.data.attribute import MAX_CLASSES, MAX_VALUES, MISSING
from leafrule_engine.data.example_set import ExampleSet, check_examples
from leafrule_engine.data.names import list_some
from leafrule_engine.data.text import as_text
from leafrule_engine.runtime import progress, threads
from leafrule_engine.runtime.buffers import Doubles
from leafrule_engine.tree.routing import Columns

MAX_ROWS = 200_000_000
MAX_COUNT_CELLS = 20_000_000  # All coded columns' values, times the classes.

ClassWeight = str | Mapping[Any, float] | None


@frozen(eq=False, repr=False)
class TrainingSet:
    examples: ExampleSet
    columns: Columns
    rankings: dict[int, Ranking]  # Of the numeric attributes.
    slots: dict[int, int]  # Where each coded attribute stands in the matrix.
    matrix: CodeMatrix
    repeats: Doubles | None = None
    shared: dict[str, Any] = field(factory=dict)  # What one tree has worked out for the next.

    @classmethod
    def of(cls, examples: "ExampleSet | TrainingSet", n_jobs: int | None = None) -> "TrainingSet":
        if isinstance(examples, TrainingSet):
            return examples
        check_examples(examples)
        rows, attributes = len(examples), examples.attributes
        progress.warn_if_slow(rows * len(attributes))
        is_nominal = [attribute.is_nominal for attribute in attributes]
        columns = Columns(rows, is_nominal, examples.columns)
        _check_limits(examples)
        numeric = [number for number, nominal in enumerate(is_nominal) if not nominal]
        rankings = {number: Ranking(examples.columns[number]) for number in numeric}
        _rank(list(rankings.values()), rows, n_jobs)
        coded = {
            number: (examples.columns[number], len(attribute.values))
            if attribute.is_nominal
            else (rankings[number].view("codes"), rankings[number].level_count)
            for number, attribute in enumerate(attributes)
            if attribute.is_nominal or rankings[number].is_coded
        }
        values = [count for _, count in coded.values()]
        if (cells := (sum(values) + len(values)) * len(examples.target.values)) > MAX_COUNT_CELLS:
            raise LeafruleError(
                f"the columns' values times the classes come to {cells:,}, over the limit of "
                f"{MAX_COUNT_CELLS:,}; leave out many-valued columns with --ignore"
            )
        matrix = CodeMatrix(rows, [column for column, _ in coded.values()], values)
        for slot, number in enumerate(coded):
            if is_nominal[number] and matrix.has_strays(slot):
                raise LeafruleError(f"{attributes[number].name!r} has a code that is no value's")
        slots = {number: slot for slot, number in enumerate(coded)}
        return cls(examples, columns, rankings, slots, matrix)

    def repeated(self, repeats: Doubles) -> Self:
        """The same columns with each row taken so many times: 0 or 1 for a fold, say."""
        return evolve(self, repeats=repeats)

    def has_missing(self, attribute: int) -> bool:
        if ranking := self.rankings.get(attribute):
            return ranking.known < ranking.rows
        return self.matrix.has_missing(self.slots[attribute])

    def sample(self, class_weight: ClassWeight = None) -> Sample:
        examples, factors = self.examples, []
        if class_weight is not None and not examples.target.is_nominal:
            raise LeafruleError(
                f"--class-weight needs classes, but {examples.target.name!r} is a number"
            )
        if class_weight == "balanced":
            counts = self.sample().counts
            even = sum(counts) / sum(count > 0 for count in counts)
            factors = [even / count if count else 1.0 for count in counts]
        elif isinstance(class_weight, Mapping):
            factors = self.by_class(class_weight, "class-weight")
        classes = len(examples.target.values)
        if examples.target.is_nominal and not classes:
            raise LeafruleError("there is no row with a class to learn from")
        return Sample(examples.labels, classes, examples.weights, self.repeats, factors).check()

    def costs(self, cost: Mapping[Any, float] | None) -> tuple[float, ...]:
        """The cost of getting a row of each class wrong; nothing if they are not given."""
        if cost and not self.examples.target.is_nominal:
            raise LeafruleError(
                f"--cost needs classes, but {self.examples.target.name!r} is a number"
            )
        return tuple(self.by_class(cost, "cost")) if cost else ()

    def by_class(self, amounts: Mapping[Any, float], option: str) -> list[float]:
        """An amount for each class, 1 unless it is named. 1 names the class "1"."""
        target = self.examples.target
        listed = [1.0] * len(target.values)
        for label, amount in amounts.items():
            if (code := target.code_like(as_text(label))) == MISSING:
                classes = list_some(target.values)
                raise LeafruleError(f"--{option} names {label!r}, but the classes are {classes}")
            listed[code] = float(amount)
        return listed

    def typical(self, attribute: int, sample: Sample) -> float | None:
        """The median of an ordered column, or another's commonest value; if none is missing."""
        known = self.examples.attributes[attribute]
        if ranking := self.rankings.get(attribute):
            weights = ranking.weights_by_level(sample.weights)
        else:
            weights = self.matrix.weights_by_code(self.slots[attribute], sample)
        if weights[-1]:
            return None
        if known.is_nominal and not known.is_ordered:
            return float(max(range(len(weights)), key=weights.__getitem__))
        middle = median_place(weights)
        return float(ranking.view("levels")[middle] if ranking else middle)


def _check_limits(examples: ExampleSet) -> None:
    most_values = max((len(attribute.values) for attribute in examples.attributes), default=0)
    for count, what, limit in (
        (len(examples.target.values), "classes", MAX_CLASSES),
        (len(examples), "rows", MAX_ROWS),
        (most_values, "values in a column", MAX_VALUES),
    ):
        if count > limit:
            raise LeafruleError(f"{count:,} {what} is over the limit of {limit:,}")
    if len({attribute.name for attribute in examples.attributes}) < len(examples.attributes):
        raise LeafruleError("two attributes have the same name")


def _rank(rankings: list[Ranking], rows: int, n_jobs: int | None) -> None:
    waiting = iter(rankings)

    def rank(_: int) -> None:
        sorter = Sorter(rows)
        for ranking in waiting:
            ranking.rank(sorter)

    if rankings:
        is_large = rows * len(rankings) * 8 > threads.WORTH_SHARING and rows > 4_000
        threads.side_by_side(rank, range(threads.worker_count(n_jobs) if is_large else 1))
