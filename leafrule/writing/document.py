"""Text with headings and tables, which can be written plain, as Markdown or for a web page."""

import re
from collections.abc import Iterable, Sequence

from attrs import frozen

from leafrule.wording import aligned, printable
from leafrule.writing import markup


@frozen
class Heading:
    text: str


@frozen
class Table:
    rows: Sequence[Sequence[str]]  # The first is the header.
    sides: str = "<"  # < or > for each column; those beyond it are set right.


@frozen
class Sums:
    """Lines of arithmetic, which keep their layout."""

    lines: Sequence[str]


Block = Heading | Table | Sums | str


def plain(blocks: Iterable[Block]) -> str:
    def lines(block: Block) -> list[str]:
        if isinstance(block, Heading):
            return [block.text, "-" * min(len(block.text), 100)]
        if isinstance(block, Table):
            return [f"  {line}" for line in aligned(block.rows, block.sides)]
        return [f"  {line}" for line in block.lines] if isinstance(block, Sums) else [block]

    return "\n\n".join("\n".join(map(printable, lines(block))) for block in blocks) + "\n"


def markdown(blocks: Iterable[Block]) -> str:
    def lines(block: Block) -> list[str]:
        if isinstance(block, Heading):
            return [f"## {_escaped(block.text)}"]
        if isinstance(block, Table):
            header, *rows = (list(map(_escaped, row)) for row in block.rows)
            rule = [":--" if side == "<" else "--:" for side in block.sides.ljust(len(header), ">")]
            return [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        if isinstance(block, Sums):
            return [f"    {printable(line)}" for line in block.lines]
        return [_escaped(block)]

    return "\n\n".join("\n".join(lines(block)) for block in blocks) + "\n"


def html(blocks: Iterable[Block]) -> str:
    """For the body of `markup.page`."""

    def element(block: Block) -> str:
        if isinstance(block, Heading):
            return f"<h2>{markup.escaped(block.text)}</h2>\n"
        if isinstance(block, Table):
            header, *rows = (list(map(markup.escaped, row)) for row in block.rows)
            return markup.table(header, rows, block.sides.ljust(len(header), ">"))
        if isinstance(block, Sums):
            return "<pre>" + "\n".join(map(markup.escaped, block.lines)) + "</pre>\n"
        return f"<p>{markup.escaped(block)}</p>\n"

    return "".join(map(element, blocks))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|&$~#]|<(?!=)|^[-+>](?= )", r"\\\g<0>", printable(text))
