"""A learner's options, and the splitter, guards and pruners that they stand for.

ID3 and C4.5 differ only in what this module hands out.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from numbers import Integral, Real
from typing import TYPE_CHECKING

from attrs import frozen

from example_class import LeafruleError
from leafrule_engine.criteria import ENTROPY, EPSILON, Entropy, Gini, Pairwise
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.growing.workbench import Guards
from leafrule_engine.runtime.buffers import doubles, ints
from leafrule_engine.splitters import (
    Candidates,
    GainRatioSplitter,
    GainSplitter,
    RandomSplitter,
    Splitter,
)
from leafrule_engine.training import C45_GAP, Sample

if TYPE_CHECKING:
    from leafrule_engine.pruning import Pruner

SPLITTERS: dict[str, Callable[[int], Splitter]] = {  # Each is made from a seed.
    "gain": lambda _: GainSplitter(Entropy()),
    "gain-ratio": lambda _: GainRatioSplitter(),
    "gini": lambda _: GainSplitter(Gini()),
    "pairwise": lambda _: GainSplitter(Pairwise()),
    "random": RandomSplitter,
}
C45_MIN_LEAF = 2.0
C45_CONFIDENCE = 0.25
C45_MANY_VALUES = 0.3  # As a share of the training rows.


def require(holds: bool, option: str, value: object, wanted: str) -> None:
    if not holds:
        raise LeafruleError(f"{option} must be {wanted}, not {value!r}")


def is_count(value: object, least: int = 0) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def _is_amount(value: object) -> bool:
    return isinstance(value, Real) and isfinite(value) and not value < 0


@frozen(kw_only=True)
class Settings:
    """None stands for the algorithm's own default."""

    algorithm: str = "id3"
    split: str | Splitter | None = None
    seed: int = 1
    min_leaf: float | None = None
    max_depth: int | None = None
    confidence: float | None = None
    unpruned: bool = False
    class_weight: str | Mapping[str, float] | None = None
    weights_are_repeats: bool = False  # scikit-learn's reading of weights, rather than Weka's.
    n_jobs: int | None = None

    def __attrs_post_init__(self) -> None:
        split, weight, confidence = self.split, self.class_weight, self.confidence
        require(self.algorithm in ("id3", "c45"), "algorithm", self.algorithm, "id3 or c45")
        is_split = isinstance(split, Splitter) or split in (None, *SPLITTERS)
        require(is_split, "split", split, "one of " + ", ".join(SPLITTERS))
        require(isinstance(self.seed, Integral), "seed", self.seed, "a whole number")
        require(_is_amount(self.min_leaf or 0), "min-leaf", self.min_leaf, "a number, 0 or more")
        require(is_count(self.max_depth or 0), "max-depth", self.max_depth, "a count, 0 or more")
        is_weight = weight in (None, "balanced") or (
            isinstance(weight, Mapping) and all(map(_is_amount, weight.values()))
        )
        require(is_weight, "class-weight", weight, "'balanced', or a weight for each class")
        is_jobs = self.n_jobs is None or (isinstance(self.n_jobs, Integral) and self.n_jobs != 0)
        require(is_jobs, "n_jobs", self.n_jobs, "a whole number other than 0")
        if confidence is not None:
            is_share = _is_amount(confidence) and 0 < confidence < 1
            require(is_share, "confidence", confidence, "between 0 and 1")
            if not self.is_pruned and confidence != C45_CONFIDENCE:
                raise LeafruleError("confidence applies only to C4.5's pruning, which is off")

    @property
    def is_c45(self) -> bool:
        return self.algorithm == "c45"

    @property
    def is_pruned(self) -> bool:
        return self.is_c45 and not self.unpruned

    def splitter(self) -> Splitter:
        if isinstance(self.split, Splitter):
            return self.split
        return SPLITTERS[self.split or ("gain-ratio" if self.is_c45 else "gain")](int(self.seed))

    def pruners(self) -> "list[Pruner]":
        if not self.is_c45:
            return []
        from leafrule_engine.pruning import (  # Late, so that ID3 starts sooner.
            Collapser,
            ErrorPruner,
        )

        if self.unpruned:
            return [Collapser()]
        return [Collapser(), ErrorPruner(self.confidence or C45_CONFIDENCE)]

    def guards(self) -> Guards:
        measure = self.splitter().criterion.measure
        default = C45_MIN_LEAF if self.is_c45 else 0.0
        return Guards(
            measure,
            min_leaf=float(default if self.min_leaf is None else self.min_leaf),
            widens_sides=self.is_c45,
            gap=C45_GAP if self.is_c45 else 0.0,
            charges_for_cuts=self.is_c45 and measure == ENTROPY,  # The charge is in bits.
            weights_are_repeats=self.weights_are_repeats,
        )

    def least_errors(self, sample: Sample) -> float:
        """ID3 has no least leaf, so it must not chase the fragments that missing values leave."""
        return EPSILON if self.is_c45 else max(EPSILON, sample.lightest * (1 - EPSILON))

    def blank_candidates(self, attributes: Sequence[Attribute], sample: Sample) -> Candidates:
        rows = sum(sample.counts) if self.weights_are_repeats else sample.members
        many = [len(each.values) > C45_MANY_VALUES * rows - EPSILON for each in attributes]
        count = len(attributes)
        return Candidates(
            count,
            must_beat=0.0 if self.is_c45 else -1.0,
            allowed=ints(count),
            gain=doubles(count),
            split_info=doubles(count),
            cut=doubles(count),
            many_valued=array("i", many) if self.is_c45 and not all(many) else ints(count),
        )
