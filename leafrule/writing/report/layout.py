"""The pieces that a report page is laid out from. They escape the text that they are given."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from leafrule.writing.markup import escaped
from leafrule.writing.report.charts import Chart

STYLE = """
:root { --ink: #0b5c92; --pale: #e7f1f8; --warm: #b4500b; print-color-adjust: exact; }
body { max-width: 60rem; overflow-wrap: anywhere; }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0 0 .3rem; }
h2 { font-size: 1.3rem; margin: 2.4rem 0 .4rem; padding-top: .9rem; border-top: 1px solid #ccc; }
h3 { font-size: 1rem; margin: 0 0 .15rem; } p { margin: .4rem 0; }
.lead { font-size: 1.17rem; line-height: 1.5; margin: 1.2rem 0; }
.warning { border-left: 4px solid var(--warm); background: #fdf1e6; padding: .6rem .9rem; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .7rem; }
.tile { background: var(--pale); border-radius: 6px; padding: .7rem .9rem; font-size: .87rem; }
.tile b { display: block; font-size: 1.7rem; line-height: 1.25; color: var(--ink); }
.tile span { display: block; color: #4a4a4a; }
.tag { font: 600 .7rem system-ui, sans-serif; letter-spacing: .03em; text-transform: uppercase;
  color: var(--ink); border: 1px solid; border-radius: 1em; padding: .1em .6em; margin-left: .4em;
  white-space: nowrap; vertical-align: .15em; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr));
  gap: 1.4rem 2rem; margin: 1rem 0; }
figure { margin: 0; max-width: 34rem; } figure p, small, .notes { font-size: .87rem; color: #5a5a5a; }
td small, th small { display: block; font-weight: normal; }
.scroll { overflow-x: auto; margin: .8rem 0; }
table { width: 100%; font-size: .92rem; overflow-wrap: normal; }
th { vertical-align: bottom; } td { vertical-align: middle; }
.words { overflow-wrap: anywhere; min-width: 10rem; }
.rules td:last-child { width: 1%; } .under { text-align: center; white-space: nowrap; }
.words i { font-style: normal; font-size: .8em; color: #666; } .words b { font-weight: 600; }
.words span, .words b { display: inline-block; }
.matrix table { width: auto; } .matrix td { padding: 1px; } .matrix th { padding: .3rem .45rem; }
.matrix td > * { display: block; padding: .2rem .4rem; }
pre { font-size: .8rem; white-space: pre-wrap; margin: 0; }
.chart { width: 100%; display: block; } .strip { width: 190px; display: block; overflow: visible; }
svg text { font-size: 12px; font-weight: normal; fill: #5a5a5a; } svg .title { fill: #1c1c1c; }
svg .note, svg .aside { paint-order: stroke; stroke: #fff; stroke-width: 3px; }
svg .note { fill: var(--warm); font-weight: 600; }
polyline { fill: none; stroke-linejoin: round; } .grid { stroke: #e3e3e3; }
.model { stroke: var(--ink); stroke-width: 2.2; } .area { fill: var(--ink); opacity: .08; }
.guide { stroke: #777; stroke-dasharray: 4 3; } .ideal { stroke: #aaa; }
.interval { stroke: var(--ink); stroke-width: 4; stroke-linecap: round; opacity: .35; }
.dot { fill: var(--ink); } .ring { fill: none; stroke: #555; } .mark { fill: var(--warm); }
.speck { fill: var(--ink); opacity: .25; } .bar { fill: var(--ink); stroke: #fff; opacity: .8; }
@page { margin: 15mm; }
@media print {
  html { font-size: 13px; } body { font-size: 12.5px; margin: 0; padding: 0; max-width: none; }
  h2, h3, h2 + p { break-after: avoid; } tr, figure, .tiles, .whole { break-inside: avoid; }
  .scroll { overflow: visible; } .strip { width: 150px; }
  .matrix th { padding: .2rem; } .matrix td > * { padding: .1rem .2rem; }
}
"""


@frozen
class Layout:
    is_held_out: bool

    @property
    def rows(self) -> str:
        """What the tested rows are called."""
        return "held-out rows" if self.is_held_out else "likely training rows"

    def _tag(self) -> str:
        return f' <span class="tag">{self.rows}</span>'

    def heading(self, title: str) -> str:
        return f"<h2>{escaped(title)}{self._tag()}</h2>\n"

    def tiles(self, figures: Iterable[tuple[str, str, str]]) -> str:
        """Each has a name, a value, and what to hold it against."""
        tiles = "".join(
            f'<div class="tile">{escaped(name)}<b>{escaped(value)}</b><span>{escaped(beside)}</span></div>'
            for name, value, beside in figures
        )
        return f'<div class="tiles">{tiles}</div>\n' + paragraph(f"All on {self.rows}.", "notes")

    def figure(self, title: str, chart: Chart, caption: str) -> str:
        heading = f"<h3>{escaped(title)}{self._tag()}</h3>"
        return f"<figure>{heading}{chart.svg()}{paragraph(caption)}</figure>\n"


def paragraph(text: str, style: str = "") -> str:
    opening = f'<p class="{style}">' if style else "<p>"
    return f"{opening}{escaped(text)}</p>\n"


def side_by_side(figures: Sequence[str]) -> str:
    return f'<div class="charts">\n{"".join(figures)}</div>\n'


def scrolling(table: str, style: str = "") -> str:
    """In print, its first row is repeated on each sheet."""
    table = table.replace("<tr>", "<thead><tr>", 1).replace("</tr>", "</tr></thead>", 1)
    return f'<div class="scroll {style}">{table}</div>\n'


def stacked(text: str, below: str) -> str:
    return f"{escaped(text)}<small>{escaped(below)}</small>"


def words(text: str) -> str:
    """A cell that may be long."""
    return f'<div class="words">{escaped(text)}</div>'
