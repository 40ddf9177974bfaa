"""What pictures and pages share: escaping, colours and the frame of a page."""

import html
import re
from collections.abc import Iterable, Sequence

from leafrule.wording import printable

# Okabe and Ito's palette, which colour-blind readers can tell apart. With more classes the colours
# repeat, so a class is always named in words as well.
_PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#555555")
_PALE = 0.84

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; margin: 2rem auto; padding: 0 1.5rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin-top: 1.8rem; }
table { border-collapse: collapse; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top; }
th { border-bottom: 2px solid #888; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.quiet { color: #5a5a5a; }
"""


def colour(place: int, pale: bool = False) -> str:
    full = _PALETTE[place % len(_PALETTE)]
    parts = (round(part + (255 - part) * _PALE) for part in bytes.fromhex(full[1:]))
    return "#" + bytes(parts).hex() if pale else full


def escaped(text: str) -> str:
    """Text that stays text in HTML and XML."""
    return html.escape(re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text)))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], sides: str) -> str:
    """The cells are markup. `sides` has < or > for each column."""

    def row(cells: Sequence[str], tag: str) -> str:
        opening = (f'<{tag} class="figure">' if side == ">" else f"<{tag}>" for side in sides)
        return (
            "<tr>"
            + "".join(f"{a}{cell}</{tag}>" for a, cell in zip(opening, cells, strict=True))
            + "</tr>\n"
        )

    return f"<table>\n{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>\n"


def page(title: str, style: str, body: str) -> str:
    """One file, with no scripts and nothing to fetch."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escaped(title)}</title>\n<style>{_STYLE}{style}</style>\n</head>\n"
        f"<body>\n<h1>{escaped(title)}</h1>\n{body}</body>\n</html>\n"
    )
