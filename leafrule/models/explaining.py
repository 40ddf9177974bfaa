"""Why a row passes a rule's conditions, in words."""

from collections.abc import Callable
from functools import cache, lru_cache

from leafrule.models.rules import Rule
from leafrule_engine.conditions import Bound, Condition, IsMissing
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.runtime.buffers import Doubles, view

_CELLS_REMEMBERED = 1 << 12  # For each column. Most have few different values.


def step_teller(examples: ExampleSet, rules: list[Rule]) -> Callable[[int, int], tuple[str, bool]]:
    """For a rule's number and a row: the steps, and whether one of them could not be taken."""
    names = (attribute.name for attribute in examples.attributes)
    columns = dict(zip(names, map(view, examples.columns), strict=True))

    @cache
    def teller_of(name: str) -> Callable[[float], str | None]:
        attribute = examples.attributes[examples.position_of(name)]

        def tell(cell: float) -> str | None:
            value = attribute.decode(cell)
            return None if value is None else f"{name} is {as_text(value)}"

        return lru_cache(_CELLS_REMEMBERED)(tell)

    @cache
    def parts_of(number: int) -> list[tuple[Condition, Doubles, Callable[..., str | None], str]]:
        return [
            (each, columns[each.attribute.name], teller_of(each.attribute.name), _side(each))
            for each in rules[number - 1].conditions
        ]

    def steps(number: int, row: int) -> tuple[str, bool]:
        told, is_open = [], False
        for condition, column, tell, side in parts_of(number):
            if (text := tell(column[row])) is not None:
                told.append(text + side)
            elif (text := _missing(condition)) not in told:
                told.append(text)
                is_open = is_open or not condition.or_missing
        return "; ".join(told), is_open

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
