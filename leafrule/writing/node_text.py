"""What a picture says at each node. Figures are of real rows, whatever the class weights."""

from collections.abc import Iterator
from typing import Any, Self

from attrs import frozen

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.models.tree.model import DecisionTree
from leafrule.reading import read_examples
from leafrule.wording import amount, counted, percent, three_digits
from leafrule.writing import Style
from leafrule_engine.criteria import Entropy, Gini
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.matching import matched_columns
from leafrule_engine.runtime.buffers import view
from leafrule_engine.tree.nodes import Node, rounded

MOST_EXAMPLES = 100
_SHARES_NAMED, _LEAST_SHARE = 3, 0.005


def real_shares(node: Node) -> dict[int, float]:
    """By class, from the commonest down to the least that shows. An empty node has its parent's."""
    node = node.parent if node.parent and node.rows < EPSILON else node
    shares = {place: count / node.rows for place, count in enumerate(node.counts)}
    first, *rest = sorted(shares, key=lambda place: -shares[place])
    return {x: shares[x] for x in (first, *rest) if x == first or shares[x] >= _LEAST_SHARE}


@frozen
class NodeText:
    tree: DecisionTree
    style: Style
    examples: dict[int, list[int]]  # By node, the numbers of the rows that reach it.

    @classmethod
    def of(cls, tree: DecisionTree, style: Style) -> Self:
        target = tree.target
        for name in ("variance",) if target.is_nominal else ("counts", "entropy", "gini"):
            if name in style.details:
                kind = "classes" if target.is_nominal else "a number"
                raise LeafruleError(f"--details: {target.name!r} is {kind}, so it has no {name}")
        return cls(tree, style, {} if style.examples is None else _numbers(tree, style.examples))

    def of_test(self, node: Node) -> Iterator[str]:
        yield counted(node.rows, "row")
        if not self.tree.target.is_nominal:
            yield f"mean {node.label}"
        elif (rate := self._rate(node)) is not None:
            yield rate
        yield from self._details(node)

    def of_leaf(self, leaf: Node) -> Iterator[str]:
        target = self.tree.target
        is_pure = target.is_nominal and leaf.rows > 0 and leaf.errors == 0
        yield f"rule {leaf.number}, {counted(leaf.rows, 'row')}{', 100%' * is_pure}"
        if not target.is_nominal:
            yield f"spread {three_digits(leaf.spread)}"
        elif (rate := self._rate(leaf)) is not None:
            yield rate
        elif not is_pure and "counts" not in self.style.details:
            named = list(real_shares(leaf).items())[:_SHARES_NAMED]
            yield from (f"{percent(share, 0)} {target.values[place]}" for place, share in named)
        yield from self._details(leaf)
        if self.is_cut_short(leaf):
            yield "still mixed at the depth limit"

    def is_cut_short(self, leaf: Node) -> bool:
        is_mixed = sum(count > EPSILON for count in leaf.counts) > 1
        return is_mixed and leaf.depth == self.style.max_depth

    def _rate(self, node: Node) -> str | None:
        """Of the rarer class, where that is what the tests tell apart."""
        tree, rare = self.tree, self.tree.rarer_class
        if not tree.shows_rates or rare is None or not (node.rows and tree.class_counts[rare]):
            return None
        rate = node.counts[rare] / node.rows
        lift = f", lift {rate * tree.rows / tree.class_counts[rare]:.2f}" * node.is_leaf
        return f"{tree.target.values[rare]} {percent(rate)}{lift}"

    def _details(self, node: Node) -> Iterator[str]:
        details, classes = self.style.details, self.tree.target.values
        if node.rows < EPSILON:
            return
        if "counts" in details:
            pairs = zip(classes, node.counts, strict=True)
            yield ", ".join(f"{label} {amount(count)}" for label, count in pairs if count)
        figure = "{:.4f}".format if classes else lambda x: rounded(x, 0)
        for name in ("entropy", "gini", "variance"):
            if name in details:
                yield f"{name.replace('gini', 'Gini')} {figure(_impurity(name, node))}"
        if "gain" in details and not node.is_leaf:
            name = self._measure()
            left = sum(child.rows * _impurity(name, child) for child in node.children()) / node.rows
            yield f"gain {figure(max(0.0, _impurity(name, node) - left))}"
        if numbers := self.examples.get(node.index):
            yield f"example{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"

    def _measure(self) -> str:
        """A gain is in the impurity that is shown, or else in the algorithm's usual one."""
        if not self.tree.target.is_nominal:
            return "variance"
        usual = "gini" if self.tree.shows_rates else "entropy"
        return next((name for name in ("entropy", "gini") if name in self.style.details), usual)


def _impurity(name: str, node: Node) -> float:
    if name == "variance":
        return node.spread**2
    return (Gini() if name == "gini" else Entropy()).impurity(node.counts) + 0.0


def _numbers(tree: DecisionTree, source: Any) -> dict[int, list[int]]:
    examples = source if isinstance(source, ExampleSet) else read_examples(source, model=tree)
    if len(examples) > MOST_EXAMPLES:
        raise LeafruleError(
            f"a picture can list at most {MOST_EXAMPLES} examples, not {len(examples):,}"
        )
    columns = matched_columns(examples, tree.attributes, tree.tested())
    found, waiting = {}, [(tree.root, list(range(1, len(examples) + 1)))]
    for node, numbers in waiting:
        found[node.index] = numbers
        if numbers and (test := node.test):
            column: Any = columns[tree.tree.arrays["attribute"][node.index]]
            taken = {number: test.branch_of(view(column)[number - 1]) for number in numbers}
            for branch, child in enumerate(node.children()):
                waiting.append((child, [x for x in numbers if taken[x] in (branch, None)]))
    return found
