"""Small SVG charts. The page's style sheet gives their classes colours."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import Self

from attrs import define, field, frozen

from leafrule.writing.markup import escaped

Point = tuple[float, float]

_WIDTH, _HEIGHT = 420, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, 398, 12, 254  # The plot's edges.
_STRIP_WIDTH, _STRIP_MARGIN = 190, 18


@frozen
class Axis:
    title: str
    ticks: tuple[float, ...]  # Rising. The first and the last are its ends.
    wording: Callable[[float], str]

    @classmethod
    def over(
        cls, title: str, low: float, high: float, is_share: bool = False, steps: int = 5
    ) -> Self:
        """With round ticks that take in both ends."""
        if high - low <= 1e-9 * abs(high):
            high = low + (abs(low) or 1.0)
        unit = 10.0 ** floor(log10((high - low) / steps))
        step = next(
            unit * x for x in (1, 2, 5, 10) if unit * x * steps >= (high - low) * (1 - 1e-9)
        )
        places = range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)
        ticks = tuple(step * place for place in places)
        scale, ending = (100.0, "%") if is_share else _abbreviation(max(map(abs, ticks)), step)
        return cls(
            title, ticks, lambda tick: f"{tick * scale:,.10g}{ending * (is_share or tick != 0)}"
        )

    @classmethod
    def of_shares(cls, title: str, most: float = 1.0) -> Self:
        return cls.over(title, 0.0, most, is_share=True)

    def place(self, value: float, start: float, end: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + (end - start) * min(1.0, max(0.0, share)), 1)


def _abbreviation(largest: float, step: float) -> tuple[float, str]:
    for size, ending in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if largest >= max(size, 1e4) and step >= size / 10:
            return 1 / size, ending
    return 1.0, ""


@define
class Chart:
    description: str  # For those who cannot see it.
    x: Axis
    y: Axis
    _marks: list[str] = field(factory=list)

    def _at(self, point: Point) -> Point:
        return self.x.place(point[0], _LEFT, _RIGHT), self.y.place(point[1], _BOTTOM, _TOP)

    def line(self, points: Iterable[Point], style: str) -> None:
        """Points that fall on one spot are drawn once, so a million make a small file."""
        spots = (f"{x:g},{y:g}" for (x, y), _ in groupby(map(self._at, points)))
        tag = "polygon" if style == "area" else "polyline"
        self._marks.append(f'<{tag} class="{style}" points="{" ".join(spots)}"/>')

    def dots(self, points: Iterable[Point], style: str = "dot", radius: float = 4) -> None:
        self._marks += [
            f'<circle class="{style}" cx="{x:g}" cy="{y:g}" r="{radius}"/>'
            for x, y in map(self._at, points)
        ]

    def bar(self, left: float, right: float, height: float) -> None:
        (x, y), (end, base) = self._at((left, height)), self._at((right, 0))
        self._marks.append(
            f'<rect class="bar" x="{x:g}" y="{y:g}" width="{end - x:g}" height="{base - y:g}"/>'
        )

    def label(self, point: Point, text: str, style: str = "note", down: int = 16) -> None:
        """Beside a point, on the side that has more room."""
        x, y = self._at(point)
        anchor, shift = ("start", 8) if x < (_LEFT + _RIGHT) / 2 + 40 else ("end", -8)
        y = min(max(y + down, _TOP + 12), _BOTTOM - 6)
        self._marks.append(_text(x + shift, y, text, anchor, style))

    def svg(self) -> str:
        frame = []
        for tick in self.x.ticks:
            x = self.x.place(tick, _LEFT, _RIGHT)
            frame += [_rule(x, _TOP, x, _BOTTOM), _text(x, _BOTTOM + 17, self.x.wording(tick))]
        for tick in self.y.ticks:
            y = self.y.place(tick, _BOTTOM, _TOP)
            frame += [
                _rule(_LEFT, y, _RIGHT, y),
                _text(_LEFT - 7, y + 4, self.y.wording(tick), "end"),
            ]
        upright = _text(-(_TOP + _BOTTOM) / 2, 13, self.y.title, style="title")
        frame += [
            _text((_LEFT + _RIGHT) / 2, _HEIGHT - 7, self.x.title, style="title"),
            f'<g transform="rotate(-90)">{upright}</g>',
        ]
        return _svg(_WIDTH, _HEIGHT, self.description, [*frame, *self._marks])


def interval_strip(
    axis: Axis,
    value: float | None,
    interval: Point | None,
    training: float | None = None,
    overall: float | None = None,
) -> str:
    """For a table's row: a dot with its interval, a ring for training, and a line for all rows."""

    def at(number: float) -> float:
        return axis.place(number, _STRIP_MARGIN, _STRIP_WIDTH - _STRIP_MARGIN)

    marks = [_rule(at(axis.ticks[0]), 11, at(axis.ticks[-1]), 11)]
    if overall is not None:
        marks.append(_rule(at(overall), 0, at(overall), 22, "guide"))
    if interval:
        marks.append(_rule(at(interval[0]), 11, at(interval[1]), 11, "interval"))
    for number, style, radius in ((training, "ring", 5.5), (value, "dot", 3.5)):
        if number is not None:
            marks.append(f'<circle class="{style}" cx="{at(number):g}" cy="11" r="{radius}"/>')
    return _svg(_STRIP_WIDTH, 22, "", marks, "strip")


def strip_scale(axis: Axis) -> str:
    """The head of a column of strips."""
    ends = _STRIP_MARGIN, _STRIP_WIDTH - _STRIP_MARGIN
    ticks = axis.ticks if len(axis.ticks) <= 4 else (axis.ticks[0], axis.ticks[-1])
    marks = [_text(axis.place(tick, *ends), 13, axis.wording(tick)) for tick in ticks]
    return _svg(_STRIP_WIDTH, 16, "", marks, "strip")


def _rule(x1: float, y1: float, x2: float, y2: float, style: str = "grid") -> str:
    return f'<line class="{style}" x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", style: str = "tick") -> str:
    return (
        f'<text class="{style}" x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escaped(text)}</text>'
    )


def _svg(width: int, height: int, about: str, marks: Sequence[str], style: str = "chart") -> str:
    role = f'role="img" aria-label="{escaped(about)}"' if about else 'aria-hidden="true"'
    return f'<svg class="{style}" viewBox="0 0 {width} {height}" {role}>{"".join(marks)}</svg>'
