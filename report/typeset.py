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
"""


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


def _block(text: str) -> str:
    if found := re.fullmatch(r"```(\w*)\n(.*)\n```", text, re.DOTALL):
        return f"#raw({_string(found[2])}, block: true, lang: {_string(found[1] or 'txt')})"
    if found := re.fullmatch(r"(#+) (.*)", text):
        return f"#heading(level: {len(found[1])}, {_inline(found[2])})"
    if found := re.fullmatch(r"!\[.*\]\((.*)\)", text):
        return f"#align(center, image({_string(found[1])}, height: 3.9in))"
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
