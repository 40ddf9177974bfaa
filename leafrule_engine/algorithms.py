"""ID3, C4.5 and CART, each put together from a user's options."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import sqrt
from numbers import Integral
from typing import Any, Self

from attrs import evolve, fields_dict, frozen

from decision_tree_class import Criterion, Entropy, GainSplitter, Splitter
from example_class import LeafruleError
from leafrule_engine.columns.training import ClassWeight, TrainingSet
from leafrule_engine.criteria import Gini, Variance
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.growing.assembly import with_typical_values
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growth import Algorithm, grower
from leafrule_engine.options import check_shared, is_amount, is_count, require
from leafrule_engine.pruning.base import Pruner
from leafrule_engine.pruning.c45 import CONFIDENCE, Collapser, ErrorPruner
from leafrule_engine.splitters import SPLITTERS, CartSplitter, GainRatioSplitter

C45_MIN_LEAF = 2.0
C45_MANY_VALUES = 0.3  # As a share of the training rows.
_CART_MIN_LEAF, _CART_ROWS_PER_MIN_LEAF = 5, 30  # A small table cannot spare that many.
# A small leaf's rate of a rare class is mostly luck. So unless small leaves clearly do better, a
# leaf needs the rows that would hold this many of the class by chance.
_CART_RARE_ROWS = 6


@frozen(kw_only=True)
class TreeOptions:
    """None stands for the algorithm's own default."""

    split: str | Splitter | None = None
    criterion: Criterion | None = None
    pruner: Pruner | Sequence[Pruner] | None = None  # In place of the algorithm's own.
    seed: int = 1
    min_leaf: float | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    confidence: float | None = None
    unpruned: bool = False
    class_weight: ClassWeight = None
    cost: Mapping[Any, float] | None = None
    weights_are_repeats: bool = False
    n_jobs: int | None = None

    def __attrs_post_init__(self) -> None:
        split, leaves, confidence = self.split, self.max_leaves, self.confidence
        is_split = isinstance(split, Splitter) or split in (None, *SPLITTERS)
        require(is_split, "split", split, "a Splitter, or one of " + ", ".join(SPLITTERS))
        require(
            isinstance(self.criterion, Criterion | None), "criterion", self.criterion, "a Criterion"
        )
        require(
            all(isinstance(x, Pruner) for x in self._given_pruners()),
            "pruner",
            self.pruner,
            "a Pruner",
        )
        require(isinstance(self.seed, Integral), "seed", self.seed, "a whole number")
        require(is_amount(self.min_leaf or 0), "min-leaf", self.min_leaf, "a number, 0 or more")
        require(is_count(self.max_depth or 0), "max-depth", self.max_depth, "a count, 0 or more")
        require(leaves is None or is_count(leaves, 1), "max-leaves", leaves, "a count, 1 or more")
        is_share = confidence is None or (is_amount(confidence) and 0 < confidence < 1)
        require(is_share, "confidence", confidence, "between 0 and 1")
        check_shared(self.class_weight, self.cost, self.n_jobs)

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        for option in options.keys() - fields_dict(cls).keys():
            raise LeafruleError(f"a tree has no option {option!r}")
        return cls(**options)

    def _given_pruners(self) -> tuple[Pruner, ...]:
        given = self.pruner
        return () if given is None else tuple(given) if isinstance(given, Sequence) else (given,)

    def splitter(self, default: Splitter) -> Splitter:
        splitter = self.split or default
        if isinstance(splitter, str):
            splitter = SPLITTERS[splitter](int(self.seed))
        if self.criterion is None:
            return splitter
        if type(splitter) not in (GainSplitter, GainRatioSplitter, CartSplitter):
            raise LeafruleError("criterion goes only with a built-in splitter that chooses by gain")
        return type(splitter)(self.criterion)  # type: ignore[call-arg]

    def algorithm(self, splitter: Splitter, limits: Limits, *pruners: Pruner) -> Algorithm:
        """An algorithm's own parts, with what the options change in any."""
        pruners = pruners if self.pruner is None else self._given_pruners()
        if (
            self.confidence not in (None, CONFIDENCE)
            and ErrorPruner(self.confidence) not in pruners
        ):
            raise LeafruleError("confidence applies only to C4.5's pruning, which is off")
        if self.max_leaves is not None:
            from leafrule_engine.pruning.cost_complexity import LeafBudget

            pruners = (*pruners, LeafBudget(int(self.max_leaves)))
        limits = evolve(
            limits,
            min_leaf=limits.min_leaf if self.min_leaf is None else float(self.min_leaf),
            max_depth=None if self.max_depth is None else int(self.max_depth),
            weights_are_repeats=self.weights_are_repeats,
        )
        shared: Any = {name: getattr(self, name) for name in ("class_weight", "cost", "n_jobs")}
        return Algorithm(splitter=splitter, limits=limits, pruners=pruners, **shared)


def id3(options: TreeOptions, _: TrainingSet) -> Algorithm:
    return options.algorithm(options.splitter(GainSplitter()), Limits())


def c45(options: TreeOptions, _: TrainingSet) -> Algorithm:
    splitter = options.splitter(GainRatioSplitter())
    limits = Limits(
        min_leaf=C45_MIN_LEAF,
        needs_gain=True,
        widens_sides=True,
        keeps_distance=True,
        charges_for_cuts=isinstance(splitter.criterion, Entropy),  # The charge is in bits.
        many_values=C45_MANY_VALUES,
        follows_fragments=True,
    )
    pruners = () if options.unpruned else (ErrorPruner(options.confidence or CONFIDENCE),)
    return options.algorithm(splitter, limits, Collapser(), *pruners)


def cart(options: TreeOptions, training: TrainingSet) -> Algorithm:
    from leafrule_engine.pruning.cost_complexity import CostComplexityPruner, Validation

    criterion = Gini() if training.examples.target.is_nominal else Variance()
    splitter = options.splitter(CartSplitter(criterion))
    if options.split == "random" and isinstance(criterion, Variance):
        raise LeafruleError("--split random needs classes")
    if isinstance(options.split, str) and isinstance(splitter, GainRatioSplitter):
        raise LeafruleError(
            "--split gain-ratio does not apply to cart, whose tests all have two branches"
        )
    if isinstance(options.split, str) and isinstance(splitter, GainSplitter):
        splitter = CartSplitter(splitter.criterion)
    limits = Limits(two_way=True, follows_fragments=True)
    if options.unpruned or options.pruner is not None:
        return options.algorithm(splitter, limits)
    if type(splitter) is CartSplitter:
        splitter = evolve(splitter, must_beat_luck=True)
    sample, seed = training.sample(options.class_weight), int(options.seed)
    rows = sample.total if options.weights_are_repeats else sample.size

    def with_leaves_of(least_rows: float, known: Validation | None = None) -> Algorithm:
        own = evolve(
            limits, min_leaf=least_rows * sample.total / rows, least_error_share=min(1e-4, 1 / rows)
        )
        return options.algorithm(splitter, own, CostComplexityPruner(seed, known))

    few = min(_CART_MIN_LEAF, rows // _CART_ROWS_PER_MIN_LEAF)
    rare = min(sample.counts) / sample.total if len(sample.counts) == 2 else 0.0
    many = min(_CART_RARE_ROWS / rare, sqrt(rows)) // 1 if rare else few
    if many < 2 * _CART_MIN_LEAF or options.min_leaf is not None:
        return with_leaves_of(few)
    attributes = with_typical_values(training, sample)
    validate = partial(Validation.of, training, options.class_weight, seed=seed)
    large = validate(grower(with_leaves_of(many), attributes))
    small = validate(grower(with_leaves_of(few), attributes), rival=large)
    return with_leaves_of(few, small) if small.clearly_beats(large) else with_leaves_of(many, large)


ALGORITHMS: dict[str, Callable[[TreeOptions, TrainingSet], Algorithm]] = {
    "c45": c45,
    "id3": id3,
    "cart": cart,
}


def algorithm_for(name: str, options: TreeOptions, training: TrainingSet) -> Algorithm:
    algorithm, target = ALGORITHMS[name](options, training), training.examples.target
    if 0 < (options.min_leaf or 0) < 1 and training.examples.weights is None:
        raise LeafruleError(
            f"min-leaf counts rows, not a share of them, so it cannot be {options.min_leaf}"
        )
    if not (target.is_nominal or algorithm.limits.two_way):
        raise needs_classes(name, target)
    return algorithm


def needs_classes(algorithm: str, target: Attribute) -> LeafruleError:
    return LeafruleError(
        f"{algorithm} needs classes, but the target {target.name!r} is a number; "
        f"pass --algorithm cart to predict it, or --nominal {target.name!r} if its values are classes"
    )
