"""The course's decision tree, for any table: it learns through the engine, and can predict."""

from array import array
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any, Self, TextIO

import decision_tree_class
from decision_tree_class import EPSILON, Entropy
from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule.models.rules import MeanRule, Rule
from leafrule.wording import amount, counted, percent, printable
from leafrule_engine import growth
from leafrule_engine.algorithms import ALGORITHMS, TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.one_row import Row, cell_reader
from leafrule_engine.predictions import Predictions
from leafrule_engine.tree import NO_NODE
from leafrule_engine.tree.answering import TreeAnswerer
from leafrule_engine.tree.nodes import Node, Tree
from leafrule_engine.tree.routing import Columns, leaf_of

_EMPTY_RULES_NAMED = 10


class DecisionTree(decision_tree_class.DecisionTree, Model):
    """A learned tree. Make one with `DecisionTree.learn`."""

    kind = noun = "tree"
    has_tree = True
    target: Attribute

    def __init__(
        self, tree: Tree, pruned: bool, weighted: bool, costs: tuple[float, ...], shows_rates: bool
    ) -> None:
        self.tree, self.attributes, self.target = tree, tree.attributes, tree.target
        self.pruned, self.weighted, self.costs = pruned, weighted, costs
        self.shows_rates = shows_rates  # Its tests tell rates apart, and not only majorities.

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tree, self.pruned, self.weighted, self.costs, self.shows_rates)

    @classmethod
    def learn(  # type: ignore[override]
        cls, examples: ExampleSet | TrainingSet, algorithm: str | None = None, **options: Any
    ) -> Self:
        """By ID3, or for a number by CART, unless told. `TreeOptions` lists the options."""
        settings = TreeOptions.of(options)
        training = TrainingSet.of(examples, settings.n_jobs)
        name = algorithm or ("id3" if training.examples.target.is_nominal else "cart")
        if name not in ALGORITHMS:
            raise LeafruleError(
                f"algorithm must be {', '.join(ALGORITHMS)} for a tree, not {name!r}"
            )
        return cls.grow(training, algorithm_for(name, settings, training))

    @classmethod
    def grow(
        cls,
        training: TrainingSet,
        algorithm: growth.Algorithm,
        listener: Any = None,
        choices: Any = None,
    ) -> Self:
        """`growth.learn` describes the listener and the choices."""
        learned = growth.learn(training, algorithm, listener, choices)
        is_pruned = any(pruner.guards_against_overfitting for pruner in algorithm.pruners)
        weighted, costs = training.examples.weights is not None, training.costs(algorithm.cost)
        model = cls(learned.tree, is_pruned, weighted, costs, algorithm.limits.two_way)
        if model.root.is_leaf:
            pruner = learned.emptied_by
            model.why_one_rule = pruner.why_no_test if pruner else _why_no_growth(model, algorithm)
        return model

    # ---- Reading

    @property
    def root(self) -> Node:  # type: ignore[override]
        return self.tree.root

    def nodes(self) -> Iterator[Node]:
        return super().nodes()  # type: ignore[return-value]

    def leaves(self) -> Iterator[Node]:
        return (node for node in self.nodes() if node.is_leaf)

    def rules(self, merged: bool = True) -> list[Rule]:
        """One rule for each leaf. If `merged`, "x <= 9 AND x <= 5" becomes "x <= 5"."""
        return [self._rule_of(leaf, merged) for leaf in self.leaves()]

    def _rule_of(self, leaf: Node, merged: bool = True) -> Rule:
        conditions = leaf.merged_path() if merged else tuple(leaf.path())
        parts = leaf.number, conditions, self.target.name, leaf.label, leaf.rows, leaf.errors
        if self.target.is_nominal:
            return Rule(*parts, leaf.counts)
        return MeanRule(*parts, mean=leaf.mean, spread=leaf.spread)

    def chosen_rules(self, only_class: str | None, top: int | None) -> list[Rule]:
        """The leaves are chosen first, as a deep tree's rules are long in the making."""
        label = self._class_named(only_class)
        leaves = [leaf for leaf in self.leaves() if label is None or leaf.label == label]
        leaves = leaves if top is None else sorted(leaves, key=lambda leaf: -leaf.rows)[:top]
        return list(map(self._rule_of, leaves))

    def print_rules(self, stream: TextIO, leaf_first: bool = False) -> None:
        stream.writelines(printable(rule.as_leaf(leaf_first)) + "\n" for rule in self.leaf_rules())

    @property
    def rule_count(self) -> int:
        return self.tree.table.leaf_count

    @property
    def rows(self) -> float:
        return self.root.rows

    @cached_property
    def class_counts(self) -> tuple[float, ...]:
        return self.root.counts

    @property
    def mean(self) -> float:
        return self.root.mean

    @cached_property
    def _tested(self) -> list[int]:
        return sorted(self.tree.table.tested())

    def tested(self) -> list[int]:
        return self._tested

    def importances(self) -> list[float]:
        gains = [0.0] * len(self.attributes)
        for node in self.nodes():
            if children := node.children():
                if self.target.is_nominal:
                    gain = node.weight * Entropy().gain([child.figures for child in children])
                else:
                    gain = node.errors - sum(child.errors for child in children)
                gains[self.tree.arrays["attribute"][node.index]] += max(0.0, gain)
        return gains

    # ---- Wording

    def rule_lines(self, rules: list[Rule]) -> list[str]:
        lines = [self._rule_line(rule, self._rate(rule)) for rule in rules if rule.rows >= EPSILON]
        if empty := [str(rule.number) for rule in rules if rule.rows < EPSILON]:
            numbers = ", ".join(empty[:_EMPTY_RULES_NAMED]) + ", ..." * (
                len(empty) > _EMPTY_RULES_NAMED
            )
            lines.append(
                f"Not shown: {counted(len(empty), 'rule')} with no training rows ({numbers}). "
                "Such a rule gives the commonest class of the test above it."
            )
        return lines

    def _rate(self, rule: Rule) -> str:
        label = self.rarer_class if self.shows_rates else None
        if label is None or (lift := self.lift(rule, label)) is None:
            return ""
        return f"; {self.target.values[label]} {percent(rule.counts[label] / rule.rows)}, lift {lift:.2f}"

    def explain(self, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
        from leafrule.models.explaining import step_teller

        rules = self.rules()
        steps_of = step_teller(examples, rules)
        for row, number in enumerate(predictions.rule):
            steps, is_blend = steps_of(number, row)
            how = "Blending the branches, with most weight on" if is_blend else "So by"
            outcome = self._outcome(predictions, row, rules[number - 1])
            yield f"{steps or 'There is only one rule'}. {how} rule {number}, {outcome}."

    # ---- Using

    def classify(self, row: Row) -> Any:
        cell = cell_reader(self.attributes, row)
        if (leaf := leaf_of(self.tree.table, cell)) == NO_NODE:
            return self.predict_columns(self._one_row(cell)).labels()[0]
        if self.target.is_nominal:
            return self.target.values[self.tree.arrays["label"][leaf]]
        return Node(self.tree, leaf, None, None).mean

    def _one_row(self, cell: Any) -> Columns:
        kinds = [attribute.is_nominal for attribute in self.attributes]
        cells: list[Any] = [None] * len(kinds)
        for number in self.tested():
            value = cell(number)
            cells[number] = (
                array("H", [min(int(value), MISSING)]) if kinds[number] else array("d", [value])
            )
        return Columns(1, kinds, cells)

    def predict_columns(
        self, columns: Columns, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        found = Predictions.blank(columns.rows, self.target.values, distribution)
        return found.fill(partial(TreeAnswerer, self.tree.table, columns, found), n_jobs)

    # ---- Saving

    def fields(self) -> Mapping[str, object]:
        from leafrule.models.tree.saving import node_fields

        rates = {"rates": True} if self.shows_rates else {}
        return {"pruned": self.pruned, **rates, "nodes": node_fields(self.tree)}

    @classmethod
    def from_fields(
        cls,
        fields: dict[str, Any],
        attributes: tuple[Attribute, ...],
        target: Attribute,
        weighted: bool,
        costs: tuple[float, ...],
    ) -> Self:
        from leafrule.models.fields import field
        from leafrule.models.tree.saving import tree_from

        tree = tree_from(field(fields, "nodes", list), attributes, target, costs)
        shows_rates = "rates" in fields and field(fields, "rates", bool)
        return cls(tree, field(fields, "pruned", bool), weighted, costs, shows_rates)


def _why_no_growth(model: DecisionTree, algorithm: growth.Algorithm) -> str:
    least, rows = algorithm.limits.min_leaf, model.root.weight
    if algorithm.limits.max_depth == 0:
        return "--max-depth 0 allows no test"
    if rows < 2 * least:
        return (
            f"{counted(rows, 'row')} cannot fill two branches of {amount(least)}; lower --min-leaf"
        )
    if least or algorithm.limits.needs_gain:
        other = ", or --algorithm id3" * algorithm.limits.needs_gain
        cause = f"no test with {counted(least, 'row')} in two branches gains enough"
        return f"{cause}; try a lower --min-leaf{other}"
    return "no attribute tells the rows apart"
