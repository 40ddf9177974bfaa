"""The parts of a saved model that several kinds have. Each reader raises ValueError on damage."""

import math
from typing import Any, TypeVar

from leafrule_engine.conditions import (
    Above,
    AtMost,
    Bound,
    Condition,
    Equals,
    IsKnown,
    IsMissing,
    NoneOf,
    OneOf,
)
from leafrule_engine.data.attribute import MISSING, Attribute

T = TypeVar("T")


def expect(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def field(fields: object, key: str, kind: type[T]) -> T:
    expect(isinstance(fields, dict), f"expected an object with {key!r}")
    value: T = fields[key]  # type: ignore[index]
    expect(type(value) is kind, f"{key!r} has the wrong type")
    return value


def place(fields: object, key: str, count: int) -> int:
    found = field(fields, key, int)
    expect(0 <= found < count, f"{key!r} is out of range")
    return found


def finite(fields: dict[str, Any], key: str) -> float:
    value = fields[key]
    expect(type(value) in (int, float) and abs(value) < 1e300, f"{key!r} is not a number")
    return float(value)


def written(number: float) -> float | str:
    """JSON has no infinite numbers."""
    return number if math.isfinite(number) else str(number)


def threshold(fields: dict[str, Any], key: str, attribute: Attribute) -> float:
    value = fields[key]
    expect(type(value) in (int, float) or value in ("inf", "-inf"), f"{key!r} is not a number")
    if attribute.is_nominal:
        is_place = attribute.is_ordered and value in range(len(attribute.values))
        expect(is_place, f"{key!r} is not the place of an ordered value")
    expect(attribute.decode(float(value)) is not None, f"{key!r} is not a number")
    return float(value)


def counts(fields: object, target: Attribute, key: str = "counts") -> tuple[float, ...]:
    found = field(fields, key, list)
    expect(len(found) == len(target.values) > 0, f"{key!r} needs one number for each class")
    expect({*map(type, found)} <= {int, float}, f"{key!r} must hold numbers")
    expect(min(found) >= 0 and sum(found) < 1e101, f"{key!r} must be 0 or more")
    return tuple(map(float, found))


def values(fields: object, attribute: Attribute) -> tuple[str, ...]:
    return _declared(field(fields, "values", list), attribute)


def _declared(texts: list[Any], attribute: Attribute) -> tuple[str, ...]:
    expect(texts and all(isinstance(text, str) for text in texts), "a value is not text")
    codes = list(map(attribute.code_of, texts))
    expect(MISSING not in codes, "a value is not declared")
    return tuple(attribute.values[code] for code in codes)


def condition_fields(condition: Condition, places: dict[str, int]) -> dict[str, object]:
    """`places` has each attribute's place, by its name."""
    found = {"attribute": places[condition.attribute.name], "operator": condition.operator}
    if isinstance(condition, IsMissing | IsKnown):
        return found
    if isinstance(condition, Bound):
        found["threshold"] = written(condition.threshold)
    else:
        found["values" if isinstance(condition, OneOf) else "value"] = condition.value
    return found | ({"or_missing": True} if condition.or_missing else {})


def condition_from(fields: Any, attributes: tuple[Attribute, ...]) -> Condition:
    attribute = attributes[place(fields, "attribute", len(attributes))]
    operator = field(fields, "operator", str)
    or_missing = "or_missing" in fields and field(fields, "or_missing", bool)
    if operator in (IsMissing.operator, IsKnown.operator):
        return (IsMissing if operator == IsMissing.operator else IsKnown)(attribute)
    if operator in (AtMost.operator, Above.operator):
        bound = AtMost if operator == AtMost.operator else Above
        return bound(attribute, threshold(fields, "threshold", attribute), or_missing)
    if operator == Equals.operator:
        return Equals(attribute, _declared([fields["value"]], attribute)[0], or_missing)
    expect(operator in (OneOf.operator, NoneOf.operator), f"there is no operator {operator!r}")
    group = OneOf if operator == OneOf.operator else NoneOf
    return group(attribute, values(fields, attribute), or_missing)
