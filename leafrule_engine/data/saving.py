"""An attribute as the fields of a saved model, and back."""

import math
from typing import Any

from leafrule_engine.data.attribute import MAX_VALUES, Attribute, Kind
from leafrule_engine.data.spelling import is_unit
from leafrule_engine.data.text import normal_form

_SPELLINGS = ("", ".", ",", "dmy", "mdy")


def attribute_fields(attribute: Attribute) -> dict[str, object]:
    """All that an attribute remembers, without the fields that have their defaults."""
    fields: dict[str, object] = {"name": attribute.name, "kind": attribute.kind}
    if attribute.is_nominal:
        fields["values"] = attribute.values
    optional = {
        "ordered": attribute.is_ordered,
        "missing": attribute.missing,
        "spelling": attribute.spelling,
        "unit": attribute.unit,
        "range": attribute.range and list(map(_written, attribute.range)),
    }
    fields |= {key: value for key, value in optional.items() if value}
    if attribute.typical is not None:
        fields["typical"] = _written(attribute.typical)
    return fields


def attribute_from(fields: Any) -> Attribute:
    """Raises KeyError if a field is absent, and ValueError if one is damaged."""
    _expect(isinstance(fields, dict), "expected an object with 'name'")
    name, kind = _field(fields, "name", str), Kind(_field(fields, "kind", str))
    fields = {"missing": [], "spelling": "", "unit": "", "ordered": False} | fields
    is_ordered, unit = _field(fields, "ordered", bool), _field(fields, "unit", str)
    _expect(fields["spelling"] in _SPELLINGS, "there is no such 'spelling'")
    _expect(not unit or (kind is Kind.NUMERIC and is_unit(unit)), "there is no such 'unit'")
    _expect(kind is Kind.NOMINAL or not is_ordered, "only a nominal attribute is 'ordered'")
    values = _texts(fields, "values") if kind is Kind.NOMINAL else ()
    typical = _number(fields["typical"], "typical", kind) if "typical" in fields else None
    if kind is Kind.NOMINAL and typical is not None:
        _expect(typical in range(len(values)), "'typical' is not the place of a value")
    return Attribute(
        name,
        kind,
        values,
        _texts(fields, "missing"),
        fields["spelling"],
        typical,
        is_ordered,
        unit,
        _range(fields, kind) if "range" in fields else None,
    )


def _written(number: float) -> float | str:
    """JSON has no infinite numbers."""
    return number if math.isfinite(number) else str(number)


def _expect(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _field(fields: dict[str, Any], key: str, kind: type) -> Any:
    _expect(type(fields[key]) is kind, f"{key!r} has the wrong type")
    return fields[key]


def _texts(fields: dict[str, Any], key: str) -> tuple[str, ...]:
    texts = _field(fields, key, list)
    _expect(all(isinstance(text, str) for text in texts), f"{key!r} must hold text")
    different = len(set(map(normal_form, texts)))
    _expect(different == len(texts) <= MAX_VALUES, f"{key!r} repeats itself")
    return tuple(texts)


def _number(value: Any, key: str, kind: Kind) -> float:
    _expect(type(value) in (int, float) or value in ("inf", "-inf"), f"{key!r} is not a number")
    try:
        _expect(not math.isnan(float(value)), f"{key!r} is not a number")
        if kind is Kind.DATE:
            Attribute("", kind).decode(float(value))
    except OverflowError:
        raise ValueError(f"{key!r} is out of range") from None
    return float(value)


def _range(fields: dict[str, Any], kind: Kind) -> tuple[float, float]:
    ends = [_number(end, "range", kind) for end in _field(fields, "range", list)]
    is_sound = kind is not Kind.NOMINAL and len(ends) == 2 and ends[0] <= ends[1]
    _expect(is_sound, "'range' must be the least and the greatest number")
    return ends[0], ends[1]
