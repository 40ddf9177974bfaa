"""A scorecard as text, as CSV, and as a web page with a bar for each line."""

from leafrule.models.scorecard.lines import Line, in_figures
from leafrule.models.scorecard.model import Scorecard
from leafrule.wording import amount, counted, lines_of
from leafrule.writing import Style, markup
from leafrule.writing.markup import colour, escaped
from leafrule.writing.spreadsheet import csv_parts, defused
from leafrule_engine.data.text import as_text

_HEADER = ("rule", "conditions", "points", "rows", "attribute", "step", "origin", "low", "high")
_STYLE = f"""
body {{ max-width: 72rem; }}
.wide {{ overflow-x: auto; }}
.test {{ display: inline-block; }}
.bar {{ position: relative; width: 14rem; height: 1.3rem; }}
.bar > * {{ position: absolute; top: .15rem; bottom: .15rem; print-color-adjust: exact; }}
.less {{ background: {colour(0)}; }} .more {{ background: {colour(1)}; }}
.zero {{ width: 1px; top: -.3rem; bottom: -.35rem; background: #555; }}
"""


def write_rules(card: Scorecard, style: Style) -> str:
    """A card without lines still has its start."""
    rules = card.chosen_rules(style.only_class, style.top)
    return lines_of([*card.rule_lines(rules), *card.footnotes()])


def write_csv(card: Scorecard, style: Style) -> str:
    """Rule 0 is the start. A straight effect has its figures in columns of their own."""
    rows = [("0", "start", as_text(card.start), _rows(card.rows), *_effect_cells(None))]
    for rule in card.chosen_rules(style.only_class, style.top):
        line = card.lines[rule.number - 1]
        text = defused("for each " * bool(line.effect) + rule.antecedent)
        cells = str(rule.number), text, as_text(line.points), _rows(rule.rows)
        rows.append((*cells, *_effect_cells(line)))
    return "".join(csv_parts([_HEADER, *rows]))


def _rows(count: float) -> str:
    return amount(count).replace(",", "")


def _effect_cells(line: Line | None) -> list[str]:
    if line is None or (effect := line.effect) is None:
        return [""] * 5
    places = (effect.attribute.decode(x) for x in (effect.origin, effect.low, effect.high))
    return [defused(effect.attribute.name), as_text(effect.shown_step), *map(as_text, places)]


def write_html(card: Scorecard, _: Style) -> str:
    rows = counted(card.rows, "weighted row" if card.weighted else "row")
    about = f"{counted(len(card.lines), 'line')}, learned from {rows}. {card.how_to_read}"
    body = f'<p class="quiet">{escaped(about)}</p>\n<div class="wide">{_lines(card)}</div>\n'
    if chances := card.chances():
        header, figures = (list(map(escaped, row)) for row in chances)
        table = markup.table(header, [figures], "<".ljust(len(header), ">"))
        body += f'<h2>From total to probability</h2>\n<div class="wide">{table}</div>\n'
    body += "".join(f'<p class="quiet">{escaped(note)}</p>\n' for note in card.notes())
    return markup.page(card.title, _STYLE, body)


def _lines(card: Scorecard) -> str:
    ends = [0.0, *(end for line in card.lines for end in line.span)]
    rows = [["", "Start at", f"<b>{in_figures(card.start)}</b>", amount(card.rows), ""]]
    for number, line in enumerate(card.lines, 1):
        tests = (f'<span class="test">{escaped(each.in_full())}</span>' for each in line.tests)
        text = ' <span class="quiet">and</span> '.join(tests)
        opening = f'<span class="quiet">{"For each" if line.effect else "If"}</span>'
        points, bar = f"<b>{in_figures(line.points, '+')}</b>", _bar(line, min(ends), max(ends))
        rows.append([str(number), f"{opening} {text}", points, amount(sum(line.counts)), bar])
    return markup.table(["Line", "", "Points", "Rows", "Range of its points"], rows, "><>><")


def _bar(line: Line, least: float, most: float) -> str:
    def share(points: float) -> str:
        return f"{points / (most - least or 1.0):.2%}"

    low, high = line.span
    return (
        f'<div class="bar" role="img" aria-label="{line.reach}" title="{line.reach}">'
        f'<div class="less" style="left:{share(low - least)};width:{share(abs(low))}"></div>'
        f'<div class="more" style="left:{share(abs(least))};width:{share(high)}"></div>'
        f'<div class="zero" style="left:{share(abs(least))}"></div></div>'
    )
