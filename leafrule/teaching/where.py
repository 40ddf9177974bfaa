"""Reads a condition as the rules print it, so that a person can name any node."""

import math
import re
from collections.abc import Iterator

from example_class import LeafruleError
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name
from leafrule_engine.tree.attribute_tests import (
    AttributeTest,
    GroupTest,
    PresenceTest,
    ThresholdTest,
    ValueTest,
)

_OPERATORS = r"<=|==?|>=?| (?:not )?in (?=\{)| is (?:not )?(?=missing$)"


def read_branch(text: str, examples: ExampleSet, two_way: bool) -> tuple[AttributeTest, int]:
    """A test, and which of its branches the condition leads down."""
    if two_way and (found := re.fullmatch(r"(?s)\((.*) or missing\)|(.*) or missing", text)):
        text, or_missing = found[1] or found[2] or "", True
    else:
        or_missing = False
    attribute, operator, operand = _parts(text, examples)
    if not two_way and operator[0] in "in":
        raise LeafruleError(f"--where: only cart makes a test like {text!r}")
    if operator.startswith("is"):
        return PresenceTest(attribute), int(operator == "is")
    if operator in ("<=", ">") and (not attribute.is_nominal or (two_way and attribute.is_ordered)):
        cut, branch = _cell(attribute, operand), int(operator == ">")
        missing = branch if or_missing else 1 - branch
        return ThresholdTest(attribute, cut, cut, missing if two_way else None), branch
    if not attribute.is_nominal or operator[0] in "<>":
        name = attribute.name
        form = f"{name}=VALUE" if attribute.is_nominal else f"'{name}<=X' or '{name}>X'"
        raise LeafruleError(f"--where: {name!r} is {attribute.kind}, so write {form}")
    if not two_way:
        return ValueTest(attribute), int(_cell(attribute, operand))
    named = _members(operand[1:].removesuffix("}"), attribute) if "in" in operator else [operand]
    group = {attribute.values[int(_cell(attribute, each))] for each in named}
    # A missing value always takes a group test's second branch.
    is_first = operator == "not in" or not or_missing
    first = tuple(value for value in attribute.values if (value in group) == is_first)
    return GroupTest(attribute, first), int(operator == "not in" or or_missing)


def _parts(text: str, examples: ExampleSet) -> tuple[Attribute, str, str]:
    """A name may itself hold what looks like an operator."""
    names = {attribute.name for attribute in examples.attributes}
    splits = [
        (text[: found.start()].strip(), found[0].strip(), text[found.end() :].strip())
        for found in re.finditer(_OPERATORS, text)
    ]
    if not splits:
        raise LeafruleError(
            f"--where takes NAME=VALUE, NAME<=X, NAME>X or any condition of a rule, not {text!r}"
        )
    name, operator, operand = next((each for each in splits if each[0] in names), splits[0])
    return examples.attributes[examples.position_of(name)], operator, operand


def _members(text: str, attribute: Attribute) -> Iterator[str]:
    """A group's values, which may themselves hold commas."""
    parts, values = text.split(","), set(attribute.values)
    while parts:
        lengths = range(1, len(parts) + 1)
        length = next((n for n in lengths if ",".join(parts[:n]).strip() in values), 1)
        yield ",".join(parts[:length]).strip()
        del parts[:length]


def _cell(attribute: Attribute, operand: str) -> float:
    if attribute.is_nominal:
        return find_name(operand, attribute.values, f"{attribute.name} value")
    try:
        cell = attribute.encode(operand)
    except LeafruleError:
        cell = math.nan
    if math.isnan(cell):
        raise LeafruleError(f"--where: {operand!r} is not a value of {attribute.name!r}")
    return cell
