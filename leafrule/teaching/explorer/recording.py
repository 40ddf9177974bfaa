"""One run of the learner, written down as nodes and steps that the page can replay."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import sqrt

from attrs import define, field

from example_class import LeafruleError
from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.explorer.captions import division_caption, pruning_caption, stop_caption
from leafrule.teaching.explorer.steering import Branches, Edit, Steerer
from leafrule.teaching.explorer.subject import MOST_DOTS, Fields, Subject
from leafrule.wording import branch_label, counted
from leafrule_engine.conditions import AtMost, Condition
from leafrule_engine.events import Divided, Event, Figures, Pruned, Reached, Sized, Stopped, Verdict
from leafrule_engine.pruning.base import GrownTree
from leafrule_engine.tree.attribute_tests import AttributeTest
from leafrule_engine.tree.nodes import Tree, rounded


@define(eq=False)
class GrownNode:
    """A node as growing left it."""

    branches: Branches
    condition: Condition | None
    figures: Figures
    label: int
    outcome: Stopped | Divided = field(init=False)


@define(eq=False, slots=False)
class Recording:
    """A listener. A node keeps its place in the growing table as its name, through all the steps."""

    subject: Subject
    edits: Sequence[Edit]
    model: DecisionTree = field(init=False)
    nodes: dict[int, GrownNode] = field(factory=dict, init=False)
    steps: list[Fields] = field(factory=list, init=False)
    _steerer: Steerer = field(init=False)
    _tree: Tree = field(init=False)
    _divisions: dict[int, Divided] = field(factory=dict, init=False)  # As they now stand.
    _raised: list[tuple[int, dict[int, Fields]]] = field(factory=list, init=False)
    _sized: Sized | None = field(default=None, init=False)

    def __attrs_post_init__(self) -> None:
        self._steerer = Steerer(self.subject, self.edits)
        self.model = self.subject.learn(self, self._keep)
        if self.edits and (last := self.edits[-1]) not in self._steerer.done:
            test = f"{last.attribute} <= {last.threshold}" if last.threshold else last.attribute
            raise LeafruleError(
                f"{test} does not divide the examples at that node" if test else "no such node"
            )

    def _keep(self, grown: GrownTree) -> None:
        self._tree = grown.tree

    def __call__(self, event: Event) -> None:
        self._steerer(event)
        if isinstance(event, Reached):
            condition = event.path[-1] if event.path else None
            self.nodes[event.node] = GrownNode(
                event.branches, condition, event.figures, event.label
            )
        elif isinstance(event, Stopped | Divided):
            self._note_growth(event)
        elif isinstance(event, Sized):
            self._sized = event
        elif isinstance(event, Pruned):
            self._note_pruning(event)

    def _note_growth(self, event: Stopped | Divided) -> None:
        node = self.nodes[event.node]
        node.outcome, rows = event, self.subject.rows_in(node.figures)
        if isinstance(event, Divided):
            self._divisions[event.node] = event
            kind, text = "divide", division_caption(event, rows)
        else:
            kind, text = (
                "stop",
                stop_caption(event.reason, self._label(node.figures, node.label)[0]),
            )
        self.steps.append({"kind": kind, "node": event.node, "text": text})

    def _note_pruning(self, event: Pruned) -> None:
        """A raised branch has new rows. They are counted as the pruner goes through it again."""
        division = self._divisions[event.node]
        for _, looks in self._raised:
            looks |= {x: self._look_now(x) for x in division.children if x not in looks}
        if self._raised and self._raised[-1][0] == event.node:
            self._raised.pop()
        text = pruning_caption(event, division.test.attribute.name, self._sized)
        step: Fields = {"kind": "keep", "node": event.node, "text": text}
        if event.verdict is Verdict.MAKE_LEAF:
            step["kind"] = "cut"
            del self._divisions[event.node]
        elif event.verdict is Verdict.RAISE:
            first = self._tree.table.view("first_child")[event.node]
            heir = next(
                x
                for x in division.children
                if x in self._divisions and self._divisions[x].children.start == first
            )
            self._divisions[event.node] = self._divisions[heir]
            step |= {"kind": "raise", "heir": heir, "looks": {}}
            self._raised.append((event.node, step["looks"]))
        self.steps.append(step)

    def _look_now(self, node: int) -> Fields:
        statistics = self._tree.table.statistics
        figures = statistics.view("figures")[node * statistics.width :][: statistics.width]
        return self._look(tuple(figures), statistics.view("label")[node])

    def _label(self, figures: Figures, label: int) -> tuple[str, int]:
        """What a leaf would say, and in which colour."""
        target, colour = self.subject.examples.target, self.subject.colour_at(figures, label)
        if target.is_nominal:
            return target.values[colour], colour
        weight, _, squares = self.nodes[0].figures
        return rounded(figures[1], sqrt(squares / weight)), colour

    def _look(self, figures: Figures, label: int) -> Fields:
        target, (text, colour) = self.subject.examples.target, self._label(figures, label)
        weight = self.subject.rows_in(figures)
        parts = enumerate(figures) if target.is_nominal else [(colour, weight)]
        return {
            "label": text,
            "colour": colour,
            "rows": counted(weight, "row"),
            "weight": round(weight, 4),
            "shares": [(place, round(part / weight, 4)) for place, part in parts if part > 0],
        }

    # ---- Reading it back

    @cached_property
    def tests(self) -> dict[Branches, AttributeTest]:
        """Those that were grown."""
        nodes = self.nodes.values()
        return {x.branches: x.outcome.test for x in nodes if isinstance(x.outcome, Divided)}

    @cached_property
    def leaves(self) -> list[int]:
        """The model's, in the order of their numbers."""
        return [node for node in self._pre_order() if node not in self._divisions]

    def _pre_order(self) -> Iterator[int]:
        waiting = [0]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(self._divisions[node].children if node in self._divisions else ())

    def fields(self) -> Fields:
        nodes = [self._node_fields(self.nodes[place]) for place in range(len(self.nodes))]
        start = counted(nodes[0]["weight"], "row") + " at the root. Step forward to grow the tree."
        end = f"The tree is finished, with {counted(len(self.leaves), 'rule')}."
        steps = [
            {"kind": "start", "node": 0, "text": start},
            *self.steps,
            {"kind": "end", "node": 0, "text": end},
        ]
        return {"nodes": nodes, "steps": steps, "leaves": self.leaves, "turns": self._turns()}

    def _node_fields(self, node: GrownNode) -> Fields:
        fields = self._look(node.figures, node.label)
        edge = branch_label(node.condition) if node.condition else ""
        fields["edge"] = edge.replace("<=", "≤", isinstance(node.condition, AtMost))
        if isinstance(event := node.outcome, Divided):
            fields |= {"test": event.test.attribute.name, "children": list(event.children)}
        if any(edit.at == node.branches for edit in self._steerer.done):
            fields["byHand"] = True
        return fields

    def _turns(self) -> dict[int, dict[int, int]]:
        """For the dots: at each test, the child that each row would go to.

        Only a row that may reach the test is listed. One that lacks the value is drawn in the
        branch that takes most of it.
        """
        examples = self.subject.examples
        if len(examples) > MOST_DOTS:
            return {}
        heirs = {step["heir"] for step in self.steps if step["kind"] == "raise"}
        turns, waiting = {}, [(0, self.subject.shown_rows)]
        for place, rows in waiting:
            if isinstance(event := self.nodes[place].outcome, Divided):
                turns[place] = own = self._deal(event, rows)
                waiting += [
                    (x, rows if x in heirs else [row for row in rows if own[row] == x])
                    for x in event.children
                ]
        return turns

    def _deal(self, event: Divided, rows: Sequence[int]) -> dict[int, int]:
        examples = self.subject.examples
        column = examples.columns[examples.position_of(event.test.attribute.name)]
        ways = list(zip(event.children, event.test.conditions(), strict=True))
        heaviest = max(
            event.children, key=lambda child: self.subject.rows_in(self.nodes[child].figures)
        )

        @cache
        def child_of(cell: float) -> int:
            return next((child for child, way in ways if way.passes(cell)), heaviest)

        return {row: child_of(column[row]) for row in rows}
