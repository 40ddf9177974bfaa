"""The ways to choose a node's test: the course's two, C4.5's and CART's."""

from collections.abc import Callable
from typing import Any

from attrs import field, frozen

from decision_tree_class import NO_TEST, Criterion, Entropy, GainSplitter, RandomSplitter, Splitter
from leafrule_engine.criteria import Gini, Pairwise

__all__ = [
    "NO_TEST",
    "SPLITTERS",
    "CartSplitter",
    "GainRatioSplitter",
    "GainSplitter",
    "RandomSplitter",
    "Splitter",
]


@frozen
class GainRatioSplitter(Splitter):
    """C4.5's choice: the highest gain ratio, among attributes of at least average gain."""

    criterion: Criterion = field(factory=Entropy)

    def choose(self, candidates: Any) -> Any:
        return candidates.highest_ratio()


@frozen
class CartSplitter(Splitter):
    """The highest gain, less what a column's many values would gain by luck alone.

    Before pruning it `must_beat_luck`: a lucky test would make those above it look as costly.
    """

    criterion: Criterion = field(factory=Gini)
    must_beat_luck: bool = False

    def choose(self, candidates: Any) -> Any:
        return candidates.highest_beyond_luck(self.must_beat_luck)


SPLITTERS: dict[str, Callable[[int], Splitter]] = {  # Each is made from a seed.
    "gain": lambda _: GainSplitter(Entropy()),
    "gain-ratio": lambda _: GainRatioSplitter(),
    "gini": lambda _: GainSplitter(Gini()),
    "pairwise": lambda _: GainSplitter(Pairwise()),
    "random": RandomSplitter,
}
