"""Typesets the little Markdown that the reports use, with typst."""

import json
import re
from pathlib import Path

import typst

FOLDER = Path(__file__).resolve().parent
_STYLE = """#set page(paper: "us-letter", margin: (x: 0.8in, y: 0.7in), numbering: "1")
#set text(size: 11pt)
#set par(justify: true, spacing: 0.8em)
#set table(stroke: 0.4pt + gray, inset: 4pt)
#show raw.where(block: true): set text(size: 7.5pt)
#show raw.where(block: true): set par(justify: false)
#show heading.where(level: 2): set text(size: 12.5pt)
#let side-by-side(..sides) = block(breakable: false, {
  show raw: set text(size: 6pt)
  set par(justify: false, leading: 0.45em)
  grid(columns: (1fr, 1fr), stroke: 0.4pt + gray, inset: 4pt, ..sides.pos().map(raw))
})
"""
_WIDE_PAGE = """#pagebreak(weak: true)
#set page(flipped: true)
#show raw.where(block: true): set text(size: 7pt)"""
_KEPT_WHOLE = 40  # Lines of code that are not divided between pages, so that a matrix never is.
_COLUMN_LINES = 56  # As many as fit on a page, under a heading.


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _inline(text: str) -> str:
    def piece(part: str) -> str:
        if part.startswith("`"):
            return f"#raw({_string(part.strip('`'))})"
        if part.startswith("**"):
            return f"#strong({_string(part.strip('*'))})"
        return f"#text({_string(part)})"

    return (
        "[" + "".join(map(piece, re.split(r"(`[^`]+`|\*\*.+?\*\*)", " ".join(text.split())))) + "]"
    )


def _in_columns(lines: list[str]) -> str:
    """A command, its one-line summary, and its long, narrow printout in pairs of columns."""
    blocks, rest = [_block("\n".join(["```", *lines[:2], "```"]))], lines[2:]
    for start in range(0, len(rest), 2 * _COLUMN_LINES):
        part = rest[start : start + 2 * _COLUMN_LINES]
        half = (len(part) + 1) // 2
        left, right = (_string("\n".join(side)) for side in (part[:half], part[half:]))
        blocks.append(f"#side-by-side({left}, {right})")
    return "\n\n".join(blocks)


def _block(text: str) -> str:
    if text == "---":  # A rule starts a new page, turned sideways for wide printouts.
        return _WIDE_PAGE
    if found := re.fullmatch(r"```columns\n(.*)\n```", text, re.DOTALL):
        return _in_columns(found[1].splitlines())
    if found := re.fullmatch(r"```(\w*)\n(.*)\n```", text, re.DOTALL):
        code = f"raw({_string(found[2])}, block: true, lang: {_string(found[1] or 'txt')})"
        return f"#block(breakable: {str(found[2].count(chr(10)) > _KEPT_WHOLE).lower()}, {code})"
    if found := re.fullmatch(r"(#+) (.*)", text):
        return f"#heading(level: {len(found[1])}, {_inline(found[2])})"
    if found := re.fullmatch(r"!\[.*\]\((.*)\)", text):
        return f"#align(center, image({_string(found[1])}, height: 3.6in))"
    if text.startswith("|"):
        header, _, *rows = (line.strip("|").split("|") for line in text.splitlines())
        cells = ", ".join(_inline(cell) for row in (header, *rows) for cell in row)
        return f"#align(center, table(columns: {len(header)}, align: left, {cells}))"
    if text.startswith("- "):
        return f"#list({', '.join(map(_inline, text[2:].split(chr(10) + '- ')))})"
    return f"#{_inline(text)}"


def typeset(markdown: str, output: Path) -> None:
    blocks = re.findall(r"^```.*?^```$|\S.*?(?=\n\n|\n?\Z)", markdown, re.DOTALL | re.MULTILINE)
    source = _STYLE + "\n\n".join(map(_block, blocks))
    typst.compile(source.encode(), output=output, root=FOLDER)  # type: ignore[type-var]
