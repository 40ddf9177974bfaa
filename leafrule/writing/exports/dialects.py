"""How each database spells the few things that a query needs, and how it names a row's steps.

A query works in layers, each of which adds columns that the later ones use. The result must have
only the table's columns and the outputs, and each engine has its own way to drop the rest.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

from attrs import frozen

from leafrule.writing.exports.translating import grouped
from leafrule_engine.data.text import as_text

ROW = "_leafrule_row"  # No table's column may have this name.
CELLS = "cells"  # The layer that has each tested column as the model reads it.
_BLANKS = " \t\n\r\N{IDEOGRAPHIC SPACE}"
_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_MOST_COMPARED = 2_000  # Characters in which to compare every operand with every other.


@lru_cache(maxsize=4096)
def _exact_literal(number: float) -> str:
    short = as_text(number)
    is_clear = abs(Fraction(short) - Fraction(number)) < Fraction(math.ulp(number)) * 0.498
    return short if len(short) <= 15 and (is_clear or not number) else f"{number:.18e}"


class Type(Enum):
    TEXT = auto()
    DOUBLE = auto()
    INTEGER = auto()


@frozen
class Step:
    sql: str
    type: Type


Layers = dict[str, dict[str, Step]]


def _select(columns: Sequence[str], steps: dict[str, Step], indent: str) -> str:
    """A step's own lines stay as they are, since a line break may be part of a text."""
    named = [f"{step.sql} AS {name}" for name, step in steps.items()]
    first = f"SELECT {columns[0]}," if columns else "SELECT"
    return first + ",".join(f"\n{indent}{each}" for each in named)


class Dialect:
    """What SQLite and DuckDB both run."""

    types: ClassVar = {Type.TEXT: "TEXT", Type.DOUBLE: "DOUBLE", Type.INTEGER: "INTEGER"}
    text_types: ClassVar[tuple[str, ...]] = ("text", "VARCHAR")
    # Other numbers go through their text, so that a 32-bit 0.1 is 0.1 and not 0.10000000149.
    exact_types: ClassVar[tuple[str, ...]] = ("real", "integer", "DOUBLE", "BIGINT", "INTEGER")
    infinity, table_alias, finder = "9e999", "e", "instr"

    # ---- Spelling

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def column(self, name: str) -> str:
        """Qualified, or SQLite would take an absent column's name for a piece of text."""
        return f"{self.table_alias}.{self.name(name)}"

    def cell(self, name: str) -> str:
        return self.name(name)

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def texts(self, texts: Sequence[str]) -> str:
        return f"({', '.join(map(self.text, texts))})"

    def double(self, number: float) -> str:
        """With an exponent, which keeps decimal and whole-number arithmetic away."""
        return repr(number) + "e0" * ("e" not in repr(number))

    def threshold(self, number: float) -> str:
        """A literal that every engine reads as exactly this double.

        DuckDB reads a long decimal inexactly unless it has an exponent, and SQLite misreads one
        that lies nearly halfway between two doubles.
        """
        if math.isinf(number):
            return "-" * (number < 0) + self.infinity
        return _exact_literal(number)

    # ---- Functions

    def cast(self, sql: str, to: Type) -> str:
        return f"CAST({sql} AS {self.types[to]})"

    def joined(self, *texts: str) -> str:
        return f"({' || '.join(texts)})"

    def type_of(self, sql: str) -> str:
        return f"typeof({sql})"

    def is_text(self, sql: str) -> str:
        return f"{self.type_of(sql)} IN {self.texts(self.text_types)}"

    def date_text(self, sql: str) -> str:
        """A time that has a zone must show it."""
        return self.cast(sql, Type.TEXT)

    def trimmed(self, sql: str) -> str:
        return f"trim({sql}, blanks)"

    def is_number(self, sql: str) -> str:
        """SQLite has no regular expressions, and casts any text; but only a number's equals it."""
        unsigned = f"substr({sql}, CASE WHEN substr({sql}, 1, 1) IN ('+', '-') THEN 2 ELSE 1 END)"
        decimal = f"{sql} GLOB '*[0-9]*' AND trim({unsigned}, '0123456789') IN ('', '.')"
        power = f"{sql} GLOB '*[0-9][eE]*[0-9]' AND trim({sql}, '0123456789.+-eE') = ''"
        return f"CASE WHEN {power} THEN {self.cast(sql, Type.DOUBLE)} = {sql} ELSE {decimal} END"

    def short_case(self, choices: Sequence[tuple[str, str]], otherwise: str) -> str:
        return f"CASE {''.join(f'WHEN {x} THEN {y} ' for x, y in choices)}ELSE {otherwise} END"

    def error(self, message: str) -> str:
        """A double that cannot be computed. Each engine fails on one half, and shows the message."""
        return f"CAST({message} AS DOUBLE) + CAST(json_extract('{{}}', {message}) AS DOUBLE)"

    def greatest(self, operands: Sequence[str]) -> str:
        """The two engines have no such function in common."""
        if len(operands) * sum(map(len, operands)) > _MOST_COMPARED:
            others = ", ".join(f"({each})" for each in operands[1:])
            rows = f"SELECT {operands[0]} AS {ROW} UNION ALL VALUES {others}"
            return f"(SELECT max({ROW}) FROM ({rows}) AS operands)"
        choices = (
            f" WHEN {' AND '.join(f'{each} >= {x}' for x in operands[place:])} THEN {each}"
            for place, each in enumerate(operands[:-1], 1)
        )
        return f"CASE{''.join(choices)} ELSE {operands[-1]} END"

    # ---- The query

    def step(self, sql: str) -> str:
        """One of the model's steps or outputs, which may be very long."""
        return sql

    def query(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        """SQLite cannot drop a column, so each output keeps its layers in a subquery of its own.

        DuckDB runs that as a join, after which the rows must be put back in order.
        """
        return self._with_subqueries(table, layers, outputs) + "\nORDER BY row_number() OVER ()"

    def _constants(self) -> str:
        return f"\n      FROM (SELECT {self.text(_BLANKS)} AS blanks) AS constants"

    def _with_subqueries(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        subqueries = {x: Step(self._subquery(layers, y.sql), y.type) for x, y in outputs.items()}
        return f"{_select(['e.*'], subqueries, '  ')}\nFROM {table} AS e"

    def _subquery(self, layers: Layers, output: str) -> str:
        """The OFFSET stops SQLite from computing a step again wherever it is used."""
        used, needed = [output], {}
        for name, steps in reversed(layers.items()):
            if kept := {x: y for x, y in steps.items() if any(x in sql for sql in used)}:
                needed[name] = kept
                used += [step.sql for step in kept.values()]
        parts, earlier = [], ""
        for name, steps in reversed(needed.items()):
            source = f"\n      FROM {earlier}" if earlier else self._constants()
            select = _select(["*"] * bool(earlier), steps, " " * 8)
            parts.append(f"{name} AS (\n      {select}{source} LIMIT 1 OFFSET 0)")
            earlier = name
        chain = ",\n    ".join(parts)
        return f"(WITH {chain}\n    SELECT {output} FROM {earlier})" if parts else output


class SQLite(Dialect):
    text_types, exact_types = ("text",), ("real", "integer")

    def trimmed(self, sql: str) -> str:
        return f"trim({sql}, char({', '.join(str(ord(each)) for each in _BLANKS)}))"

    def is_number(self, sql: str) -> str:
        return f"CAST({sql} AS NUMERIC) = {sql}"

    def error(self, message: str) -> str:
        return f"json_extract('{{}}', {message})"

    def greatest(self, operands: Sequence[str]) -> str:
        return grouped(operands, lambda group: f"max({', '.join(group)})")

    def query(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        return self._with_subqueries(table, layers, outputs)

    def _constants(self) -> str:
        return ""


class _WithRowValues(Dialect):
    """The table's row travels through the layers as one value, and is unpacked at the end."""

    table_alias, packed, unpacked, fence = ROW, ROW, f"{ROW}.*", ""

    def greatest(self, operands: Sequence[str]) -> str:
        return f"greatest({', '.join(operands)})"

    def query(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        parts, source, carried = [], f"{table} AS {ROW}", f"{self.packed} AS {ROW}"
        for name, steps in layers.items():
            select = _select([carried], steps, " " * 4)
            parts.append(f"{name} AS (\n  {select}\n  FROM {source}{self.fence})")
            source, carried = name, "*"
        chain = ",\n".join(parts)
        return f"WITH {chain}\n{_select([self.unpacked], outputs, '  ')}\nFROM {source}"


class DuckDB(_WithRowValues):
    text_types, exact_types = ("VARCHAR",), ("DOUBLE", "BIGINT", "INTEGER")

    def trimmed(self, sql: str) -> str:
        return f"trim({sql}, {self.joined(*(f'chr({ord(each)})' for each in _BLANKS))})"

    def is_number(self, sql: str) -> str:
        return f"regexp_matches({sql}, '{_NUMBER}')"

    def error(self, message: str) -> str:
        return f"error({message})"


class Postgres(_WithRowValues):
    types: ClassVar = Dialect.types | {Type.DOUBLE: "float8"}
    text_types = ("text", "character varying", "character")
    exact_types = ("double precision", "bigint", "integer")
    infinity, finder = "'Infinity'::float8", "strpos"
    unpacked, fence = f"({ROW}).*", " OFFSET 0"  # Or a step is computed wherever it is used.
    _UNKNOWN_LIMITS = 7

    def double(self, number: float) -> str:
        return f"{number!r}::float8"

    def type_of(self, sql: str) -> str:
        return f"pg_typeof({sql})::text"

    def date_text(self, sql: str) -> str:
        """JSON has ISO dates, whatever the session's DateStyle."""
        return f"to_json({sql}) #>> '{{}}'"

    def trimmed(self, sql: str) -> str:
        return f"btrim({sql}, E{_BLANKS!a})"

    def is_number(self, sql: str) -> str:
        return f"{sql} ~ '{_NUMBER}'"

    def error(self, message: str) -> str:
        return self.cast(message, Type.DOUBLE)

    def query(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        """The planner turns on its JIT, and parallel scans that reorder rows, by expected cost.

        It takes an unknown limit to keep a tenth of the rows. SET would be a second statement,
        which a view cannot hold.
        """
        note = "  -- No limit. These keep the rows in order, and the JIT from compiling the rules."
        limits = "\n    LIMIT (SELECT NULL::bigint)) AS t" * self._UNKNOWN_LIMITS
        table = f"{'(SELECT * FROM ' * self._UNKNOWN_LIMITS}{table}\n  {note}{limits}"
        return super().query(table.removesuffix(" AS t"), layers, outputs)


class Spark(_WithRowValues):
    types: ClassVar = Dialect.types | {Type.TEXT: "STRING"}
    text_types, exact_types = ("string",), ("double", "bigint", "int")
    infinity, packed = "double('Infinity')", "struct(*)"
    _MOST_COMPILED = 8_000  # Characters.

    def name(self, name: str) -> str:
        return _in_backticks(name)

    def text(self, text: str) -> str:
        """Spark fills in ${name} before it parses a query."""
        escaped = (
            f"\\u{ord(x):04x}" if x in "$'\\" or (x < "\uffff" and not x.isprintable()) else x
            for x in text
        )
        return "'" + "".join(escaped).replace("\\u005c", "\\\\").replace("\\u0027", "\\'") + "'"

    def date_text(self, sql: str) -> str:
        zoned = f"date_format(CAST({sql} AS TIMESTAMP), 'yyyy-MM-dd HH:mm:ss.SSSSSSxxxxx')"
        plain = super().date_text(sql)
        return f"CASE WHEN typeof({sql}) = 'timestamp' THEN {zoned} ELSE {plain} END"

    def trimmed(self, sql: str) -> str:
        return f"btrim({sql}, {self.text(_BLANKS)})"

    def is_number(self, sql: str) -> str:
        return f"{sql} RLIKE '{_NUMBER}'"

    def error(self, message: str) -> str:
        return f"raise_error({message})"

    def short_case(self, choices: Sequence[tuple[str, str]], otherwise: str) -> str:
        """Its parser is several times slower on CASE, which a blend is full of."""
        return "".join(f"if({x}, {y}, " for x, y in choices) + otherwise + ")" * len(choices)

    def step(self, sql: str) -> str:
        """Spark interprets zip_with. It would take minutes to make Java of a long step, and fail."""
        is_long = len(sql) > self._MOST_COMPILED
        return f"zip_with(array(0), array(0), ({ROW}_a, {ROW}_b) -> {sql})[0]" if is_long else sql


class MySQL(Dialect):
    """MariaDB has no lateral joins, but it shares JSON_TABLE with MySQL, which serves as one."""

    types: ClassVar = Dialect.types | {Type.INTEGER: "SIGNED"}
    exact_types = ()
    infinity = "1.7976931348623157e308"  # It stores none.
    _EXACT = "utf8mb4_bin"  # The usual collations ignore case and accents.

    def name(self, name: str) -> str:
        return _in_backticks(name)

    def cell(self, name: str) -> str:
        return f"{CELLS}.{self.name(name)}"

    def text(self, text: str) -> str:
        """The same under any sql_mode, and any character set of the client's."""
        if "\\" in text or not text.isprintable():
            return f"_utf8mb4 X'{text.encode().hex()}'"
        return "_utf8mb4" * (not text.isascii()) + super().text(text)

    def cast(self, sql: str, to: Type) -> str:
        if to is Type.TEXT:
            return f"CONVERT({sql} USING utf8mb4) COLLATE {self._EXACT}"
        return super().cast(sql, to)

    def joined(self, *texts: str) -> str:
        return f"CONCAT({', '.join(texts)})"

    def is_text(self, sql: str) -> str:
        return f"CHARSET({sql}) <> 'binary'"

    def trimmed(self, sql: str) -> str:
        blanks = "[[:space:]]+"
        return f"REGEXP_REPLACE({sql}, '^{blanks}|{blanks}$', '')"

    def is_number(self, sql: str) -> str:
        return f"{sql} REGEXP '{_NUMBER}'"

    def error(self, message: str) -> str:
        """It has no function that raises, but an overflow quotes its expression."""
        return f"EXP(1000 + LENGTH({message}))"

    def greatest(self, operands: Sequence[str]) -> str:
        return f"GREATEST({', '.join(operands)})"

    def query(self, table: str, layers: Layers, outputs: dict[str, Step]) -> str:
        types = {Type.TEXT: f"LONGTEXT CHARACTER SET utf8mb4 COLLATE {self._EXACT}"}
        parts = [f"{table} AS e"]
        for name, steps in layers.items():
            values = ",".join(f"\n      {step.sql}" for step in steps.values())
            columns = ",".join(
                f"\n      {column} {types.get(step.type, step.type.name)} PATH '$[{place}]'"
                for place, (column, step) in enumerate(steps.items())
            )
            parts.append(f"JSON_TABLE(JSON_ARRAY({values}\n  ), '$' COLUMNS ({columns})) AS {name}")
        return f"{_select(['e.*'], outputs, '  ')}\nFROM " + ",\n  ".join(parts)


def _in_backticks(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


DIALECTS: dict[str | None, Dialect] = {
    None: Dialect(),
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgres": Postgres(),
    "mysql": MySQL(),
    "spark": Spark(),
}
