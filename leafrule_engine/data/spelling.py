"""How people spell numbers and dates. Each function reads one text under one convention."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from unicodedata import category

from leafrule_engine.data.text import EPOCH, milliseconds

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_NO_NUMBER = ("NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "<NA>", "NaT", "\\N", *_ERRORS)
BLANKS = ("", "?")  # Missing in a column of any kind.
MISSING_SPELLINGS = (*BLANKS, *_NO_NUMBER)
NO_NUMBER_FOLDED = frozenset(text.casefold() for text in (*_NO_NUMBER, "#NV", "#ERROR!", "n.a."))

_NAMED_UNITS = ("%", "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "INR", "CNY", "kr", "zł")
_PLAIN_SIGNS = str.maketrans("−–’\u00a0\u202f\u2009０１２３４５６７８９．", "--'   0123456789.")
_MONTHS = "january february march april may june july august september october november december"
_CENTURY_PIVOT = 69  # As in POSIX: 68 is 2068, and 69 is 1969.
_SPREADSHEET_PIVOT = milliseconds(datetime(2030, 1, 1))  # To Excel, 30 is 1930.


def means_no_number(text: str) -> bool:
    """Whether a text is a missing value, if it stands among numbers or dates."""
    return text.casefold() in NO_NUMBER_FOLDED


def known_texts(texts: list[str]) -> list[str]:
    """Without those that mean no number. All of them have an N or a #, so one look mostly does."""
    joined = "".join(texts)
    is_suspect = any(sign in joined for sign in "nN#")
    return [text for text in texts if not means_no_number(text)] if is_suspect else texts


@cache
def _number_pattern(mark: str) -> re.Pattern[str]:
    group, unit = "[,' ]" if mark == "." else "[.' ]", r"[^-+.,()\d ]{1,3}"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d\d\d?)*{group}\d{{3}}"  # India has 12,34,567.
    return re.compile(
        rf"(?P<open>\()?(?P<sign>[-+])? *(?P<before>{unit})? *(?P<late_sign>-)?"
        rf"(?P<whole>{whole})?(?:[{mark}](?P<fraction>\d*))?(?:[eE](?P<power>[-+]?\d{{1,4}}))?"
        rf" *(?P<after>{unit})?(?(open)\))",
        re.ASCII,
    )


def is_unit(text: str) -> bool:
    """A percent or currency sign, such as $, R$ or EUR."""
    return text in _NAMED_UNITS or (category(text[-1]) == "Sc" and (text[:-1] or "A").isupper())


def plain_numbers(texts: Sequence[str], mark: str) -> list[float] | None:
    """The numbers, if all are written as a program would write them."""
    joined = "".join(texts)
    if "_" in joined or (mark == "," and "." in joined):  # Python would take 1_000.
        return None
    try:
        return list(map(float, texts))
    except ValueError:
        return None


def read_number(text: str, mark: str) -> tuple[float, str] | None:
    """The number that a text spells with this decimal mark, and its currency or percent sign.

    >>> read_number("-1.234,50 €", ","), read_number("12%", ".")
    ((-1234.5, '€'), (0.12, '%'))
    """
    if numbers := plain_numbers([text], mark):
        return numbers[0], ""
    may_be = len(text) < 100 and any(map(str.isdigit, text))
    found = _number_pattern(mark).fullmatch(text.translate(_PLAIN_SIGNS)) if may_be else None
    if not found or not (found["whole"] or found["fraction"]):
        return None
    unit = found["before"] or found["after"] or ""
    if unit and (not is_unit(unit) or (found["before"] and found["after"])):
        return None
    power = int(found["power"] or 0) - 2 * (unit == "%")
    digits = re.sub(r"\D", "", found["whole"] or "0")
    value = float(f"{digits}.{found['fraction'] or 0}e{power}")
    negative = found["open"] or found["late_sign"] or found["sign"] not in (None, "+")
    return -value if negative else value, unit


def is_number(text: str) -> bool:
    return any(map(str.isdigit, text)) and bool(read_number(text, ".") or read_number(text, ","))


@cache
def _date_patterns() -> list[re.Pattern[str]]:
    time = (
        r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
        r" ?(?P<half>[AP]M)? ?(?P<zone>Z|UTC|[-+]\d\d(?::?\d\d)?)?)?"
    )
    year, name = r"(?P<year>\d{4}|\d\d)", r"(?P<name>[a-z]{3,9})\.?"
    day, weekday = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?:[a-z]{3,9}, )?"
    days = (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<next>\d\d?)(?P=mark){year}",
        # With points the day comes first. 1.2.10 is a version, so a short year needs 01.02.10.
        rf"(?=\d\d\.\d\d\.|[\d.]+\.\d{{4}})(?P<day>\d\d?)\.(?P<month>\d\d?)\.{year}",
        rf"{weekday}{day}[- /]?{name},?[- /]?{year}",
        rf"{weekday}{name} {day},? {year}",
    )
    return [re.compile(pattern + time, re.IGNORECASE | re.ASCII) for pattern in days]


def read_date(text: str, order: str) -> tuple[float, str] | None:
    """The milliseconds of the date that a text spells. `order`, dmy or mdy, settles 01/02/2024."""
    if not 6 <= len(text) < 60 or sum(map(str.isdigit, text)) < 3:
        return None
    for pattern in _date_patterns():
        if found := pattern.fullmatch(text):
            with suppress(ValueError, OverflowError):
                return _moment(found.groupdict(), order), ""
    return None


def is_date(text: str) -> bool:
    return bool(read_date(text, "dmy") or read_date(text, "mdy"))


def depends_on_order(date: str) -> bool:
    return bool(re.match(r"\d\d?[-/]\d", date))


def doubtful_year(text: str, moment: float) -> int | None:
    """The year that a date was read in, if it has two digits on whose century programs disagree."""
    if moment < _SPREADSHEET_PIVOT or re.search(r"\d{4}", text.partition(":")[0]):
        return None
    return (EPOCH + timedelta(milliseconds=moment)).year


def month_named(name: str) -> int:
    """From 1, by the English name or its start. Any other word is a ValueError."""
    return [month.startswith(name.lower()) for month in _MONTHS.split()].index(True) + 1


def _moment(parts: dict[str, str], order: str) -> float:
    if "first" in parts:
        pair = (parts["first"], parts["next"])
        parts["day"], parts["month"] = pair if order == "dmy" else pair[::-1]
    if "name" in parts:
        parts["month"] = str(month_named(parts["name"]))
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].upper() == "PM")
    zone = (parts["zone"] or "").upper().replace("UTC", "Z")
    day = f"{year:04}-{int(parts['month']):02}-{int(parts['day']):02}"
    time = f"{hour:02}:{parts['minute'] or '00'}:{parts['second'] or '00'}"
    return milliseconds(datetime.fromisoformat(f"{day}T{time}{zone}"))
