# example_class.py
"""The data that the tree learns from: one record, the array of records, and its reader."""

import csv
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TextIO
from unicodedata import normalize

from attrs import frozen

MANY_ROWS = 8  # In fewer rows, a column's values may all differ by chance.


@frozen
class Example:
    """One record: a value for each attribute, and the class that it belongs to."""

    values: Mapping[str, Any]
    target: str  # The name of what is to be predicted.
    label: Any  # Its value in this record.
    weight: float = 1.0  # How many records this one stands for.

    def __getitem__(self, attribute: str) -> Any:
        return self.values[attribute]

    def __str__(self) -> str:
        pairs = ", ".join(f"{name}={value}" for name, value in self.values.items())
        return f"{pairs} -> {self.target}={self.label}"

    def print_to(self, stream: TextIO) -> None:
        """Write this record as one line, as `operator<<` would in C++."""
        stream.write(f"{self}\n")


@frozen
class Attribute:
    """A column's name, and its values in the order in which they first appear."""

    name: str
    values: tuple[str, ...]


class LeafruleError(ValueError):
    """Bad input or a bad option. Its message is written for the user."""


@frozen
class ExampleArray:
    """The array of examples, with the attributes that describe them."""

    attributes: tuple[Attribute, ...]
    target: Attribute
    examples: tuple[Example, ...]

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a line of names, then one example to a line. The last column is the class."""
        lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
        cells = (next(csv.reader([line], skipinitialspace=True)) for line in lines)
        table = ([cell.strip() for cell in row] for row in cells)
        names, *rows = _checked(path, {n: row for n, row in enumerate(table, start=1) if any(row)})
        values = (tuple(dict.fromkeys(column)) for column in zip(*rows, strict=True))
        *attributes, target = map(Attribute, names, values)
        records = (dict(zip(names, row, strict=True)) for row in rows)
        examples = (Example(record, target.name, record.pop(target.name)) for record in records)
        return cls(tuple(attributes), target, tuple(examples))


def _checked(path: Path, lines: dict[int, list[str]]) -> list[list[str]]:
    """Refuse what would be misread, with its line, its cause and a command that can read it."""

    def require(holds: bool, line: int, cause: str, *options: str, is_fatal: bool = False) -> None:
        if not holds:
            command = shlex.join([*sys.orig_argv, *([] if is_fatal else [str(path), *options])])
            cure = "and run again" if is_fatal else "or let the leafrule library read it"
            raise LeafruleError(f"{path.name}, line {line}: {cause}; correct it, {cure}: {command}")

    require(len(lines) > 1, 1, "there are no examples under a line of names", is_fatal=True)
    for line, row in lines.items():  # Decoding left U+FFFD for each byte that it could not read.
        encoding = "utf-16" if "\0" in "".join(row) else "cp1252"
        require("\ufffd" not in "".join(row), line, "this is not UTF-8", "--encoding", encoding)
    (top, names), *rows = lines.items()
    require(len(names) > 1, top, "no commas, so this is a title or has another separator")
    for line, row in rows:
        require(row != names, line, "the line of names is repeated", is_fatal=True)
        is_example = row[-1] == names[-1] != ""
        require(not is_example, top, "this is an example, not the names", "--no-header")
    require(all(names), top, "a column has no name, or this is a title")
    require(len(set(names)) == len(names), top, "two columns have the same name", is_fatal=True)
    require(2 * len(names) > min(len(row) for _, row in rows), top, "this looks like a title")
    spellings: dict[tuple[str, str], str] = {}
    for line, row in rows:
        cause = f"line {top} names {len(names)} columns, but this line has {len(row)}"
        require(len(row) == len(names), line, cause, is_fatal=True)
        for name, value in zip(names, row, strict=True):
            require(value not in ("?", ""), line, f"the value of {name!r} is missing")
            is_measurement = re.fullmatch(r"-?\d*\.\d+", value)
            require(not is_measurement, line, f"{value} is a measurement, which needs a threshold")
            plain = normalize("NFKC", value).casefold().rstrip(".")
            first = spellings.setdefault((name, plain), value)
            require(value == first, line, f"{value!r} is spelled {first!r} above")
    for name, *column in list(zip(*lines.values(), strict=True))[:-1]:
        cause = f"{name!r} differs in every row, as row numbers do, so it explains nothing"
        require(not len(set(column)) == len(rows) >= MANY_ROWS, top, cause, f"--ignore={name}")
    return list(lines.values())
