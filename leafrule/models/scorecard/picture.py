"""A scorecard as a picture: a bar for each line, over the points that it can give."""

from textwrap import fill
from typing import Any

from leafrule.extras import require
from leafrule.models.scorecard.lines import Line, in_figures
from leafrule.models.scorecard.model import Scorecard
from leafrule.wording import printable
from leafrule.writing import Style
from leafrule.writing.figures import saved
from leafrule.writing.markup import colour

_WIDTH, _MARGIN, _ROW_HEIGHT = 12.0, 1.2, 0.19  # In inches. A row is one of text.
_LABEL_WIDTH, _LABEL_ROWS = 72, 4
_SPACING = 0.8  # Rows between two labels.
_MOST_LINES = 100


def write_svg(card: Scorecard, style: Style) -> str:
    return saved(_figure(card), "svg", "some of the lines").decode()


def write_png(card: Scorecard, style: Style) -> bytes:
    return saved(_figure(card), "png", "some of the lines")


def _figure(card: Scorecard) -> Any:
    lines = card.lines[:_MOST_LINES]
    labels, places, rows = [_label(number, x) for number, x in enumerate(lines, 1)], [], 0.0
    for label in labels:
        height = label.count("\n") + 1 + _SPACING
        places.append(rows + height / 2)
        rows += height
    figure = require("matplotlib.figure", "plot", "drawing a picture").Figure(
        (_WIDTH, _MARGIN + _ROW_HEIGHT * max(rows, 2)), 110, layout="constrained"
    )
    part = f" The first {len(lines)} are shown." * (len(lines) < len(card.lines))
    title = fill(printable(card.title), _LABEL_WIDTH, max_lines=1, placeholder=" ...")
    figure.suptitle(f"{title}\n{card.heading}, and add each line's points.{part}", parse_math=False)
    axes = figure.subplots()
    for side in (0, 1):
        axes.barh(places, [line.span[side] for line in lines], 1.1, color=colour(side))
    for place, line in zip(places, lines, strict=True):
        axes.annotate(
            line.reach,
            (line.span[1], place),
            (4, 0),
            textcoords="offset points",
            va="center",
            fontsize=9,
        )
    axes.axvline(0, color="#555555", linewidth=0.8)
    axes.set_yticks(places, labels, fontsize=9, parse_math=False)
    axes.set(ylim=(max(rows, 1), 0), xlabel="Points")
    axes.xaxis.set_major_formatter(lambda points, _: in_figures(float(f"{points:.6g}")))
    axes.locator_params("x", nbins=6)
    axes.tick_params("y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _label(number: int, line: Line) -> str:
    text = " AND ".join(map(str, line.tests))
    text = f"{in_figures(line.points, '+')} FOR EACH {text}" if line.effect else f"IF {text}"
    return fill(
        printable(f"{number}. {text}"), _LABEL_WIDTH, max_lines=_LABEL_ROWS, placeholder=" ..."
    )
