"""Why a row passes a rule's conditions, in words."""

from collections.abc import Callable
from functools import cache
from typing import Any

from leafrule.models.rules import Rule
from leafrule_engine.conditions import Bound, Condition, IsMissing
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.runtime.buffers import Doubles, view

_CELLS_REMEMBERED = 1 << 12  # For each column. Most have few different values.


class _Teller(dict[float, str | None]):
    """For a column's cell, what it is in words; None if it is missing."""

    def __init__(self, attribute: Attribute) -> None:
        self._attribute = attribute

    def __missing__(self, cell: float) -> str | None:
        value = self._attribute.decode(cell)
        text = None if value is None else f"{self._attribute.name} is {as_text(value)}"
        if cell == cell:
            if len(self) >= _CELLS_REMEMBERED:
                self.clear()
            self[cell] = text
        return text


def step_teller(examples: ExampleSet, rules: list[Rule]) -> Callable[[int, int], tuple[str, bool]]:
    """For a rule's number and a row: the steps, and whether one of them could not be taken."""
    pairs = zip(examples.attributes, map(view, examples.columns), strict=True)
    columns = {attribute.name: (_Teller(attribute), column) for attribute, column in pairs}

    @cache
    def parts_of(number: int) -> list[tuple[Any, Doubles, str]]:
        return [(*columns[x.attribute.name], _side(x)) for x in rules[number - 1].conditions]

    def steps(number: int, row: int) -> tuple[str, bool]:
        parts = parts_of(number)
        try:
            return "; ".join([told[column[row]] + side for told, column, side in parts]), False
        except TypeError:  # A value is missing. Most rows need no test for that.
            texts = [told[column[row]] for told, column, _ in parts]
        found, is_open = [], False
        for condition, text, part in zip(rules[number - 1].conditions, texts, parts, strict=True):
            if text is not None:
                found.append(text + part[2])
            elif (text := _missing(condition)) not in found:
                found.append(text)
                is_open = is_open or not condition.or_missing
        return "; ".join(found), is_open

    return steps


def _side(condition: Condition) -> str:
    if not isinstance(condition, Bound):
        return ""
    limit = as_text(condition.attribute.decode(condition.threshold))
    return f", which is {'at most' if condition.operator == '<=' else 'above'} {limit}"


def _missing(condition: Condition) -> str:
    attribute = condition.attribute
    text = f"{attribute.name} is missing" + " or unseen" * (not isinstance(condition, IsMissing))
    if attribute.typical is None:
        return text
    return f"{text}, and counts as {as_text(attribute.decode(attribute.typical))}"
