"""The state of a tree while `DecisionTree` grows it: its nodes so far, and each node's rows.

Beside the list of rows there is one list for each sorted column, with the same segments. The lists
are stacks. Children are built first branch first, so the next child's block is always the topmost,
and it can grow upwards to take in a copy of the rows that lack its parent's value.
"""

from attrs import define

from example_class import ExampleSet, LeafruleError
from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import MAX_DEPTH, ROOT, FlatTree, compacted, new_tree, summarise
from leafrule_engine.partition import Segments, borrows, divide, new_segments, rearrange
from leafrule_engine.routing import Columns, branch_for
from leafrule_engine.runtime import progress, threads
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    Doubles,
    Ints,
    IntsList,
    doubles,
    ints,
    lengthen,
)
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.scoring import Bench, Guards, new_bench, score_attributes
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import Layout, Ranking, Sample, TrainingSet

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
    _orders: IntsList
    _lent_weights: Doubles  # Beside `rows`: the whole weights of a block that children share.
    _candidates: Candidates
    _guards: Guards
    _bench: Bench
    _benches: list[Bench]
    _large: float  # From this many rows, a node is worth sharing among threads.
    _branches: list[int]  # By attribute.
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
        self._guards = guards = settings.guards()
        self.least_errors = settings.least_errors(sample)
        self.least_weight = 2 * guards.min_leaf - EPSILON
        self._segments = new_segments(training, sample, _FIRST_NODES)
        self._lent_weights = doubles(0)
        self._candidates = settings.blank_candidates(attributes, sample)
        self._orders = BufferList(ints(sample.size + 1) for _ in training.layout.sorted)
        for order, attribute in zip(self._orders, training.layout.sorted, strict=True):
            ranked, labels = training.ranking.rows[attribute], self._segments.labels
            select_rows.run(ranked, len(ranked), labels, self.tree.classes, sample.weights, order)
        self._set_up_benches(sample.size)

    def is_settled(self, node: int) -> bool:
        """Whether a node has no examples, one class, or too few examples to divide."""
        tree = self.tree
        return tree.errors[node] < self.least_errors or tree.weight[node] < self.least_weight

    def candidates(self, node: int) -> Candidates:
        """Score each attribute on a node's examples. Call it once for a node, before `partition`."""
        tree, segments = self.tree, self._segments
        if node != ROOT and segments.lacking[tree.parent[node]]:
            self._take_in_lacking_rows(node)
        training = self.training
        job = (
            tree,
            node,
            training.columns,
            training.layout,
            segments,
            self._orders,
            self._guards,
            self._candidates,
        )
        if segments.size[node] < self._large:
            score_attributes.run(*job, self._bench)
        else:
            progress.report("growing", self._share_done(node))
            threads.side_by_side(lambda bench: score_attributes.run(*job, bench), self._benches)
        return self._candidates

    def partition(self, node: int, attribute: int) -> range:
        """Give a node its test, and a child for each branch. Returns the children."""
        training, tree, segments = self.training, self.tree, self._segments
        first, branches = self._nodes, self._branches[attribute]
        self._nodes = last = first + branches
        if last > self._room:
            self._make_room(node)
        cut, members = self._candidates.cut[attribute], self.sample.weights
        test = (attribute, cut, branches, training.columns, training.ranking, members)
        split_node.run(tree, node, first, *test, segments)
        if self._orders:
            job = (tree, node, segments, self._orders, self.least_errors)
            if segments.size[node] < self._large:
                split_orders.run(*job, self._bench)
            else:
                threads.side_by_side(lambda bench: split_orders.run(*job, bench), self._benches)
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

    def finish(self) -> FlatTree:
        return compacted(self.tree)

    def _set_up_benches(self, rows: int) -> None:
        layout = self.training.layout

        def benches(workers: int) -> list[Bench]:
            slots = threads.shares(layout.coded_count, workers)
            scanned = threads.shares(layout.sorted_count, workers)[::-1]
            return [
                new_bench(layout, self._segments, *parts)
                for parts in zip(slots, scanned, strict=True)
            ]

        # Scanning a cell is several times the work of counting it.
        self._large = threads.WORTH_SHARING / (1 + layout.sorted_count + layout.coded_count / 6)
        workers = threads.worker_count(self.settings.n_jobs) if rows >= self._large else 1
        self._benches = benches(1)
        self._bench = self._benches[0]
        if workers > 1:
            self._benches = benches(workers)

    def _take_in_lacking_rows(self, node: int) -> None:
        segments = self._segments
        end = segments.start[node] + segments.size[node] + segments.lacking[self.tree.parent[node]]
        if end > len(self._lent_weights):
            length = max(end, len(segments.rows)) * 9 // 8
            lengthen(segments.rows, length)
            lengthen(self._lent_weights, length)
            self._orders.lengthen_each(length)
        training = self.training
        take_in_lacking_rows.run(
            self.tree, node, training.columns, training.layout, segments, self._orders, self._lent_weights
        )  # fmt: skip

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
        self._room = min(most, self._nodes + min(self._nodes, 100_000))
        self.tree.reserve(self._room)
        self._segments.reserve(self._room)


@Kernel
def select_rows(
    ranked: Ints, length: int, labels: Codes, classes: int, weights: Doubles, order: Ints
) -> None:
    """Copy the rows that the tree learns from. `order` needs one spare item."""
    size = 0
    for place in range(length):
        row = ranked[place]
        order[size] = row
        size += (weights[row] > 0) & (labels[row] < classes)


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
) -> None:
    _set_test(tree, node, attribute, cut, branches, columns, ranking, members)
    tree.first_child[node] = first_child
    for child in range(first_child, first_child + branches):
        tree.parent[child] = node
    divide(tree, node, columns, segments)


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
        row = segments.rows[place]
        line = 1 + branch_for(stump, ROOT, columns, row)
        stump.counts[line * stump.classes + segments.labels[row]] += segments.weights[row]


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
    low, high = 0, known + 0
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


@Kernel
def split_orders(
    tree: FlatTree,
    node: int,
    segments: Segments,
    orders: IntsList,
    least_errors: float,
    bench: Bench,
) -> None:
    """Divide the sorted lists as the rows were divided, unless every child is pure."""
    most_errors = 0.0
    for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
        most_errors = max(most_errors, tree.errors[child])
    if most_errors >= least_errors:
        for index in range(bench.first_sorted, bench.last_sorted):
            rearrange(orders[index], tree, node, segments, bench.spare, bench.cursor)


@Kernel
def take_in_lacking_rows(
    tree: FlatTree,
    node: int,
    columns: Columns,
    layout: Layout,
    segments: Segments,
    orders: IntsList,
    lent_weights: Doubles,
) -> None:
    """Add the rows that lack the parent's value to a node's segment, with part of their weight."""
    if not borrows(tree, node, segments):
        return
    parent = tree.parent[node]
    first, count = segments.start[parent], segments.lacking[parent]
    start, end = segments.start[node], segments.start[node] + segments.size[node]
    # The first child to borrow finds the weights whole. A share of -1 records that they are saved.
    is_first = segments.share[parent] >= 0
    segments.share[parent] = -1.0
    for index in range(count):
        row = segments.rows[first + index]
        if is_first:
            lent_weights[first + index] = segments.weights[row]
        segments.rows[end + index] = row
        segments.weights[row] = lent_weights[first + index] * segments.share[node]
    for index in range(layout.sorted_count):
        _merge(orders[index], columns.numbers[layout.sorted[index]], first, count, start, end)
    segments.size[node] += count


@helper
def _merge(order: Ints, values: Doubles, first: int, count: int, start: int, end: int) -> None:
    """Merge `count` rows from `first` into `order[start:end]`, from the top down. NaN stays last."""
    own = end - 1
    for lent in range(count - 1, -1, -1):
        row = order[first + lent]
        value = values[row]
        if value == value:
            while own >= start and not values[order[own]] <= value:
                order[own + lent + 1] = order[own]
                own -= 1
        order[own + lent + 1] = row
