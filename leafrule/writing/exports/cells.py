"""SQL that reads a column as `Attribute.encode` does, whatever its type, or raises an error."""

import math
from collections.abc import Iterable
from itertools import accumulate, product
from unicodedata import normalize

from attrs import define, field

from leafrule.writing.exports.dialects import Dialect, Step, Type
from leafrule_engine.data.attribute import MISSING, ROOM_TO_GROW, Attribute, Kind
from leafrule_engine.data.spelling import BLANKS, NO_NUMBER_FOLDED
from leafrule_engine.data.text import EXACT_DIGITS, canonical, normal_form

LINE = "\n          "
_MONTHS_FROM_MARCH = (31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31)  # So a leap day comes last.
_DAYS_TO_1970 = 719_469  # From the day before 1 March of the year 0.


def choose(choices: Iterable[tuple[str, str]], otherwise: str = "") -> str:
    lines = [f"WHEN {test} THEN {value}" for test, value in choices]
    lines += [f"ELSE {otherwise}"] * bool(otherwise)
    return LINE.join(["CASE", *lines]) + " END"


def _replaced(sql: str, *pairs: tuple[str, str]) -> str:
    """The pairs are literals."""
    for old, new in pairs:
        sql = f"replace({sql}, {old}, {new})"
    return sql


@define
class CellReader:
    """The steps for one column. Only those of the first layer may look at the table."""

    dialect: Dialect
    attribute: Attribute
    name: str  # A pattern for the names of its steps.
    layers: list[dict[str, Step]] = field(factory=list)

    def value(self) -> Step:
        """A value as training spelled it, a number, or a date's milliseconds; or NULL."""
        if self.attribute.is_nominal:
            return Step(self._nominal(), Type.TEXT)
        is_date = self.attribute.kind is Kind.DATE
        return Step(self._date() if is_date else self._number(), Type.DOUBLE)

    def _step(self, layer: int, name: str, sql: str, type: Type = Type.TEXT) -> str:
        self.layers += [{}] * (layer == len(self.layers))
        self.layers[layer][self.name.format(name)] = Step(sql, type)
        return self.name.format(name)

    @property
    def _column(self) -> str:
        return self.dialect.column(self.attribute.name)

    def _spaced(self, text: str) -> str:
        return _replaced(text, (self.dialect.text("\N{NO-BREAK SPACE}"), "' '"))

    def _is_missing(self, text: str) -> str:
        words = self.dialect.texts([*BLANKS, *sorted(NO_NUMBER_FOLDED)])
        marks = f" OR {text} IN {self.dialect.texts(self.attribute.missing)}"
        return f"{text} IS NULL OR lower({text}) IN {words}{marks * bool(self.attribute.missing)}"

    def _error(self, fault: str, text: str) -> str:
        words = self.dialect.text(f"leafrule: in {self.attribute.name}, {fault}: ")
        return self.dialect.error(self.dialect.joined(words, text))

    # ---- Categories

    def _nominal(self) -> str:
        sql, values = self.dialect, self.attribute.values
        stored = self._spaced(sql.cast(self._column, Type.TEXT))
        text = sql.trimmed(stored)
        if padded := [
            normal_form(x) for x in values if x != x.strip()
        ]:  # A format may declare them.
            text = choose([(f"{stored} IN {sql.texts(padded)}", stored)], text)
        text = self._step(0, "text", text)
        choices = [(f"{text} IN {sql.texts(values)}", text)] if values else []
        choices += [
            (f"{text} = {sql.text(x)}", sql.text(y)) for x, y in self._respellings().items()
        ]
        numbers = self._numbered()
        for word, number in (("false", 0.0), ("true", 1.0)):
            choices += [(f"lower({text}) = '{word}'", numbers[number])] if number in numbers else []
        if numbers:
            is_code = f"length({text}) <= {EXACT_DIGITS} AND {sql.is_number(text)}"
            codes = "".join(f" WHEN {sql.threshold(x)} THEN {y}" for x, y in numbers.items())
            choices.append((is_code, f"CASE {sql.cast(text, Type.DOUBLE)}{codes} END"))
        return choose(choices)

    def _respellings(self) -> dict[str, str]:
        """SQL cannot compose accents, so both of Unicode's forms are listed."""
        values = self.attribute.values
        forms = (normalize(form, normal_form(x)) for x in values for form in ("NFC", "NFD"))
        others = {x for form in forms for x in (form, form.strip())}.difference(values)
        codes = {other: self.attribute.code_like(other) for other in sorted(others)}
        return {other: values[code] for other, code in codes.items() if code != MISSING}

    def _numbered(self) -> dict[float, str]:
        """The values that are the only ones to spell a number, or true or false."""
        found: dict[float, list[str]] = {}
        for value in self.attribute.values:
            if isinstance(number := canonical(value), float) and math.isfinite(number):
                found.setdefault(number, []).append(value)
        return {x: self.dialect.text(values[0]) for x, values in found.items() if len(values) == 1}

    # ---- Numbers

    def _number(self) -> str:
        sql, column, attribute = self.dialect, self._column, self.attribute
        stored, is_text = sql.cast(column, Type.TEXT), sql.is_text(column)
        is_exact = f"{sql.type_of(column)} IN {sql.texts(sql.exact_types)}"
        typed = [(is_exact, sql.cast(column, Type.DOUBLE))] * bool(sql.exact_types)
        typed.append((f"NOT {is_text}", sql.cast(stored, Type.DOUBLE)))
        number = self._step(0, "number", choose(typed), Type.DOUBLE)
        text = self._step(0, "text", choose([(is_text, sql.trimmed(self._spaced(stored)))]))
        plain = self._plain_number(text) if attribute.spelling or attribute.unit else text
        choices = [
            (f"{number} <= {sql.infinity}", number),  # NaN is above infinity.
            (self._is_missing(text), "NULL"),
            (sql.is_number(plain), sql.cast(plain, Type.DOUBLE)),
            (f"lower({text}) IN ('inf', 'infinity')", sql.infinity),
            (f"lower({text}) IN ('-inf', '-infinity')", f"-{sql.infinity}"),
        ]
        value = choose(choices, self._error("this is no number as training had them", text))
        for mark in attribute.missing_numbers:
            value = value if math.isnan(mark) else f"NULLIF({value}, {sql.threshold(mark)})"
        return self._fraction(value, text) if attribute.unit == "%" else value

    def _plain_number(self, text: str) -> str:
        """Without training's currency sign and marks between thousands, as a program writes it."""
        sql, unit = self.dialect, self.attribute.unit
        mark, group = (",", ".") if self.attribute.spelling == "," else (".", ",")
        signs = [unit] * bool(unit) + [" ", "\N{NARROW NO-BREAK SPACE}", "'", ")"]
        bare = _replaced(text, *((sql.text(x), "''") for x in signs), ("'('", "'-'"))
        bare = self._step(1, "bare", bare)
        digits = _replaced(bare, ("'-'", "''"), ("'+'", "''"))
        starts = " OR ".join(f"{digits} LIKE '{'_' * n}{group}%'" for n in (1, 2, 3))
        is_grouped = (
            f"({starts}) AND {digits} NOT LIKE '0%' AND lower({bare}) NOT LIKE '%e%'"
            f" AND {sql.joined(bare, repr(mark))} LIKE '%{group}___{mark}%'"
        )
        ungrouped = choose([(is_grouped, _replaced(bare, (repr(group), "''")))], bare)
        plain = _replaced(ungrouped, ("','", "'.'"))
        if unit == "%":
            plain = sql.joined(plain, choose([(f"{sql.finder}({text}, '%') > 0", "'e-2'")], "''"))
        return self._step(2, "plain", plain)

    def _fraction(self, value: str, text: str) -> str:
        """As in `Attribute.unit_fault`, a large number without its sign is refused."""
        sql = self.dialect
        value = self._step(len(self.layers), "fraction", value, Type.DOUBLE)
        limit = max(1.0, ROOM_TO_GROW * max(map(abs, self.attribute.range or (0.0,))))
        is_bare = f"COALESCE({sql.finder}({text}, '%'), 0) = 0"
        error = self._error(
            "training had percentages, so write a fraction", sql.cast(value, Type.TEXT)
        )
        return choose([(f"abs({value}) > {sql.threshold(limit)} AND {is_bare}", error)], value)

    # ---- Dates. Engines differ in their date functions, and let the session's zone in, so none is used.

    def _date(self) -> str:
        sql = self.dialect
        text = self._step(0, "text", sql.trimmed(sql.date_text(self._column)))
        choices = [(self._is_missing(text), "NULL"), *self._reordered(text)]
        iso = self._step(1, "iso", choose(choices, f"upper({text})"))
        words = (repr(word) for word in ("UTC", "Z", "AM", "PM", " "))
        clock = _replaced(f"substr({iso}, 12)", *((word, "''") for word in words))
        pad = choose([(f"substr({iso}, 13, 1) = ':'", "'0'")], "''")
        clock = self._step(2, "clock", sql.joined(pad, clock))
        signed = sql.joined(_replaced(clock, ("'+'", "'-'")), "'-'")
        end = f"{sql.finder}({signed}, '-')"
        time = self._step(3, "time", f"substr({clock}, 1, {end} - 1)")
        zone = self._step(3, "zone", _replaced(f"substr({clock}, {end})", ("':'", "''")))
        return self._milliseconds(text, iso, time, zone)

    def _reordered(self, text: str) -> Iterable[tuple[str, str]]:
        """Dates with the year last. With points the day comes first; otherwise, as in training."""
        order = self.attribute.spelling
        for mark, first, second in product("./" if order else ".", (1, 2), (1, 2)):
            marked = text if mark == "." else _replaced(text, ("'-'", "'/'"))
            parts = [
                [*["'0'"] * (2 - first), f"substr({text}, 1, {first})"],
                [*["'0'"] * (2 - second), f"substr({text}, {first + 2}, {second})"],
            ]
            month, day = parts if (mark, order) == ("/", "mdy") else parts[::-1]
            start = first + second + 3
            year, rest = f"substr({text}, {start}, 4)", f"upper(substr({text}, {start + 4}))"
            yield (
                f"{marked} LIKE '{'_' * first}{mark}{'_' * second}{mark}____%'",
                self.dialect.joined(year, "'-'", *month, "'-'", *day, rest),
            )

    def _milliseconds(self, text: str, iso: str, time: str, zone: str) -> str:
        sql = self.dialect
        year, month, day = (f"substr({iso}, {x})" for x in ("1, 4", "6, 2", "9, 2"))
        clock, offset = sql.joined(time, "'00000'"), sql.joined(zone, "'0000000'")
        hour, minute = (f"substr({clock}, {first}, 2)" for first in (1, 4))
        second = sql.joined("'0'", f"substr({time}, 7, 9)")
        digits = sql.joined(year, month, day, hour, minute, f"substr({zone}, 2)", second)
        digits = self._step(4, "digits", digits)
        marked = _replaced(iso, ("'/'", "'-'"), ("'.'", "'-'"), ("'T'", "' '"))
        is_date = (
            f"{sql.joined(marked, repr(' '))} LIKE '____-__-__ %' AND {sql.is_number(digits)}"
            f" AND {month} BETWEEN '01' AND '12' AND {day} BETWEEN '01' AND '31'"
            f" AND ({time} = '' OR {time} LIKE '__:__' OR {time} LIKE '__:__:__%')"
        )

        def whole(text: str) -> str:
            return sql.cast(text, Type.INTEGER)

        march_year = f"{whole(year)} - CASE WHEN {month} < '03' THEN 1 ELSE 0 END"
        years = self._step(5, "year", choose([(is_date, march_year)]), Type.INTEGER)
        every = [f"({years} - {years} % {n}) / {n}" for n in (4, 100, 400)]
        starts = enumerate(accumulate(_MONTHS_FROM_MARCH, initial=0), 2)
        months = "".join(f" WHEN '{place % 12 + 1:02}' THEN {days}" for place, days in starts)
        days = (
            f"365 * {years} + {every[0]} - {every[1]} + {every[2]}{LINE}"
            f"  + CASE {month}{months} END + {whole(day)} - {_DAYS_TO_1970}"
        )
        halves = (
            f"{iso} LIKE '%{x}%' THEN {whole(hour)} % 12 + {y}" for x, y in (("AM", 0), ("PM", 12))
        )
        hours = f"CASE WHEN {' WHEN '.join(halves)} ELSE {whole(hour)} END"
        ahead = " + ".join(
            f"{whole(f'substr({offset}, {first}, 2)')} * {unit}"
            for first, unit in ((2, 3600), (4, 60), (6, 1))
        )
        seconds = (
            f"({days}) * {sql.double(86400.0)}{LINE}  + {hours} * 3600 + {whole(minute)} * 60{LINE}"
            f"  - CASE WHEN {zone} LIKE '-%' THEN -1 ELSE 1 END * ({ahead})"
        )
        micro = f"({seconds}) * 1000000 + round({sql.cast(second, Type.DOUBLE)} * 1000000)"
        choices = [(f"{iso} IS NULL", "NULL"), (f"{years} IS NOT NULL", f"({micro}) / 1000")]
        return choose(choices, self._error("this is no date like 2024-12-31", text))
