"""Puts examples into a model's terms, though they were read without it."""

from array import array
from collections.abc import Collection, Sequence

from example_class import LeafruleError
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import Column, ExampleSet, check_examples
from leafrule_engine.data.vectors import dictionary_of, extremes, without
from leafrule_engine.runtime.buffers import take


def matched_columns(
    examples: ExampleSet, attributes: Sequence[Attribute], needed: Collection[int]
) -> list[Column | None]:
    """For each of a model's attributes: its column in the model's codes, or None if not needed."""
    check_examples(examples)
    places = {attribute.name: place for place, attribute in enumerate(examples.attributes)}
    columns: list[Column | None] = [None] * len(attributes)
    for number in needed:
        wanted = attributes[number]
        place = places[wanted.name] if wanted.name in places else examples.position_of(wanted.name)
        columns[number] = recoded(examples.columns[place], examples.attributes[place], wanted)
    return columns


def recoded(column: Column, found: Attribute, wanted: Attribute) -> Column:
    """A column as another attribute stores it. A value that it never saw, or a mark, is missing."""
    if found is wanted:
        return column
    if found.kind is wanted.kind and not found.is_nominal:
        column = without(wanted.missing_numbers, column)
        ends = extremes(column) if found.unit != wanted.unit else None
        if ends and (fault := wanted.unit_fault(found.unit, max(ends, key=abs))):
            raise LeafruleError(fault)
        return column
    if found.kind is wanted.kind and found.values == wanted.values[: len(found.values)]:
        return column
    code = "H" if wanted.is_nominal else "d"
    try:
        if found.is_nominal:
            lookup = array(code, map(wanted.encode, found.values))
            lookup += array(code, [wanted.encode(None)]) * (MISSING + 1 - len(lookup))
            return take(lookup, column)
        cells, places = dictionary_of(x if x == x else None for x in memoryview(column))
        values = (x if x is None else found.decode(x) for x in cells)
        return take(array(code, map(wanted.encode, values)), places)
    except LeafruleError as error:
        kinds = f"{wanted.name!r} is {found.kind} here, but {wanted.kind} in the model"
        raise LeafruleError(f"{kinds}: {error}") from None
