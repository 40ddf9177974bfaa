"""How counts, shares and plain-text tables are written, everywhere."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import combining, east_asian_width

from leafrule_engine.conditions import Condition
from leafrule_engine.tree.nodes import rounded

_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"


def amount(count: float) -> str:
    """A count of rows. Weights and missing values make it a fraction."""
    return f"{count:,.2f}".rstrip("0").rstrip(".")


def counted(count: float, noun: str) -> str:
    ending = "" if amount(count) == "1" else "es" if noun.endswith(("s", "ch")) else "s"
    return f"{amount(count)} {noun}{ending}"


@lru_cache(maxsize=4096)
def percent(share: float | None, digits: int = 1) -> str:
    """Rounding never makes a share look like all or none."""
    if share is None:
        return "-"
    step = 10 ** -(digits + 2)
    return (
        f"{min(max(share, step), 1 - step) if 1e-9 < share < 1 - 1e-9 else abs(share):.{digits}%}"
    )


def three_digits(number: float) -> str:
    """For a spread, or another figure of which only the size matters."""
    return rounded(float(f"{number:.3g}"), 0)


def score(right: float, total: float, digits: int = 1) -> str:
    return (
        f"{amount(right)} of {amount(total)} ({percent(right / total if total else None, digits)})"
    )


def branch_label(condition: Condition) -> str:
    """A condition without its attribute's name, for where that has just been said."""
    return f"{condition.operator} {condition.operand}".removeprefix("= ")


def printable(text: str) -> str:
    """One line that cannot steer a terminal: control characters are written as escapes."""
    return (
        text if text.isprintable() else re.sub(_CONTROL, lambda found: repr(found[0])[1:-1], text)
    )


def lines_of(lines: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def aligned(rows: Sequence[Sequence[str]], sides: str = "<") -> list[str]:
    """A table's lines. `sides` has < or > for each column; those beyond it are set right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    sides = sides.ljust(len(widths), ">")
    return ["  ".join(map(padded, row, widths, sides)).rstrip() for row in cells]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else not combining(each) for each in text)
