"""Grows a tree by the course's recursion, and lets each pruner cut it back."""

from collections.abc import Mapping
from typing import Any, cast

from attrs import evolve, field, frozen

from decision_tree_class import DecisionTree, Splitter
from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import ClassWeight, TrainingSet
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.growing.assembly import new_builder, with_typical_values
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growing.partitioner import counted_again
from leafrule_engine.pruning.base import Grower, GrownTree, Pruner
from leafrule_engine.runtime.threads import recursion_room
from leafrule_engine.tree import MAX_DEPTH
from leafrule_engine.tree.nodes import Tree


@frozen(kw_only=True)
class Algorithm:
    """ID3, C4.5 and CART differ only in these parts."""

    splitter: Splitter
    limits: Limits = field(factory=Limits)
    pruners: tuple[Pruner, ...] = ()
    class_weight: ClassWeight = None
    cost: Mapping[Any, float] | None = None  # Of getting a row of a class wrong, where it is not 1.
    n_jobs: int | None = None


@frozen(eq=False)
class Learned:
    tree: Tree
    emptied_by: Pruner | None  # The one that left a single leaf, if growing did not.


def learn(
    training: TrainingSet, algorithm: Algorithm, listener: Any = None, choices: Any = None
) -> Learned:
    """A `events.Listener` hears each step. `growing.reporting.Choices` overrule the splitter."""
    sample, examples = training.sample(algorithm.class_weight), training.examples
    is_two_way = algorithm.limits.two_way
    attributes = with_typical_values(training, sample) if is_two_way else examples.attributes
    grown, emptied_by = grow(training, sample, attributes, algorithm, listener, choices), None
    for pruner in algorithm.pruners:
        had_test = not grown.root.is_leaf
        if (answer := cast(Any, pruner).prune(grown)) is not None:
            name = type(pruner).__name__
            raise LeafruleError(f"{name}.prune must cut the tree in place, not return {answer!r}")
        emptied_by = pruner if had_test and grown.root.is_leaf else emptied_by
    table = grown.tree.table.compacted(training.costs(algorithm.cost))
    tree = Tree(table, attributes, examples.target)
    if algorithm.class_weight is not None:
        tree = evolve(tree, real=counted_again(table, training.columns, training.sample()))
    return Learned(tree, emptied_by)


def grower(algorithm: Algorithm, attributes: tuple[Attribute, ...]) -> Grower:
    return lambda part: grow(part, part.sample(algorithm.class_weight), attributes, algorithm)


def grow(
    training: TrainingSet,
    sample: Sample,
    attributes: tuple[Attribute, ...],
    algorithm: Algorithm,
    listener: Any = None,
    choices: Any = None,
) -> GrownTree:
    splitter, is_steered = algorithm.splitter, bool(listener or choices)
    parts = splitter, algorithm.limits, algorithm.n_jobs
    builder = new_builder(training, sample, attributes, *parts, is_steered)
    root: Any = builder.root()
    by_hand: list[int] = []
    if is_steered:
        from leafrule_engine.growing.reporting import Reporter

        report = listener or (lambda _: None)
        splitter = Reporter(builder, splitter, training, attributes, report, choices or {}, by_hand)
        root = splitter.root()
    try:
        with recursion_room(MAX_DEPTH):
            DecisionTree._build(root, splitter)
    finally:
        builder.crew.dismiss()
    for node in by_hand:
        builder.table.protect(node)
    return GrownTree(
        Tree(builder.table, attributes, training.examples.target),
        training,
        sample,
        builder.rows if builder.is_intact else None,
        grower(algorithm, attributes),
        algorithm.class_weight,
        listener,
    )
