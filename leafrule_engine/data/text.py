"""Values as text, and the forms in which texts are compared."""

import unicodedata
from datetime import UTC, date, datetime, time, timedelta

EPOCH = datetime(1970, 1, 1)
_EXACT_DIGITS = 15  # As numbers, longer codes could run together.


def normal_form(text: str) -> str:
    """The form in which texts are compared: "é" is one value, however it was typed."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def canonical(text: str) -> object:
    """What stays the same when a program respells a value: 1 as 1.0, or True as TRUE or 1."""
    text = normal_form(text).strip()
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if len(text) > _EXACT_DIGITS:
        return text
    try:
        return float(text)
    except ValueError:
        return text


def milliseconds(moment: date) -> float:
    """A date as the number that is stored for it: milliseconds since 1970, in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - EPOCH) / timedelta(milliseconds=1)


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
