"""The state of a tree while `DecisionTree` grows it: its nodes so far, and each node's rows.

The list of rows is a stack. Children are built first branch first, so the next child's block is
always the topmost, and it can grow upwards to take in the rows that lack its parent's value.
"""

from attrs import define

from example_class import ExampleSet, LeafruleError
from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import MAX_DEPTH, ROOT, FlatTree, new_tree, summarise
from leafrule_engine.growing.cells import (
    Cells,
    Part,
    divide_cells,
    fill_cells,
    new_cells,
    number_places,
    take_in_lacking_rows,
)
from leafrule_engine.growing.scoring import score_attributes
from leafrule_engine.growing.workbench import Bench, Guards, new_bench
from leafrule_engine.partition import Grown, Segments, divide, new_segments
from leafrule_engine.routing import Columns, branch_for
from leafrule_engine.runtime import progress, threads
from leafrule_engine.runtime.buffers import Doubles, Ints, ints, lengthen, zeros
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import Ranking, Sample, TrainingSet

MAX_TREE_BYTES = 800_000_000  # Plus the allowance for each row.
_TREE_BYTES_PER_ROW = 200
_FIRST_NODES = 64


@define(init=False, eq=False, repr=False)
class Growth:
    """Does the counting and the moving of rows. Every decision is its caller's."""

    settings: Settings
    training: TrainingSet
    sample: Sample
    tree: FlatTree
    least_errors: float  # A node with fewer errors is pure.
    least_weight: float  # A lighter node cannot fill two branches.
    _segments: Segments
    _cells: Cells
    _candidates: Candidates
    _guards: Guards
    _alone: tuple[Part, Bench]  # All the columns, for one thread.
    _shared: list[tuple[Part, Bench]]
    _large: float  # From this many rows, a node is worth sharing among threads.
    _branches: list[int]  # By attribute.
    _has_borrowed: bool
    _nodes: int
    _room: int

    def __init__(self, examples: ExampleSet | TrainingSet, settings: Settings) -> None:
        self.settings = settings
        self.training = training = TrainingSet.of(examples, settings.n_jobs)
        self.sample = sample = training.sample(settings.class_weight)
        self.tree = new_tree(len(sample.counts), _FIRST_NODES)
        self.tree.counts[: len(sample.counts)] = sample.counts
        summarise(self.tree, ROOT)
        attributes = training.examples.attributes
        self._branches = [len(each.values) if each.is_nominal else 2 for each in attributes]
        self._nodes, self._room = 1, _FIRST_NODES
        self._has_borrowed = False
        self._guards = settings.guards()
        self.least_errors = settings.least_errors(sample)
        self.least_weight = 2 * self._guards.min_leaf - EPSILON
        self._candidates = settings.blank_candidates(attributes, sample)
        self._segments = new_segments(training, sample, _FIRST_NODES)
        self._share_columns()
        self._fill_cells()

    def is_settled(self, node: int) -> bool:
        """Whether a node has no examples, one class, or too few examples to divide."""
        tree = self.tree
        return tree.errors[node] < self.least_errors or tree.weight[node] < self.least_weight

    def candidates(self, node: int) -> Candidates:
        """Score each attribute on a node's examples. Call it once for a node, before `partition`."""
        tree, segments = self.tree, self._segments
        if node != ROOT and segments.lacking[tree.parent[node]]:
            self._take_in_lacking_rows(node)
        columns, layout = self.training.columns, self.training.layout
        job = (tree, node, columns, layout, segments, self._cells, self._guards, self._candidates)
        if segments.size[node] < self._large:
            score_attributes.run(*job, *self._alone)
        else:
            progress.report("growing", self._share_done(node))
            threads.side_by_side(lambda own: score_attributes.run(*job, *own), self._shared)
        return self._candidates

    def partition(self, node: int, attribute: int) -> range:
        """Give a node its test, and a child for each branch. Returns the children."""
        training, tree, segments = self.training, self.tree, self._segments
        first, branches = self._nodes, self._branches[attribute]
        self._nodes = last = first + branches
        if last > self._room:
            self._make_room(node)
        cut, members = self._candidates.cut[attribute], self.sample.weights
        columns, ranking = training.columns, training.ranking
        errors, weight = split_node.run(
            tree, node, first, attribute, cut, branches, columns, ranking, members, segments
        )
        if errors >= self.least_errors and weight >= self.least_weight:  # Some child may go on.
            job = (tree, node, training.layout.coded_count, segments, self._cells)
            if segments.size[node] < 2 * self._large or not self._cells.entries:
                divide_cells.run(*job, self._alone[0])
            else:
                threads.side_by_side(lambda own: divide_cells.run(*job, own[0]), self._shared)
        return range(first, last)

    def count_table(self, node: int, attribute: int) -> tuple[float, list[tuple[float, ...]]]:
        """For the node that was scored last: an attribute's threshold, and its branches' counts.

        The last line counts the rows that lack the value.
        """
        training, segments, branches = self.training, self._segments, self._branches[attribute]
        stump = new_tree(self.tree.classes, branches + 2)
        cut, members = self._candidates.cut[attribute], self.sample.weights
        test = (attribute, cut, branches, training.columns, training.ranking, members)
        count_stump.run(stump, *test, segments, node)
        return stump.threshold[ROOT], [stump.counts_at(line) for line in range(1, branches + 2)]

    def at_depth_limit(self, depth: int) -> bool:
        """Whether the user wants no deeper tree. Past the engine's own limit, it is an error."""
        if depth >= MAX_DEPTH and depth != self.settings.max_depth:
            raise LeafruleError(f"the tree is over {MAX_DEPTH:,} levels deep; set --max-depth")
        return depth == self.settings.max_depth

    def finish(self) -> Grown:
        """Hand the tree over for pruning, and free the cells."""
        is_intact = not self._has_borrowed  # Borrowing overwrites other nodes' rows.
        del self._cells, self._alone, self._shared
        return Grown(self.tree, self.training, self.sample, self._segments if is_intact else None)

    def _share_columns(self) -> None:
        layout, rows = self.training.layout, self.sample.size

        def shared_by(workers: int) -> list[tuple[Part, Bench]]:
            slots = threads.shares(layout.coded_count, workers)
            scanned = threads.shares(layout.sorted_count, workers)[::-1]
            parts = (
                Part(
                    coded.start,
                    coded.stop,
                    own.start,
                    own.stop,
                    moves_matrix=number == workers - 1,
                    spare=zeros("q", rows if own else 0),
                    cursor=ints(len(self._segments.cursor) + threads.PADDING),
                )
                for number, (coded, own) in enumerate(zip(slots, scanned, strict=True))
            )
            return [(part, new_bench(layout, self.tree.classes)) for part in parts]

        # Scanning a cell is several times the work of counting it.
        self._large = threads.WORTH_SHARING / (
            0.1 + 4 * layout.sorted_count + layout.coded_count / 2
        )
        workers = threads.worker_count(self.settings.n_jobs) if rows >= self._large else 1
        self._shared = shared_by(1)
        self._alone = self._shared[0]
        if workers > 1:
            self._shared = shared_by(workers)

    def _fill_cells(self) -> None:
        training, sample, rows = self.training, self.sample, len(self.training.examples)
        self._cells, place_of = new_cells(training.layout, sample.size), ints(rows, -1)
        number_places.run(sample, place_of)
        job = (training.columns, training.layout, training.ranking, sample, place_of, rows)
        threads.side_by_side(
            lambda own: fill_cells.run(*job, self._guards.gap, self._cells, own[0]), self._shared
        )

    def _take_in_lacking_rows(self, node: int) -> None:
        segments, training, self._has_borrowed = self._segments, self.training, True
        end = segments.start[node] + segments.size[node] + segments.lacking[self.tree.parent[node]]
        if end > len(segments.rows.row):
            for buffer in segments.rows:
                lengthen(buffer, end * 5 // 4)
            self._cells = self._cells.with_room(end * 5 // 4, training.layout.coded_count)
        take_in_lacking_rows.run(
            self.tree, node, training.columns, training.layout, segments, self._cells
        )

    def _share_done(self, node: int) -> float:
        """Finished rows have left the stack."""
        waiting = self._segments.start[node] + self._segments.size[node]
        return max(0.0, 1 - waiting / self._segments.size[ROOT])

    def _make_room(self, node: int) -> None:
        node_bytes = 72 + 8 * self.tree.classes
        most = (MAX_TREE_BYTES + _TREE_BYTES_PER_ROW * self._segments.size[ROOT]) // node_bytes
        if self._nodes > most:
            raise LeafruleError(
                f"the tree has passed the limit of {most:,} nodes; raise --min-leaf, "
                "set --max-depth, or leave out many-valued columns with --ignore"
            )
        progress.report("growing", self._share_done(node))
        self._room = min(most, self._nodes + min(self._nodes // 2, 100_000))
        self.tree.reserve(self._room)
        self._segments.reserve(self._room)


@Kernel
def split_node(
    tree: FlatTree,
    node: int,
    first_child: int,
    attribute: int,
    cut: float,
    branches: int,
    columns: Columns,
    ranking: Ranking,
    members: Doubles,
    segments: Segments,
) -> tuple[float, float]:
    """Returns the most errors that a child has, and the most weight of a child that has any."""
    _set_test(tree, node, attribute, cut, branches, columns, ranking, members)
    tree.first_child[node] = first_child
    for child in range(first_child, first_child + branches):
        tree.parent[child] = node
    divide(tree, node, columns, segments)
    errors = weight = 0.0
    for child in range(first_child, first_child + branches):
        errors = max(errors, tree.errors[child])
        weight = max(weight, tree.weight[child] * (tree.errors[child] > 0))
    return errors, weight


@Kernel
def count_stump(
    stump: FlatTree,
    attribute: int,
    cut: float,
    branches: int,
    columns: Columns,
    ranking: Ranking,
    members: Doubles,
    segments: Segments,
    node: int,
) -> None:
    _set_test(stump, ROOT, attribute, cut, branches, columns, ranking, members)
    for place in range(segments.start[node], segments.start[node] + segments.size[node]):
        line = 1 + branch_for(stump, ROOT, columns, segments.rows.row[place])
        stump.counts[line * stump.classes + segments.rows.label[place]] += segments.rows.weight[
            place
        ]


@helper
def _set_test(
    tree: FlatTree,
    node: int,
    attribute: int,
    cut: float,
    branches: int,
    columns: Columns,
    ranking: Ranking,
    members: Doubles,
) -> None:
    tree.attribute[node], tree.branches[node] = attribute, branches
    if not columns.is_nominal[attribute]:
        values, known = columns.numbers[attribute], ranking.known[attribute]
        threshold, above = values_around(cut, values, ranking.rows[attribute], known, members)
        tree.threshold[node], tree.next_value[node] = threshold, above


@helper
def values_around(
    cut: float, values: Doubles, ranked: Ints, known: int, members: Doubles
) -> tuple[float, float]:
    """The training set's values next to a cut. The lower one is the threshold that people see."""
    low, high = 0, known
    while low < high:
        middle = (low + high) // 2
        if values[ranked[middle]] <= cut:
            low = middle + 1
        else:
            high = middle
    low -= 1
    while low >= 0 and members[ranked[low]] == 0:
        low -= 1
    while high < known and members[ranked[high]] == 0:
        high += 1
    return values[ranked[low]] if low >= 0 else cut, values[ranked[high]] if high < known else cut
