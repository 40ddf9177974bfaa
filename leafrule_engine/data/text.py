"""Values as text, and the forms in which texts are compared."""

import math
import unicodedata
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from numbers import Number
from typing import Any, cast

from example_class import LeafruleError

Plain = str | int | float | date | None

EPOCH = datetime(1970, 1, 1)
EARLIEST, LATEST = -62_135_596_800_000.0, 253_402_300_799_999.0  # The years 1 and 9999.
EXACT_DIGITS = 15  # As numbers, longer codes could run together.


def normal_form(text: str) -> str:
    """The form in which texts are compared: "é" is one value, however it was typed."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def canonical(text: str) -> object:
    """What stays the same when a program respells a value: 1 as 1.0, or True as TRUE or 1."""
    text = normal_form(text).strip()
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if len(text) > EXACT_DIGITS:
        return text
    try:
        return float(text)
    except ValueError:
        return text


def plain(value: Any) -> Plain:
    """A library's value as Python's own. A duration is its seconds, and a truth value is text."""
    kind = type(value)
    if kind is str or kind is int or value is None:
        return cast(Plain, value)
    if kind is float:
        return cast(float, value) if value == value else None
    if getattr(value, "shape", None) == () and hasattr(value, "dtype"):
        value = _from_numpy(value)
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        raise LeafruleError(f"a cell cannot be a {type(value).__name__}")
    if is_missing(value):
        return None
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, date):
        return value.to_pydatetime(warn=False) if hasattr(value, "to_pydatetime") else value
    if isinstance(value, Number) and not isinstance(value, bool | complex):
        number = cast(float, value)  # Or a Decimal, whose digits a long code needs.
        is_whole = (
            not isinstance(number, float) and abs(number) < math.inf and number == int(number)
        )
        return int(number) if is_whole else float(number)
    return str(value)


def _from_numpy(value: Any) -> object:
    if value.dtype.kind == "f":
        return float(str(value))  # Through its text, or a float32 0.1 would be 0.10000000149.
    unit = {"M": "datetime64[us]", "m": "timedelta64[us]"}.get(value.dtype.kind)
    return (value.astype(unit) if unit else value).item()


def as_number(value: Plain) -> float:
    """What is stored for a number or a date."""
    if value is None or isinstance(value, str):
        return math.nan
    if isinstance(value, date):
        return milliseconds(value)
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def milliseconds(moment: date) -> float:
    """A date as the number that is stored for it: milliseconds since 1970, in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    since = moment.replace(tzinfo=None) - EPOCH - (moment.utcoffset() or timedelta())
    return min(max(since / timedelta(milliseconds=1), EARLIEST), LATEST)


def as_text(value: object) -> str:
    """A value as a person would type it: 75 and not 75.0, a date without midnight, ? if missing."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return "?"
    if isinstance(value, float):
        text = repr(float(value))
        if "e" in text:
            from decimal import Decimal

            text = f"{Decimal(text):f}"
        return text.removesuffix(".0")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def is_missing(value: object) -> bool:
    """None, or one of the values that are not equal to themselves: NaN, and pandas' NaT and NA."""
    return value is None or str(value == value) != "True"
