"""The array of examples, kept as one typed column for each attribute."""

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Self, overload

from attrs import evolve, field, frozen

from example_class import Example, LeafruleError
from leafrule_engine.data.attribute import MAX_VALUES, Attribute, Kind, are_amounts, kind_of
from leafrule_engine.data.names import find_name
from leafrule_engine.data.text import as_number, as_text, normal_form, plain
from leafrule_engine.data.vectors import extremes, pick

Column = Any  # An array.array or NumPy vector: 16-bit codes if nominal, otherwise doubles.


@frozen(eq=False)
class ExampleSet(Sequence[Example]):
    """An array of examples.

    Inside, it keeps one typed column for each attribute, and makes an `Example` only when one is
    asked for. That is how the same class holds twelve rows or ten million.
    """

    attributes: tuple[Attribute, ...]
    columns: tuple[Column, ...] = field(repr=False)
    target: Attribute
    labels: Column = field(repr=False)
    weights: Column | None = field(default=None, repr=False)  # None: every row counts once.
    notes: tuple[str, ...] = field(default=(), repr=False)  # What the reader wants to point out.

    def __attrs_post_init__(self) -> None:
        """Compiled code trusts the columns' types and lengths, so they are checked here."""
        formats = ["H" if each.is_nominal else "d" for each in (self.target, *self.attributes)]
        pairs = list(zip((self.labels, *self.columns), formats, strict=True))
        for column, wanted in pairs if self.weights is None else [*pairs, (self.weights, "d")]:
            view = memoryview(column)
            if (view.format, view.shape, view.contiguous) != (wanted, (len(self),), True):
                raise LeafruleError(f"a column must be an array of {len(self)} {wanted!r} items")

    @classmethod
    def from_examples(cls, examples: Sequence[Example]) -> Self:
        """Gather records that were made by hand. Text values make an attribute nominal."""
        if not examples:
            raise LeafruleError("there are no examples")
        names = dict.fromkeys(name for example in examples for name in example.values)
        packed = [_pack(name, [each.values.get(name) for each in examples]) for name in names]
        target, labels = _pack(examples[0].target, [each.label for each in examples], True)
        if not target.is_nominal and any(map(math.isinf, labels)):
            raise LeafruleError(f"the target {target.name!r} has an infinite number")
        weights = array("d", [example.weight for example in examples])
        return cls(
            tuple(with_range(*pair) for pair in packed),
            tuple(column for _, column in packed),
            with_range(target, labels),
            labels,
            weights=None if set(weights) == {1.0} else weights,
        )

    def __len__(self) -> int:
        return len(self.labels)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Example | Self:
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        pairs = zip(self.attributes, self.columns, strict=True)
        label = self.labels[index]
        return Example(
            {attribute.name: attribute.decode(column[index]) for attribute, column in pairs},
            self.target.name,
            self.target.decode(label),
            1.0 if self.weights is None else float(self.weights[index]),
        )

    def take(self, rows: Sequence[int]) -> Self:
        """A new set that holds these rows, in this order; or those where a mask is true."""
        rows = rows.tolist() if hasattr(rows, "tolist") else list(rows)
        if rows and str(rows[0]) in ("True", "False"):  # Be they Python's or NumPy's.
            if len(rows) != len(self):
                raise LeafruleError(f"the mask has {len(rows):,} items, for {len(self):,} rows")
            rows = list(compress(range(len(self)), rows))

        def part(column: Column) -> Column:
            return pick(memoryview(column), rows, memoryview(column).format)

        weights = None if self.weights is None else part(self.weights)
        columns = tuple(map(part, self.columns))
        return evolve(self, columns=columns, labels=part(self.labels), weights=weights)

    def position_of(self, name: str) -> int:
        """Which attribute has this name."""
        return find_name(name, [attribute.name for attribute in self.attributes])


def _pack(name: str, given: Iterable[object], is_target: bool = False) -> tuple[Attribute, Column]:
    values = list(map(plain, given))
    kind = kind_of(values)
    if is_target and not (kind is Kind.NUMERIC and are_amounts(map(as_number, values))):
        kind = Kind.NOMINAL
    if kind is not Kind.NOMINAL:
        column = array("d", map(as_number, values))
        return Attribute(name, kind), column
    texts = dict.fromkeys(normal_form(as_text(value)) for value in values if value is not None)
    if len(texts) > MAX_VALUES:
        raise LeafruleError(f"{name!r} is over the limit of {MAX_VALUES:,} different values")
    attribute = Attribute(name, kind, tuple(texts))
    return attribute, array("H", map(attribute.encode, values))


def with_range(attribute: Attribute, column: Column) -> Attribute:
    """The attribute, remembering the least and the greatest number that it is trained on."""
    return (
        attribute
        if attribute.is_nominal or attribute.range
        else evolve(attribute, range=extremes(column))
    )


def check_examples(given: object) -> None:
    if not isinstance(given, ExampleSet):
        raise LeafruleError(f"expected what read_examples returns, not a {type(given).__name__}")
