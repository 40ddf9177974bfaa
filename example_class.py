# example_class.py
"""The data that the tree learns from: one record, the array of records, and its reader."""

import csv
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TextIO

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
        names, *rows = _checked_lines(path)
        *attributes, target = (
            Attribute(name, tuple(dict.fromkeys(row[place] for row in rows)))
            for place, name in enumerate(names)
        )
        examples = (
            Example(dict(zip(names[:-1], row[:-1], strict=True)), target.name, row[-1])
            for row in rows
        )
        return cls(tuple(attributes), target, tuple(examples))


def _checked_lines(path: Path) -> list[list[str]]:
    """The values on each line that has any. What would be misread is refused instead."""

    def refuse(line: int, cause: str, *options: str) -> LeafruleError:
        command = shlex.join(["python", "main.py", str(path), *options])
        return LeafruleError(f"{path.name}, line {line}: {cause}; correct it, or run: {command}")

    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, skipinitialspace=True)
            numbered = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except (UnicodeError, csv.Error):
        raise LeafruleError(f"{path.name}: this is not a table in UTF-8; save it as one") from None
    lines = {line: row for line, row in numbered if any(row)}
    if len(lines) < 2:
        raise LeafruleError(f"{path.name}: there are no examples under a line of names")
    (first, names), *rows = lines.items()
    if len(names) < 2 or "" in names or len(set(names)) < len(names):
        raise refuse(first, "this line needs a different name for each column, between commas")
    for line, row in rows:
        if len(row) != len(names):
            cause = f"{len(row)} values, but line {first} has {len(names)} names"
            raise LeafruleError(f"{path.name}, line {line}: {cause}; correct it, and run again")
        if "?" in row or "" in row:
            raise refuse(line, "a value is missing")
        if row == names:
            raise refuse(line, "the line of names is repeated")
        if row[-1] == names[-1]:
            raise refuse(first, "this looks like an example, not the names", "--no-header")
    for place, name in enumerate(names[:-1]):
        if len({row[place] for _, row in rows}) == len(rows) >= MANY_ROWS:
            cause = f"{name!r} differs in every row, so it numbers them and explains nothing"
            raise refuse(first, cause, "--ignore", name)
    return list(lines.values())
