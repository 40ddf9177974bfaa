"""How values become colours, and places on an axis."""

from bisect import bisect_left
from collections.abc import Iterable
from colorsys import hls_to_rgb
from itertools import pairwise
from math import ceil, floor, isfinite, log10
from typing import Self

from attrs import frozen

from leafrule.writing.markup import colour
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.tree.nodes import rounded

_SHARED_COLOURS = 8  # The pictures' palette, after which it repeats.
_GOLDEN_TURN = 0.381966  # Of the colour wheel. Hues this far apart never come round again.
_RAMP = ("#1d4f91", "#3f8fc5", "#8fc7d8", "#f2c46d", "#e5833b", "#b93a26")  # From low to high.
_DAY = 86_400_000


@frozen
class Colouring:
    """A colour for each class; or for each band of a number, with about equal rows in each."""

    names: tuple[str, ...]
    colours: tuple[str, ...]
    bounds: tuple[float, ...] | None = None  # Between the bands.

    @classmethod
    def of(cls, examples: ExampleSet) -> Self:
        if examples.target.is_nominal:
            names = examples.target.values
            return cls(names, tuple(map(_class_colour, range(len(names)))))
        known = sorted(label for label in examples.labels if label == label)
        places = (len(known) * band // len(_RAMP) for band in range(1, len(_RAMP)))
        bounds = sorted({known[place] for place in places} - {known[-1]})
        edges = [rounded(edge, known[-1] - known[0]) for edge in (known[0], *bounds, known[-1])]
        names = tuple(low if low == high else f"{low} to {high}" for low, high in pairwise(edges))
        last = len(_RAMP) - 1
        colours = (_RAMP[band * last // max(1, len(bounds))] for band in range(len(names)))
        return cls(names, tuple(colours), tuple(bounds))

    def place(self, label: float) -> int:
        """Which colour a class's code, or a number, gets."""
        return int(label) if self.bounds is None else bisect_left(self.bounds, label)


def _class_colour(place: int) -> str:
    if place < _SHARED_COLOURS:
        return colour(place)
    parts = hls_to_rgb(place * _GOLDEN_TURN % 1, (0.3, 0.48, 0.7)[place % 3], 0.6)
    return "#" + bytes(round(255 * part) for part in parts).hex()


@frozen
class Axis:
    """The page is told places from 0 to 1, and so need not know numbers from dates."""

    attribute: Attribute
    low: float
    high: float

    @classmethod
    def around(cls, attribute: Attribute, cells: Iterable[float]) -> Self:
        known = list(filter(isfinite, cells)) or [0.0]
        low, high = min(known), max(known)
        margin = (high / 32 - low / 32) or max(1.0, abs(low) / 32)
        return cls(attribute, low - margin, high + margin)

    def place(self, cell: float) -> float:
        share = (cell / 2 - self.low / 2) / (self.high / 2 - self.low / 2)
        return round(min(1.0, max(0.0, share)), 5)

    def text(self, cell: float) -> str:
        return as_text(self.attribute.decode(cell))

    def fields(self) -> dict[str, object]:
        if self.attribute.kind is Kind.DATE:
            shares = (0.15, 0.5, 0.85)
            cells = [(self.low + (self.high - self.low) * x) // _DAY * _DAY for x in shares]
            cells = [cell for cell in dict.fromkeys(cells) if cell >= self.low]
        else:
            cells = _round_numbers(self.low, self.high, 5)
        return {
            "name": self.attribute.name,
            "ticks": [(self.place(x), self.text(x)) for x in cells],
        }


def amounts_axis(name: str, most: float, are_shares: bool = False) -> tuple[float, object]:
    """An axis from 0 that has room for `most`: its top, and its fields."""
    top = 1.05 * most if most > 0 else 1.0
    marks = _round_numbers(0, top, 4)
    texts = (f"{100 * x:g}%" if are_shares else f"{x:,g}" for x in marks)
    places = (round(x / top, 4) for x in marks)
    return top, {"name": name, "ticks": list(zip(places, texts, strict=True))}


def _round_numbers(low: float, high: float, count: int) -> list[float]:
    """A few, evenly spaced, to mark an axis with."""
    least = high / count - low / count
    if not 1e-300 < least < 1e300:
        return []
    power = 10.0 ** floor(log10(least))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= least * 0.8)
    return [float(f"{n * step:.12g}") for n in range(ceil(low / step), floor(high / step) + 1)]
