"""Dates in the patterns of Java's SimpleDateFormat, which ARFF files declare."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from leafrule_engine.data.spelling import month_named
from leafrule_engine.data.text import milliseconds

_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2}
_ZONES |= {"EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
_ZONES |= {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_ZONE = r"(?:GMT)?[-+]\d\d?(?::?\d\d)?|[a-z]+"
_WORDS = {"a": "[ap]m", "E": "[a-z]+", "MMM": "[a-z]+", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_NUMBERS = "yMdDHkKhmsS"
_HOURS = {"H": range(24), "k": range(1, 25), "K": range(12), "h": range(1, 13)}


def date_reader(pattern: str) -> Callable[[str], float]:
    """What turns a text into milliseconds. It raises ValueError, as does a bad pattern."""
    expression, used = "", set()
    for found in re.finditer(r"'((?:[^']|'')+)'|([A-Za-z])\2*|''|.", pattern):
        run, letter = found[0], found[2]
        if not letter:
            expression += re.escape((found[1] or run).replace("''", "'"))
            continue
        word = _WORDS.get(run[:3]) or _WORDS.get(letter)
        if letter in used or not (word or letter in _NUMBERS):
            raise ValueError(f"has {run!r} in its date pattern, which leafrule does not read")
        used.add(letter)
        abuts = re.match(f"(?!MMM)[{_NUMBERS}]", pattern[found.end() :])  # Only then widths count.
        digits = rf"\d{{{len(run)}}}" if abuts else r"\d+"
        expression += rf"[ \t]*(?P<{letter}>{word or digits})"
    return partial(_read, re.compile(expression, re.IGNORECASE | re.ASCII), "yyy" not in pattern)


def _read(expression: re.Pattern[str], has_short_years: bool, text: str) -> float:
    """As in Java, what the pattern leaves out is from the start of 1970, and a tail is ignored."""
    if not (found := expression.match(text)):
        raise ValueError(text)
    parts = found.groupdict()
    n = {letter: int(part) for letter, part in parts.items() if part.isdigit()}
    year, month = n.get("y", 1970), n.get("M", 1)
    if has_short_years and len(parts.get("y", "")) == 2:  # From 80 years ago to 20 years on.
        first = datetime.now().year - 80
        year = first + (year - first) % 100
    if "M" in parts and "M" not in n:
        month = month_named(parts["M"])
    clock = next((letter for letter in _HOURS if letter in n), "K")
    hour = _HOURS[clock][_HOURS[clock].index(n.get(clock, 0))] % len(_HOURS[clock])
    hour += 12 * (clock in "hK" and parts.get("a", "").lower() == "pm")
    time = hour, n.get("m", 0), n.get("s", 0), 1000 * n.get("S", 0)
    moment = datetime(year, month, n.get("d", 1), *time) + timedelta(n.get("D", 1) - 1)
    if moment.year != year:
        raise ValueError(text)
    zone = next((parts[letter] for letter in "zZX" if letter in parts), "Z")
    return milliseconds(moment - _offset(zone.upper()))


def _offset(zone: str) -> timedelta:
    if zone in _ZONES:
        return timedelta(hours=_ZONES[zone])
    if not (found := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)):
        raise ValueError(zone)
    return int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
