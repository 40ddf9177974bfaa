# splitters.py
"""Which attribute a node tests.

To add a way of choosing, subclass `Splitter` and pass it as `DecisionTree.learn(..., split=...)`.
"""

import random
from abc import ABC, abstractmethod
from typing import NamedTuple

from attrs import define, field, frozen

from leafrule_engine.criteria import EPSILON, Criterion, Entropy
from leafrule_engine.runtime.buffers import Doubles, Ints
from leafrule_engine.runtime.switch import Kernel, helper

NO_TEST = -1  # The choice that makes a node a leaf.
AVERAGE_SLACK = 0.001  # C4.5 lets a gain fall this far short of the average.


class Candidates(NamedTuple):
    """The tests on offer at one node. Each buffer has one item for each attribute."""

    attribute_count: int
    must_beat: float  # 0 for C4.5, which wants some gain; -1 for ID3, which goes on without.
    allowed: Ints  # 1 if the attribute divides the node's examples into big enough branches.
    gain: Doubles
    split_info: Doubles  # The entropy of the branches' sizes.
    cut: Doubles  # For a number or a date: the best place to cut, or NaN if there is none.
    many_valued: Ints  # 1 if it has so many values that its gain flatters it.

    def attributes(self) -> list[int]:
        """The attributes that may be chosen."""
        return [attribute for attribute, allowed in enumerate(self.allowed) if allowed]


class Splitter(ABC):
    """Chooses a node's test from candidates that its criterion has scored."""

    criterion: Criterion = Entropy()

    @abstractmethod
    def choose(self, candidates: Candidates) -> int:
        """The attribute to test, or NO_TEST."""


@define(eq=False, repr=False)
class RandomSplitter(Splitter):
    """Any attribute, at random. The same seed gives the same tree."""

    _dice: random.Random = field(converter=random.Random, alias="seed")

    def choose(self, candidates: Candidates) -> int:
        attributes = candidates.attributes()
        return self._dice.choice(attributes) if attributes else NO_TEST


@frozen
class GainSplitter(Splitter):
    """ID3's choice: the attribute with the highest gain."""

    criterion: Criterion = field(factory=Entropy)

    def choose(self, candidates: Candidates) -> int:
        return highest_gain.run(candidates)


@frozen
class GainRatioSplitter(Splitter):
    """C4.5's choice: the highest gain ratio, among attributes of at least average gain."""

    def choose(self, candidates: Candidates) -> int:
        return highest_gain_ratio.run(candidates)


@Kernel
def highest_gain(candidates: Candidates) -> int:
    """A later attribute must be clearly better to win, so a tie goes to the earlier column."""
    winner, best = NO_TEST, candidates.must_beat
    for attribute in range(candidates.attribute_count):
        if candidates.allowed[attribute] and candidates.gain[attribute] > best + EPSILON:
            winner, best = attribute, candidates.gain[attribute]
    return winner


@Kernel
def highest_gain_ratio(candidates: Candidates) -> int:
    """Only a decent gain may compete: a lopsided test has a high ratio even with a tiny gain."""
    winner, best = NO_TEST, candidates.must_beat
    least_gain = average_gain(candidates) - AVERAGE_SLACK
    for attribute in range(candidates.attribute_count):
        if candidates.allowed[attribute] and candidates.gain[attribute] >= least_gain:
            ratio = gain_ratio(candidates, attribute)
            if ratio > best + EPSILON:
                winner, best = attribute, ratio
    return winner


@helper
def gain_ratio(candidates: Candidates, attribute: int) -> float:
    split_info = candidates.split_info[attribute]
    return candidates.gain[attribute] / split_info if split_info > 0 else 0.0


@helper
def average_gain(candidates: Candidates) -> float:
    """Many-valued attributes are left out. With nothing to average, no gain is enough."""
    total, count = 0.0, 0
    for attribute in range(candidates.attribute_count):
        if candidates.allowed[attribute] and not candidates.many_valued[attribute]:
            total += candidates.gain[attribute]
            count += 1
    return total / count if count else float("inf")
